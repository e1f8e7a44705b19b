# Makes one of the build's sources from src/routine/routines.def, which describes its own format.
#   awk -v part=list|rows|exports -f routines.awk routines.def
BEGIN {
    split("s d c z", letter)
    split("float double luge_complex_float luge_complex_double", element)
    split("float double float double", real)
    # For each variant, its spellings in pairs: enum spelling, and the name with % for the routine.
    mkl = "FORTRAN %_ BARE % FORTRAN_64 %_64_ BARE_64 %_64"
    spellings["fortran"] = mkl " SCIPY scipy_%_ SCIPY_64 scipy_%_64_"
    spellings["mkl"] = mkl
    spellings["lapacke"] = "BARE LAPACKE_% BARE_64 LAPACKE_%_64 FORTRAN_64 LAPACKE_%64_"
    spellings["native"] = "BARE luge_%"
}

function fail(message) {
    print FILENAME ":" FNR ": " message >"/dev/stderr"
    failed = 1
    exit 1
}

function from_field(first,    i, text) {
    for (i = first; i <= NF; i++)
        text = text (i > first ? " " : "") $i
    return text
}

function is_option(x) { return x ~ /^(trans|uplo|norm)$/ }
function is_array(x) { return x ~ /^([abc]|[ij]piv|info|result|work)(\[\])?$/ }
function has(list, word) { return index(" " list " ", " " word " ") }

function without(list, words,    x, n, i, kept) {
    n = split(list, x)
    for (i = 1; i <= n; i++)
        if (!has(words, x[i]))
            kept = kept " " x[i]
    return kept
}

function add_signature(interface, variant, ending, list) {
    signatures++
    owner[signatures] = r
    kind[signatures] = interface
    variant_of[signatures] = "VARIANT_" variant
    ending_of[signatures] = ending
    list_of[signatures] = list
}

function add_interface(interface,    list) {
    list = without(arguments[r], "info work lwork")
    if (interface == "fortran") {
        add_signature(interface, "PLAIN", "", arguments[r])
    } else if (interface == "lapacke") {
        add_signature(interface, "LAPACKE", "", "layout" list)
        add_signature(interface, "LAPACKE_WORK", "_work", "layout" without(arguments[r], "info"))
    } else if (interface == "native") {
        add_signature(interface, "NATIVE", "", list " " returns[r])
    } else if (interface == "batch") {
        tables = list = list " info count"
        gsub(/lda/, "lda stride_a", list)
        gsub(/ldb/, "ldb stride_b", list)
        gsub(/ [ab] /, "&[] ", tables)
        gsub(/ \[\]/, "[]", tables)
        add_signature("native", "NATIVE_BATCH", "_batch", list)
        add_signature("native", "NATIVE_BATCH_PTR", "_batch_ptr", tables)
    } else {
        fail("no interface is called " interface)
    }
}

/^ *(#|$)/ { next }
$1 == "routine" { name[r = ++routines] = $2; next }
$1 == "arguments" { arguments[r] = from_field(2); next }
$1 == "returns" { returns[r] = $2; next }
$1 == "flops" { flops[r] = from_field(2); next }
$1 == "device" || $1 == "cpu" { algorithm[$1, r] = $2; next }
$1 == "mkl" { add_signature("mkl", "MKL" toupper($2), $2, from_field(3)); next }
$1 == "names" {
    for (i = 2; i <= NF; i++)
        add_interface($i)
    next
}
$1 == "operand" {
    access[r, $2] = $3
    members[r] = members[r] sprintf("        .operand[OPERAND_%s] = {ACCESS_%s, SIZE_%s, SIZE_%s%s},\n", \
        toupper($2), toupper($3), toupper(NF > 3 ? $4 : "one"), toupper(NF > 4 ? $5 : "one"), \
        $6 == "uplo" ? ", true" : "")
    next
}
$1 == "set" {
    for (i = 2; i <= NF; i++)
        members[r] = members[r] "        ." $i (index($i, "=") ? "" : "=true") ",\n"
    given[r] = $0
    next
}
{ fail("no line begins with " $1) }

function routine_enum(r) { return "ROUTINE_" toupper(name[r]) }

function argument_enum(x) {
    sub(/\[\]/, "", x)
    if (x ~ /^ld/)
        return "ARGUMENT_LD + OPERAND_" toupper(substr(x, 3))
    if (x ~ /^stride_/)
        return "ARGUMENT_STRIDE + OPERAND_" toupper(substr(x, 8))
    return (is_array(x) && x != "work" ? "ARGUMENT_ARRAY + OPERAND_" : "ARGUMENT_") toupper(x)
}

function by_address(s) { return kind[s] == "fortran" || kind[s] == "mkl" }
function member(s, x) { return by_address(s) || is_array(x) ? "pointer" : "integer" }

# Only luge.h's are exact: another name does not always tell how wide its integers are.
function c_type(s, x, p,    type) {
    if (member(s, x) == "integer")
        return is_option(x) ? "char " : x == "layout" ? "int " : "int64_t "
    if (kind[s] != "native")
        return "void *"
    type = x ~ /piv|info/ ? "int32_t" : x == "result" ? real[p] : element[p]
    return x ~ /\[\]/ ? type " *const *" : (access[owner[s], x] == "read" ? "const " : "") type " *"
}

# The member of union value that holds the function's value, if it has one.
function result(s) {
    if (kind[s] != "native" && returns[owner[s]])
        return "real"
    return by_address(s) ? "" : "integer"
}

function result_type(s) {
    return kind[s] == "native" ? "int" : result(s) == "real" ? "double" : result(s) ? "int64_t" : "void"
}

function print_algorithms(place,    r) {
    printf "\n#define EACH_%s_ALGORITHM(X)", toupper(place)
    for (r = 1; r <= routines; r++)
        if ((place, r) in algorithm)
            printf " \\\n    X(%s, %s)", routine_enum(r), algorithm[place, r]
    print ""
}

function print_list(    r) {
    print "#pragma once\n\nenum routine {"
    for (r = 1; r <= routines; r++)
        print "    " routine_enum(r) ","
    print "    ROUTINE_COUNT\n};"
    print_algorithms("device")
    print_algorithms("cpu")
}

# A call of the provider f, with an array x of arguments or with named ones. Fortran takes the length
# of each letter after the others.
function provider_call(s, f, by_name,    x, n, i, types, words, lengths) {
    n = split(list_of[s], x)
    for (i = 1; i <= n; i++) {
        types = types (i > 1 ? ", " : "") c_type(s, x[i])
        words = words (i > 1 ? ", " : "") (by_name ? x[i] : "x[" i - 1 "]." member(s, x[i]))
        lengths += by_address(s) && is_option(x[i])
    }
    while (lengths-- > 0) {
        types = types ", size_t"
        words = words ", 1"
    }
    return "((" result_type(s) " (*)(" types "))" f ")(" words ")"
}

function print_invoker(s,    call) {
    call = provider_call(s, "function")
    print "\nstatic union value invoke_" s "(void *function, const union value *x)\n{"
    if (result(s))
        print "    return (union value){." result(s) " = " call "};\n}"
    else
        print "    " call ";\n    return (union value){0};\n}"
}

function print_signature(s,    x, n, i) {
    n = split(list_of[s], x)
    print "    [" routine_enum(owner[s]) "][" variant_of[s] "] = {"
    print "        .interface = INTERFACE_" toupper(kind[s]) ", .ending = \"" ending_of[s] "\","
    print "        .count = " n ", .invoke = " (kind[s] == "native" ? "NULL" : "invoke_" s) ","
    for (i = 1; i <= n; i++) {
        print "        .order[" i - 1 "] = " argument_enum(x[i]) ", .position[" argument_enum(x[i]) "] = " i ","
        if (x[i] == "n" && !has(list_of[s], "m"))
            print "        .position[ARGUMENT_M] = " i ","
        if (sub(/\[\]/, "", x[i]))
            print "        .is_table[OPERAND_" toupper(x[i]) "] = true,"
    }
    print "    },"
}

function print_rows(    r, s) {
    print "#include \"routine/signature.h\""
    for (r = 1; r <= routines; r++) {
        print "\nstatic double flops_" name[r] "(double m, double n, double nrhs)\n{"
        print "    const double k = m < n ? m : n, l = m < n ? n : m;"
        print "    (void)k, (void)l, (void)nrhs;\n    return " flops[r] ";\n}"
    }
    print "\nconst struct routine_row routine_rows[ROUTINE_COUNT] = {"
    for (r = 1; r <= routines; r++) {
        print "    [" routine_enum(r) "] = {\n        .name = \"" name[r] "\", .flops = flops_" name[r] ","
        if (given[r] !~ /least_order/)
            print "        .least_order = DEFAULT_LEAST_ORDER,"
        if (("cpu", r) in algorithm)
            print "        .runs_on_cpu = true,"
        for (s = split(arguments[r], x); s > 0; s--)
            if (is_option(x[s]))
                print "        .takes[OPTION_" toupper(x[s]) "] = true,"
        print members[r] "    },"
    }
    print "};"
    for (s = 1; s <= signatures; s++)
        if (kind[s] != "native")
            print_invoker(s)
    print "\nconst struct signature signatures[ROUTINE_COUNT][VARIANT_COUNT] = {"
    for (s = 1; s <= signatures; s++)
        print_signature(s)
    print "};"
}

function print_shortcut(s, export) {
    print "    const struct shortcut shortcut = shortcut_" kind[s] "(&symbol_" export \
        ", __builtin_return_address(0), " (has(list_of[s], "m") ? "m" : "n") ", n, a);"
    print "    if (shortcut.function) {"
    print "        " (result(s) ? result_type(s) " value = " : "") provider_call(s, "shortcut.function", 1) ";"
    print "        shortcut_end(shortcut);"
    print "        return" (result(s) == "integer" ? " shortcut.flags & WIDTH_64 ? value : (int32_t)value" \
        : result(s) ? " value" : "") ";\n    }"
}

function print_export(s, p, spelling, export,    x, n, i, type, parameters, words, head, is_bare) {
    n = split(list_of[s], x)
    parameters = kind[s] == "native" ? "luge_context *context" : ""
    for (i = 1; i <= n; i++) {
        type = c_type(s, x[i], p)
        sub(/\[\]/, "", x[i])
        parameters = parameters (parameters ? ", " : "") type x[i]
        words = words "{." member(s, x[i]) " = " (type ~ /const/ ? "(void *)" : "") x[i] "}, "
    }
    print "\nstatic const struct symbol symbol_" export " = {" routine_enum(owner[s]) ", PRECISION_" \
        toupper(letter[p]) ", SPELLING_" spelling ", " variant_of[s] "};"
    is_bare = by_address(s) && spelling ~ /BARE/
    head = result_type(s) " " (is_bare ? "body_" : "") export "(" parameters ")"
    if (!is_bare && kind[s] != "native")
        print "__attribute__((visibility(\"default\"))) " head ";"
    print (is_bare ? "static " : "") head "\n{"
    if (kind[s] == "fortran" || kind[s] == "lapacke")
        print_shortcut(s, export)
    print "    const union value x[] = {" words "};"
    printf "    %sserve_%s(%s&symbol_%s, __builtin_return_address(0), x)%s;\n}\n", \
        result(s) ? "return " : "", kind[s], kind[s] == "native" ? "context, " : "", export, \
        result(s) && kind[s] != "native" ? "." result(s) : ""
    if (is_bare)
        print "EXPORT_BARE(" export ", &symbol_" export ", body_" export ")"
}

function print_exports(    s, p, x, n, i, export) {
    print "#include \"front/serve.h\"\n#include \"lapack_compat/exports.h\""
    for (s = 1; s <= signatures; s++)
        for (p = 1; p <= 4; p++)
            for (n = split(spellings[kind[s]], x); n > 0; n -= 2) {
                export = x[n]
                sub(/%/, letter[p] name[owner[s]] ending_of[s], export)
                print_export(s, p, x[n - 1], export)
            }
}

END {
    if (failed)
        exit 1
    print "/* Made from routines.def by routines.awk. */"
    if (part == "list")
        print_list()
    else if (part == "rows")
        print_rows()
    else
        print_exports()
}
