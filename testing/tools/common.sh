# shellcheck shell=sh
# What the command's tests share: a clean environment, and checks of its output.
# shellcheck source=testing/support/tap.sh
. "${top_srcdir:?}/testing/support/tap.sh"
forget_settings

: "${top_builddir:?run this through make check}"
# shellcheck disable=SC2034 # the tests use it
luge=$top_builddir/luge
out=$scratch/out
err=$scratch/err

# These tests are the same on a machine that has a GPU.
export CUDA_VISIBLE_DEVICES=''
export LC_ALL=C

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
    report $? "$1" || sed 's/^/# /' "$out" "$err"
}

# refuses COMPLAINT OPTION...: a whole test of the caller's function bench.
refuses() {
    complaint=$1
    shift
    exits 2 bench "$@" && complains "$complaint" && [ ! -s "$out" ]
    verdict "bench refuses $*"
}
