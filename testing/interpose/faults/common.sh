# Sourced by the tests beside it that run host.c.
# shellcheck shell=sh source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

# host 'SETTING=VALUE ...' HABIT: like run, but the caller redirects it.
host() {
    # shellcheck disable=SC2086 # a list
    env OPENBLAS_NUM_THREADS=1 $1 LD_PRELOAD="$luge $lapack" "$top_builddir/testing/interpose/faults/host" "$2" ||
        echo "exit status $?"
}

run_host() {
    : >log
    host "LUGE_LOG=log $1" "$2" >out 2>err
}
