# Sourced by the tests beside it: TAP output, and running client.c under a preloaded luge.
# shellcheck shell=sh disable=SC2034 # the variables are for those tests
: "${top_srcdir:?}" "${top_builddir:?}"
for name in $(env | sed -n 's/^\(LUGE_[A-Z_]*\)=.*/\1/p'); do unset "$name"; done
export LUGE_TUNING=none
export ASAN_OPTIONS="${ASAN_OPTIONS:-}:verify_asan_link_order=0"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1

built=$top_builddir/testing/interpose/front/.libs
luge=$top_builddir/.libs/libluge.so
openblas=$(sed -n 's/^#define LUGE_OPENBLAS "\(.*\)"$/\1/p' "$top_builddir/config.h")
system=$(dirname "$openblas")/..
reference=$system/lapack/liblapack.so.3
openblas64=$system/openblas64-pthread/libopenblas64.so.0
offload='LUGE_DEVICES=host,host LUGE_MIN_SIZE=1'
lapack=$openblas
assumed='^luge: warning: .* 32 bits are assumed'
tests=0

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
    env LUGE_LOG=log $settings "$@" LD_PRELOAD="$luge $lapack" \
        "$top_builddir/testing/interpose/front/client" $steps >out 2>err || echo "exit status $?" >>out
}

# check NAME [COUNT FILE PATTERN]...: so many lines of each file match the extended pattern.
check() {
    name=$1 verdict=ok
    shift
    if grep -q '^exit status' out; then verdict='not ok'; fi
    while [ $# -gt 0 ]; do
        found=$(grep -Ec -e "$3" "$2")
        if [ "$found" != "$1" ]; then
            printf '# %s has %s lines, not %s, that match: %s\n' "$2" "$found" "$1" "$3"
            verdict='not ok'
        fi
        shift 3
    done
    tests=$((tests + 1))
    echo "$verdict $tests - $name"
    [ "$verdict" = ok ] || grep -s '' out err log | sed 's/^/# /'
}

# check_end NAME [COUNT FILE PATTERN]...: the same for a client that luge has ended, with one line.
check_end() {
    title=$1
    shift
    sed -i 's/^exit status 1$/ended/' out
    check "$title" 1 out '^ended$' 1 err '^luge: error in ' "$@"
}

skip() {
    tests=$((tests + 1))
    echo "ok $tests - $1 # SKIP $2"
}

finish() {
    [ "$tests" -gt 0 ] || echo "not ok $((tests += 1)) - no test ran"
    echo "1..$tests"
}
