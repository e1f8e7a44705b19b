#!/bin/sh
# The summary of luge run.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"
cd "$scratch" || exit 1

client=$top_builddir/testing/interpose/front/client
caller=$top_builddir/testing/tools/answers/caller
openblas=$(sed -n 's/^#define LUGE_OPENBLAS "\(.*\)"$/\1/p' "$top_builddir/config.h")
reference=$(dirname "$openblas")/../lapack/liblapack.so.3
lapack=$openblas
export OPENBLAS_NUM_THREADS=1

# run STATUS ARGUMENT...
run() {
    status=$1
    shift
    exits "$status" env LD_PRELOAD="$lapack" "$luge" run "$@"
}

shows() {
    grep -Eq -e "$1" "$err"
}

run 0 --devices=host --min-size=150 "$client" dgetrf zgesv dgetrf dgetc2 n=150 sgetrf n=160 dgesv &&
    shows '^luge run: 2 of 6 calls offloaded, in a run of [0-9.]+ s\.$' &&
    shows '^  device +- +2 +[0-9.]+ +160  sgetrf dgesv$' &&
    shows '^  forwarded +tiny +4 +not timed +-  dgetrf zgesv dgetc2$' && shows 'host back end' &&
    ! grep -q luge "$out"
verdict 'calls by route, with their routines'
run 0 "$client" n=130 dgetrf dgetrf n=3 dgetrf_batch_strided &&
    shows '^  forwarded +small +2 ' && shows '^  cpu +small +1 .* dgetrf_batch$' &&
    shows 'No call was large enough'
verdict 'small calls and batches'
run 1 --strict=1 --min-size=1 "$client" dgetrf && shows '^  failed +no-device +1 ' &&
    ! shows 'With a GPU'
verdict 'a failed call'

would='With a GPU, 2 calls would have been offloaded: [0-9.]+ s, [0-9]+% of the run\.$'
run 0 --min-size=200 "$client" n=130 dgetrf n=200 dgetrf dgesv && shows "$would" &&
    shows '^  forwarded +no-device +2 ' && shows '^  no-device: .'
verdict 'without a GPU, what would have been offloaded'
run 0 --devices=none --min-size=200 "$client" n=130 dgetrf n=200 dgetrf dgesv && shows "$would" &&
    shows '^  forwarded +disabled +3 '
verdict 'likewise with the devices turned off'
for devices in auto none; do
    run 0 --devices=$devices "$client" n=400 dgetc2 && shows '1 call .* too little to pay'
    verdict "a call that does not pay for the start-up, with --devices=$devices"
done

run 0 --log=log --min-size=200 "$client" dgetrf dgetrf n=200 dgetrf && shows ' 0 of 3 calls' &&
    shows 'tiny +2 ' && [ "$(grep -c routine= log)" = 3 ] && grep -q 'summary calls=3' log
verdict "the user's log is written too"
run 0 --no-summary "$client" dgetrf && [ ! -s "$err" ]
verdict '--no-summary'
run 0 sh -c "'$client' dgetrf close dgetrf; '$luge' run '$client' sgesv" &&
    shows ' 0 of 3 calls .* 2 calling processes' && [ "$(grep -c '^luge run' "$err")" = 1 ]
verdict 'one summary covers children, and another luge run among them'

for ending in 0:exit 0:_exit 137:kill; do
    run "${ending%:*}" "$caller" 3 1 5000 "${ending#*:}" 2>/dev/null &&
        shows ' 0 of 65000 calls .* 3 calling processes'
    verdict "no call is lost among threads and processes that end by ${ending#*:}"
done
run 0 "$caller" 2 200 10 exit && shows ' 0 of 16010 calls'
verdict 'nor among more threads than there are lanes'

if [ -e "$reference" ] && [ -x "$top_builddir/testing/external/callers/lapacke_client" ]; then
    lapack=$reference
    run 0 "$client" dgesv dgesv dgesv && shows 'tiny +3 .*  dgesv$' &&
        run 0 "$caller" 1 0 7 exit && shows 'tiny +7 .*  dgesv$'
    verdict "the reference gesv's inner calls do not count"
    lapack="$reference $(dirname "$openblas")/../liblapacke.so.3"
    run 0 "$top_builddir/testing/external/callers/lapacke_client" 32 '' none singular &&
        shows " 0 of $(grep -c ' info=' "$out") calls"
    verdict "nor do LAPACKE's"
    lapack=$openblas
else
    skip "inner calls" "no reference LAPACK"
fi
run 0 "$caller" 1 0 7 jump && shows ' 0 of 7 calls'
verdict 'calls count after a jump out of xerbla'
lapack=$top_builddir/testing/interpose/front/.libs/libmock_mkl.so:$openblas
run 0 --min-size=5 "$client" n=5 groups=ssnss dgetrf_batch && shows '^  forwarded +small +2 ' &&
    shows 'With a GPU, 1 call ' && prints '^mkl 3x4 3x4 3x5$' && prints '^mkl 3x4 3x4$'
verdict "groups that are left to oneMKL"
lapack=$openblas

as_rank() {
    exits 0 env OMPI_COMM_WORLD_RANK="$1" OMPI_COMM_WORLD_LOCAL_RANK="$1" \
        OMPI_COMM_WORLD_LOCAL_SIZE=2 LD_PRELOAD="$lapack" "$luge" run --min-size=200 "$client" \
        n=200 dgetrf dgesv
}
as_rank 0 && shows '^luge run: rank 0: 0 of 2 calls' && shows '^  route ' &&
    as_rank 1 && [ "$(wc -l <"$err")" = 1 ] && shows "^luge run: rank 1: 0 of 2 calls.* $would"
verdict 'ranks after the first print one line'

# shellcheck disable=SC2016 # the inner shell expands them
run 0 sh -c 'for LUGE_TALLY in "${LUGE_TALLY%:*}:1" "${LUGE_TALLY%:*}" -1:1 nonsense; do
    "$0" dgetrf; done' "$client" && shows 'no call was intercepted' &&
    [ "$(grep -c 'info=0' "$out")" = 4 ]
verdict 'a segment with another key is left alone'
run 0 printenv LUGE_TALLY && segment=$(cut -d: -f1 "$out") && [ -n "$segment" ] &&
    ! awk '{ print $2 }' /proc/sysvipc/shm | grep -qx "$segment"
verdict 'the segment is gone afterwards'
run 127 ./absent && ! shows intercepted
verdict 'a program that cannot be started gets no summary'
finish
