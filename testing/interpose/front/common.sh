# Sourced by the tests beside it: running client.c under a preloaded luge.
# shellcheck shell=sh disable=SC2034 # the variables are for those tests
# shellcheck source=testing/support/tap.sh
. "${top_srcdir:?}/testing/support/tap.sh"
forget_settings
cd "$scratch" || exit 1

built=${top_builddir:?}/testing/interpose/front/.libs
luge=$top_builddir/.libs/libluge.so
openblas=$(sed -n 's/^#define LUGE_OPENBLAS "\(.*\)"$/\1/p' "$top_builddir/config.h")
system=$(dirname "$openblas")/..
reference=$system/lapack/liblapack.so.3
openblas64=$system/openblas64-pthread/libopenblas64.so.0
offload='LUGE_DEVICES=host,host LUGE_MIN_SIZE=1'
lapack=$openblas
assumed='^luge: warning: .* 32 bits are assumed'

# isolate DIRECTORY [ENGINE]: from now on, uses a copy of luge with that engine or none beside it.
isolate() {
    mkdir "$1"
    cp "$top_builddir/.libs/libluge.so" "$1"
    [ $# = 1 ] || cp "$2" "$1/libluge-engine.so"
    luge=$scratch/$1/libluge.so
}

# run 'SETTING=VALUE ...' 'STEP ...' [SETTING=VALUE]...: runs the client over $lapack. It leaves the
# files out, err and log.
run() {
    settings=$1 steps=$2
    shift 2
    : >log
    # shellcheck disable=SC2086 # both are lists
    env LUGE_LOG=log $settings "$@" LD_PRELOAD="$luge $lapack" ${TEST_EMULATOR-} \
        "$top_builddir/testing/interpose/front/client" $steps >out 2>err || echo "exit status $?" >>out
}

# run_blas 'SETTING=VALUE ...' ORDER 'ROUTINE ...': the same for Fortran's BLAS names.
run_blas() {
    : >log
    # shellcheck disable=SC2086 # both are lists
    env LUGE_LOG=log $1 LD_PRELOAD="$luge $top_builddir/.libs/libluge-blas.so $lapack" \
        "$top_builddir/testing/external/callers/blas_client" 32 '' _ "$2" $3 >out 2>err ||
        echo "exit status $?" >>out
}

# check NAME [COUNT FILE PATTERN]...: so many lines of each file match the extended pattern.
check() {
    name=$1 wrong=0
    shift
    if grep -q '^exit status' out; then wrong=1; fi
    while [ $# -gt 0 ]; do
        found=$(grep -Ec -e "$3" "$2")
        if [ "$found" != "$1" ]; then
            printf '# %s has %s lines, not %s, that match: %s\n' "$2" "$found" "$1" "$3"
            wrong=1
        fi
        shift 3
    done
    report $wrong "$name" || grep -s '' out err log | sed 's/^/# /'
}

# check_end NAME [COUNT FILE PATTERN]...: the same for a client that luge has ended, with one line.
check_end() {
    title=$1
    shift
    sed -i 's/^exit status 1$/ended/' out
    check "$title" 1 out '^ended$' 1 err '^luge: error in ' "$@"
}
