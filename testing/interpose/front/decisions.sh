#!/bin/sh
# Where calls go when the cost model decides, and what it learns from the program's own libraries.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

if readelf -d "$luge" | grep -q 'lib[a-z]*san\.so'; then
    skip "decisions" "a sanitizer changes every rate"
    finish_early
fi

run 'LUGE_THREADS=8 LD_DEBUG=files' 'n=1100 nrhs=1 dgetrs zgetrs n=300 dgetrs'
check "a narrow solve runs on luge's threads without the engine, unless it is small" \
    3 out 'info=0 right' 2 log 'getrs m=1100 .*route=cpu' 1 log 'getrs m=300 .*reason=small' \
    0 err libluge-engine
run 'LUGE_THREADS=8 LUGE_DEVICES=none' 'n=1100 nrhs=1 dgetrs'
check "but not if luge is turned off" 1 out 'info=0 right' 0 log route=cpu

isolate alone
run_blas '' 1600 gemm
check "a product of a moment on OpenBLAS does not start the engine" 1 out right 1 log reason=small
lapack=$system/blas/libblas.so.3
if [ -e "$lapack" ]; then
    run_blas '' 1600 gemm
    check "on the reference BLAS it does, the first time" 1 out right 1 log reason=no-engine
else
    skip "the reference BLAS" "not installed"
fi

luge=$top_builddir/.libs/libluge.so
lapack=$built/libslow_blas.so
run_blas LUGE_DEVICES=host 200 "$(yes gemm | head -n 40)"
grep routine= log | tail -n 5 >last
check "slow calls are learnt from, and start the engine while the program goes on" \
    5 last route=device "$(grep -c route=device log)" out right 0 err .
grep -A 1 'not yet worth' log | tail -n 1 >next
grep -c 'not yet worth' log | grep -E '^(1[0-9]|2[0-9])$' >count
check "which it does once they have lost a second" 1 count . 1 next route=device
run_blas LUGE_DEVICES=host 2100x1 'gemm gemm gemm 500 gemm'
check "thin products tell nothing of a square one" 4 log reason=small
finish
