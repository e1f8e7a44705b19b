# Makes one of the build's sources from src/routine/routines.def, which describes its own format.
#   awk -v version=VERSION -v part=list|rows|exports|blas_exports -f routines.awk routines.def
BEGIN {
    split("s d c z", letter)
    split("float double luge_complex_float luge_complex_double", element)
    split("float double float double", real)
    # For each variant, its spellings in pairs: enum spelling, and the name with % for the routine.
    mkl = "FORTRAN %_ BARE % FORTRAN_64 %_64_ BARE_64 %_64 BARE_UPPER % BARE_UPPER_64 %_64"
    spellings["fortran"] = mkl " SCIPY scipy_%_ SCIPY_64 scipy_%_64_"
    spellings["mkl"] = mkl
    spellings["lapacke"] = "BARE LAPACKE_% BARE_64 LAPACKE_%_64 FORTRAN_64 LAPACKE_%64_"
    spellings["cblas"] = "BARE cblas_% BARE_64 cblas_%_64 FORTRAN_64 cblas_%64_ " \
        "SCIPY scipy_cblas_% SCIPY_64 scipy_cblas_%64_"
    spellings["native"] = "BARE luge_%"
}

function fail(message) {
    print FILENAME ":" FNR ": " message >"/dev/stderr"
    failed = 1
    exit 1
}

function add_to_checksum(text,    i) {
    for (i = 1; i <= length(text); i++)
        checksum = (41 * checksum + index("abcdefghijklmnopqrstuvwxyz0123456789", substr(text, i, 1))) % 999983
}

function from_field(first,    i, text) {
    for (i = first; i <= NF; i++)
        text = text (i > first ? " " : "") $i
    return text
}

function is_option(x) { return x ~ /^(side|uplo|transb?|diag|norm)$/ }
function is_scalar(x) { return x ~ /^(alpha|beta|anorm)$/ }
function is_array(x) { return x ~ /^([abc]|[ij]piv|info|result|i?work)(\[\])?$/ }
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
    is_blas[r] += interface == "cblas"
}

function add_interface(interface,    list) {
    list = without(arguments[r], "info work iwork lwork")
    if (interface == "fortran") {
        add_signature(interface, "PLAIN", "", arguments[r])
    } else if (interface == "lapacke") {
        add_signature(interface, "LAPACKE", "", "layout" list)
        add_signature(interface, "LAPACKE_WORK", "_work", "layout" without(arguments[r], "info"))
    } else if (interface == "cblas") {
        add_signature(interface, "CBLAS", "", "layout" list)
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
{ add_to_checksum($0 version) }
$1 == "routine" { key[r = ++routines] = $2; name[r] = $NF; precisions[r] = "s d c z"; next }
$1 == "precisions" { precisions[r] = from_field(2); next }
$1 == "real" { reals[r] = from_field(2); next }
$1 == "arguments" { arguments[r] = from_field(2); next }
$1 == "returns" { returns[r] = $2; next }
$1 == "flops" { flops[r] = from_field(2); next }
$1 == "device" || $1 == "cpu" { algorithm[$1, r] = $2; form[$1, r] = $3; next }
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
        NF > 5 ? ", OPERAND_" ($6 == "uplo" ? "IS_TRIANGLE" : $6 == "optional" ? "IS_OPTIONAL" \
        : "FOLLOWS_" toupper($6)) : ", OPERAND_IS_PLAIN")
    next
}
$1 == "set" {
    for (i = 2; i <= NF; i++)
        members[r] = members[r] "        ." $i (index($i, "=") ? "" : "=true") ",\n"
    given[r] = $0
    next
}
{ fail("no line begins with " $1) }

function routine_enum(r) { return "ROUTINE_" toupper(key[r]) }

function argument_enum(x) {
    sub(/\[\]/, "", x)
    if (x ~ /^ld/)
        return "ARGUMENT_LD + OPERAND_" toupper(substr(x, 3))
    if (x ~ /^stride_/)
        return "ARGUMENT_STRIDE + OPERAND_" toupper(substr(x, 8))
    return (is_array(x) && x !~ /work/ ? "ARGUMENT_ARRAY + OPERAND_" : "ARGUMENT_") toupper(x)
}

function by_address(s) { return kind[s] == "fortran" || kind[s] == "mkl" }
function member(s, x) { return by_address(s) || is_array(x) || is_scalar(x) ? "pointer" : "integer" }

function scalar_type(s, x, p) { return has(reals[owner[s]], x) ? real[p] : element[p] }

# Such a scalar's word is its address all the same.
function is_passed_by_value(s, x, p) {
    return is_scalar(x) && !by_address(s) && (kind[s] != "cblas" || scalar_type(s, x, p) == real[p])
}

# Only luge.h's are exact: another name does not always tell how wide its integers are.
function c_type(s, x, p,    type) {
    if (is_passed_by_value(s, x, p))
        return scalar_type(s, x, p) " "
    if (member(s, x) == "integer")
        return is_option(x) && kind[s] != "cblas" ? "char " : is_option(x) || x == "layout" ? "int " \
            : "int64_t "
    if (kind[s] != "native")
        return "void *"
    type = x ~ /piv|info/ ? "int32_t" : x == "result" ? real[p] : element[p]
    return x ~ /\[\]/ ? type " *const *" : (access[owner[s], x] == "read" ? "const " : "") type " *"
}

# The member of union value that holds the function's value, if it has one.
function result(s) {
    if (kind[s] != "native" && returns[owner[s]])
        return "real"
    return by_address(s) || kind[s] == "cblas" ? "" : "integer"
}

function result_type(s) {
    return kind[s] == "native" ? "int" : result(s) == "real" ? "double" : result(s) ? "int64_t" : "void"
}

function print_functions(title, functions, place,    r) {
    printf "\n#define EACH_%s(X)", title
    for (r = 1; r <= routines; r++)
        if (functions[place, r])
            printf " \\\n    X(%s, %s)", routine_enum(r), functions[place, r]
    print ""
}

function print_list(    r) {
    print "#pragma once\n\nenum routine {"
    for (r = 1; r <= routines; r++)
        print "    " routine_enum(r) ","
    print "    ROUTINE_COUNT\n};"
    print "\n#define BLAS_ENTRIES luge_private_" checksum
    print_functions("DEVICE_ALGORITHM", algorithm, "device")
    print_functions("DEVICE_FORM", form, "device")
    print_functions("CPU_ALGORITHM", algorithm, "cpu")
}

# A call of the provider f, with an array x of arguments or with named ones. Fortran takes the length
# of each letter after the others.
function provider_call(s, p, f, by_name, is_jump,    x, n, i, types, words, lengths) {
    n = split(list_of[s], x)
    for (i = 1; i <= n; i++) {
        types = types (i > 1 ? ", " : "") c_type(s, x[i], p)
        words = words (i > 1 ? ", " : "") (by_name ? x[i] \
            : (is_passed_by_value(s, x[i], p) ? "*(" c_type(s, x[i], p) "*)" : "") \
            "x[" i - 1 "]." member(s, x[i]))
        lengths += !is_jump && by_address(s) && is_option(x[i])
    }
    while (lengths-- > 0) {
        types = types ", size_t"
        words = words ", 1"
    }
    return "((" result_type(s) " (*)(" types "))" f ")(" words ")"
}

# Only scalars make the precisions differ.
function invoker(s, p) {
    return "invoke_" s "_" letter[!by_address(s) && list_of[s] ~ /alpha|anorm/ ? p : 1]
}

function print_invoker(s, p,    call) {
    call = provider_call(s, p, "function")
    print "\nstatic union value " invoker(s, p) "(void *function, const union value *x)\n{"
    if (result(s))
        print "    return (union value){." result(s) " = " call "};\n}"
    else
        print "    " call ";\n    return (union value){0};\n}"
}

function print_signature(s,    x, n, i) {
    n = split(list_of[s], x)
    print "    [" routine_enum(owner[s]) "][" variant_of[s] "] = {"
    print "        .interface = INTERFACE_" toupper(kind[s]) ", .ending = \"" ending_of[s] "\","
    print "        .count = " n ","
    for (i = 1; i <= 4 && kind[s] != "native"; i++)
        print "        .invoke[PRECISION_" toupper(letter[i]) "] = " invoker(s, i) ","
    for (i = 1; i <= n; i++) {
        print "        .order[" i - 1 "] = " argument_enum(x[i]) ", .position[" argument_enum(x[i]) "] = " i ","
        if (x[i] == "n" && !has(list_of[s], "m"))
            print "        .position[ARGUMENT_M] = " i ","
        if (sub(/\[\]/, "", x[i]))
            print "        .is_table[OPERAND_" toupper(x[i]) "] = true,"
    }
    print "    },"
}

function print_rows(    r, s, p, x) {
    print "#include \"luge.h\"\n#include \"routine/signature.h\""
    for (r = 1; r <= routines; r++) {
        print "\nstatic double flops_" key[r] "(double m, double n, double k, double nrhs, double side)\n{"
        print "    const double min = m < n ? m : n, max = m < n ? n : m;"
        print "    (void)k, (void)nrhs, (void)side, (void)min, (void)max;\n    return " flops[r] ";\n}"
    }
    print "\nconst struct routine_row routine_rows[ROUTINE_COUNT] = {"
    for (r = 1; r <= routines; r++) {
        print "    [" routine_enum(r) "] = {\n        .name = \"" name[r] "\", .flops = flops_" key[r] ","
        if (given[r] !~ /least_order/)
            print "        .least_order = DEFAULT_LEAST_ORDER,"
        if (algorithm["cpu", r])
            print "        .has_cpu_algorithm = true,"
        if (is_blas[r])
            print "        .is_blas = true,"
        if (returns[r])
            print "        .is_function = true,"
        if (reals[r])
            print "        .has_real_scalars = true,"
        for (s = split(arguments[r], x); s > 0; s--)
            if (is_option(x[s]))
                print "        .takes[OPTION_" toupper(x[s]) "] = true,"
        print members[r] "    },"
    }
    print "};"
    for (s = 1; s <= signatures; s++)
        for (p = 1; p <= 4 && kind[s] != "native"; p++)
            if (p == 1 || invoker(s, p) != invoker(s, 1))
                print_invoker(s, p)
    print "\nconst struct signature signatures[ROUTINE_COUNT][VARIANT_COUNT] = {"
    for (s = 1; s <= signatures; s++)
        print_signature(s)
    print "};"
}

function print_shortcut(s, p, export,    m, nrhs) {
    m = has(list_of[s], "m") ? "m" : "n"
    nrhs = has(list_of[s], "nrhs") && access[owner[s], "a"] == "read" ? "nrhs" : by_address(s) ? "NULL" : "0"
    print "    const struct shortcut shortcut = shortcut_" kind[s] \
        "(&symbol_" export ", __builtin_return_address(0), " m ", n, " nrhs ", a);"
    print "    if (shortcut.function) {"
    print "        " (result(s) ? result_type(s) " value = " : "") provider_call(s, p, "shortcut.function", 1) ";"
    print "        shortcut_end(shortcut);"
    print "        return" (result(s) == "integer" ? " shortcut.flags & WIDTH_64 ? value : (int32_t)value" \
        : result(s) ? " value" : "") ";\n    }"
}

# The call can be a jump, which leaves the many arguments on the stack where they are.
function print_blas_shortcut(s, p, export,    m, k) {
    m = has(list_of[s], "m") ? "m" : "n"
    k = has(list_of[s], "k") ? "k" \
        : (by_address(s) ? "(*(char *)side | ' ') == 'l'" : "side == CBLAS_LEFT") " ? m : n"
    print "    void *const function = blas_shortcut_" kind[s] \
        "(&symbol_" export ", __builtin_return_address(0), " m ", n, " k ");"
    print "    if (function) {\n        " provider_call(s, p, "function", 1, 1) ";\n        return;\n    }"
}

function print_export(s, p, spelling, export,    x, n, i, type, parameters, words, head, is_bare) {
    n = split(list_of[s], x)
    parameters = kind[s] == "native" ? "luge_context *context" : ""
    for (i = 1; i <= n; i++) {
        type = c_type(s, x[i], p)
        sub(/\[\]/, "", x[i])
        # Or the compiler would copy those on the stack to new places before the jump.
        parameters = parameters (parameters ? ", " : "") type \
            (part == "blas_exports" && i > 6 ? "volatile " : "") x[i]
        words = words "{." member(s, x[i]) " = " \
            (is_passed_by_value(s, x[i], p) ? "&(" type "){" x[i] "}" : (type ~ /const/ ? "(void *)" : "") x[i]) "}, "
    }
    print "\nstatic const struct symbol symbol_" export " = {" routine_enum(owner[s]) ", PRECISION_" \
        toupper(letter[p]) ", SPELLING_" spelling ", " variant_of[s] "};"
    is_bare = by_address(s) && spelling ~ /BARE/
    head = result_type(s) " " (is_bare ? "body_" : "") export "(" parameters ")"
    if (!is_bare && kind[s] != "native")
        print "__attribute__((visibility(\"default\"))) " head ";"
    print (is_bare ? "static " : "") head "\n{"
    if (part == "blas_exports")
        print_blas_shortcut(s, p, export)
    else if (kind[s] != "native" && kind[s] != "mkl")
        print_shortcut(s, p, export)
    print "    const union value x[] = {" words "};"
    printf "    %s%s(%s&symbol_%s, __builtin_return_address(0), x)%s;\n}\n", \
        result(s) ? "return " : "", part == "blas_exports" ? "BLAS_ENTRIES.serve" : "serve_" kind[s], \
        kind[s] == "native" ? "context, " : "", export, \
        result(s) && kind[s] != "native" ? "." result(s) : ""
    if (is_bare)
        print "EXPORT_BARE(" export ", &symbol_" export ", body_" export ")"
}

function print_exports(    s, p, x, n, export) {
    print "#include \"front/serve.h\""
    print "#include \"lapack_compat/" (part == "exports" ? "exports" : "blas") ".h\""
    for (s = 1; s <= signatures; s++) {
        if ((is_blas[owner[s]] && kind[s] != "native") != (part == "blas_exports"))
            continue
        for (p = 1; p <= 4; p++)
            for (n = has(precisions[owner[s]], letter[p]) ? split(spellings[kind[s]], x) : 0; n > 0; n -= 2) {
                export = x[n]
                sub(/%/, letter[p] name[owner[s]] ending_of[s], export)
                print_export(s, p, x[n - 1], x[n - 1] ~ /UPPER/ ? toupper(export) : export)
            }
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
