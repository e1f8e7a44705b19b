# shellcheck shell=sh
# What the command's tests share: a clean environment, a scratch folder and TAP output.

: "${top_builddir:?run this through make check}"
# shellcheck disable=SC2034 # the tests use it
luge=$top_builddir/luge
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$scratch/out
err=$scratch/err
tests=0

for variable in $(env | sed -n 's/^\(LUGE_[A-Z_]*\)=.*/\1/p'); do
    unset "$variable"
done
export LUGE_TUNING=none
# These tests are the same on a machine that has a GPU.
export CUDA_VISIBLE_DEVICES=''
export LC_ALL=C
# A sanitized libluge.so gets preloaded into programs that are not sanitized.
export ASAN_OPTIONS="${ASAN_OPTIONS-}:verify_asan_link_order=0"

# exits STATUS COMMAND...: leaves the command's output in $out and $err.
exits() {
    expected=$1
    shift
    "$@" >"$out" 2>"$err"
    [ $? -eq "$expected" ]
}

prints() {
    grep -Eq -e "$1" "$out"
}

complains() {
    grep -Fq -e "$1" "$err"
}

# rows CONDITION: counts the CSV rows that meet an awk condition on is["column name"].
rows() {
    awk -F, "NR == 1 { split(\$0, names); next }
             { for (i in names) is[names[i]] = \$i }
             $1 { count++ }
             END { print count + 0 }" "$out"
}

# verdict NAME: reports the status of the command before it.
verdict() {
    status=$?
    tests=$((tests + 1))
    if [ "$status" -eq 0 ]; then
        echo "ok $tests - $1"
    else
        echo "not ok $tests - $1"
        sed 's/^/# /' "$out" "$err"
    fi
}

# refuses COMPLAINT OPTION...: a whole test of the caller's function bench.
refuses() {
    complaint=$1
    shift
    exits 2 bench "$@" && complains "$complaint" && [ ! -s "$out" ]
    verdict "bench refuses $*"
}

finish() {
    [ "$tests" -gt 0 ] || echo "not ok $((tests += 1)) - no test ran"
    echo "1..$tests"
}
