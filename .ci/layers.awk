# Fails if a file under src/ or lapack_compat/ includes a header that its folder may not know,
# or asks which routine a call is.
BEGIN {
    count = split("base os settings routine node cpu model front lapack_compat device " \
                  "backend/host backend/sim backend/cuda tuning plan energy matrix linalg engine " \
                  "tools", order)
    for (i = 1; i <= count; i++)
        rank[order[i]] = i
}

function layer_of(path,    part) {
    sub(/^src\//, "", path)
    split(path, part, "/")
    return part[1] == "backend" ? part[1] "/" part[2] : part[1]
}

# Nothing calls LAPACK's names. Plans and algorithms reach a back end only through device/.
function is_barred(from, to) {
    if (from == to)
        return 0
    if (to ~ /^backend/)
        return from != "engine" && from != "tools" && (from ">" to) != "backend/sim>backend/host"
    return to == "lapack_compat"
}

function complain(message) {
    print FILENAME ":" FNR ": " message
    failed = 1
}

FNR == 1 {
    folder = layer_of(FILENAME)
    if (!(folder in rank))
        complain("give " folder "/ a place in .ci/layers.awk")
}

/^ *# *include *["<][^">]*\// && folder in rank {
    split($0, included, "[\"<>]")
    other = layer_of(included[2])
    if (/include *</ && !(other in rank))
        next
    if (!(other in rank) || rank[other] > rank[folder] || is_barred(folder, other))
        complain(folder "/ may not include " other "/")
}

# A new routine would fall through such a test into another's behaviour.
/(==|!=|case) *ROUTINE_|ROUTINE_[A-Z0-9_]* *(==|!=)/ {
    complain("ask the routine's row, or add a table")
}

END {
    exit failed
}
