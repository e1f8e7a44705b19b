# Turns luge.h into the Fortran module, so that each routine is declared in one place.

BEGIN {
    kinds = "c_char, c_double, c_double_complex, c_float, c_float_complex, c_int, c_int32_t, " \
        "c_int64_t, c_ptr"
    type_of["char"] = "character(kind=c_char)"
    type_of["int"] = "integer(c_int)"
    type_of["int32_t"] = "integer(c_int32_t)"
    type_of["int64_t"] = "integer(c_int64_t)"
    type_of["float"] = "real(c_float)"
    type_of["double"] = "real(c_double)"
    type_of["luge_complex_float"] = "complex(c_float_complex)"
    type_of["luge_complex_double"] = "complex(c_double_complex)"
}

/^ +LUGE_ERROR_[A-Z_]+ = / {
    constants = constants sprintf("    integer(c_int), parameter :: %s = %d\n", $1, $3)
}

/^[a-z].*luge_[a-z0-9_]+\(/ {
    prototype = $0
    while (prototype !~ /;/ && getline > 0)
        prototype = prototype $0
    add_interface(prototype)
}

END {
    print "! luge's native API, generated from luge.h. It holds declarations only, so there is nothing"
    print "! to link but libluge. luge(3) describes the routines."
    print "module luge"
    print wrapped("    use, intrinsic :: iso_c_binding, only: " kinds)
    print "    implicit none"
    print wrapped("    private :: " kinds)
    printf "\n%s\n    interface\n%s    end interface\nend module\n", constants, interfaces
}

function wrapped(line) {
    if (length(line) <= 100)
        return line
    match(substr(line, 1, 98), /.*, /)
    return substr(line, 1, RLENGTH) "&\n                " substr(line, RLENGTH + 1)
}

function fortran_type(c_type) {
    if (c_type in type_of)
        return type_of[c_type]
    print FILENAME ":" FNR ": no Fortran type for " c_type >"/dev/stderr"
    exit 1
}

# Sets `name` too. Only a context may be without one.
function declaration(parameter,    words, count) {
    count = split(parameter, words, /[^a-z0-9_]+/)
    name = words[count] != "" ? words[count] : words[count - 1]
    if (name == "luge_context")
        name = "context"
    if (parameter ~ /\[\]/)
        return "type(c_ptr), intent(in) :: " name "(*)"
    if (words[1] == "luge_context" || words[1] == "void")
        return "type(c_ptr), value :: " name
    if (words[1] == "const")
        return fortran_type(words[2]) ", intent(in) :: " name "(*)"
    if (parameter ~ /\*/)
        return fortran_type(words[1]) ", intent(inout) :: " name "(*)"
    return fortran_type(words[1]) ", value :: " name
}

function add_interface(prototype,    parts, routine, result, parameters, count, i, names, body,
                       unit) {
    split(prototype, parts, /[()]/)
    routine = result = parts[1]
    sub(/.*[ *]/, "", routine)
    sub(/ *luge_[a-z0-9_]+$/, "", result)
    count = parts[2] == "void" ? 0 : split(parts[2], parameters, /, +/)
    for (i = 1; i <= count; i++) {
        body = body "            " declaration(parameters[i]) "\n"
        names = names (i > 1 ? ", " : "") name
    }
    unit = result == "void" ? "subroutine" : "function"
    if (unit == "function")
        body = body "            " (result ~ /\*/ ? "type(c_ptr)" : fortran_type(result)) \
            " :: " routine "\n"
    interfaces = interfaces (interfaces == "" ? "" : "\n") \
        wrapped("        " unit " " routine "(" names ") bind(c)") "\n            import\n" \
        body "        end " unit "\n"
}
