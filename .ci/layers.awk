# Fails if a file under src/ or lapack_compat/ includes a header that its folder may not know.
BEGIN {
    count = split("base cpu front device host cuda plan matrix linalg engine tools", order)
    for (i = 1; i <= count; i++)
        rank[order[i]] = i
    # These two are one layer, and no other calls into LAPACK's names.
    rank["lapack_compat"] = rank["front"]
    for (i = rank["front"] + 1; i <= count; i++)
        barred[order[i] ">lapack_compat"]
    # Plans and algorithms reach a back end only through device/, and the back ends are independent.
    split("linalg>host linalg>cuda matrix>host matrix>cuda plan>host plan>cuda cuda>host", pairs)
    for (i in pairs)
        barred[pairs[i]]
}

function complain(message) {
    print FILENAME ":" FNR ": " message
    failed = 1
}

FNR == 1 {
    split(FILENAME, path, "/")
    folder = path[path[1] == "src" ? 2 : 1]
    if (!(folder in rank))
        complain("give " folder "/ a place in .ci/layers.awk")
}

/^ *# *include *["<][^">]*\// && folder in rank {
    split($0, included, "[\"</]")
    other = included[2]
    if (/include *</ && !(other in rank))
        next
    if (!(other in rank) || rank[other] > rank[folder] || (folder ">" other) in barred)
        complain(folder "/ may not include " other "/")
}

END {
    exit failed
}
