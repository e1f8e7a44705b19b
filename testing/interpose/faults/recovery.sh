#!/bin/sh
# A device that fails at any operation of a call, or a limit on addresses, still ends in the right
# answer.
# shellcheck source=testing/interpose/faults/common.sh
. "${top_srcdir:?}/testing/interpose/faults/common.sh"

# The last calls have fewer operations than that, and so stay on the devices.
calls=400
fail_in_turn() { # fail_in_turn SETTINGS OPTIONS STEP ANSWERS_EACH
    run "$offload LUGE_THREADS=2 $1" "$2 $(yes "$3" | head -n $calls)"
    grep routine= log | tail -n 20 >last
    grep -m 1 'reason=device-failed' log >first
    check "$3 is right after each failure: $1 $2" $((calls * $4)) out 'info=0 right' 0 err . \
        1 first . 20 last 'route=device' 0 log route=failed
}

isolate failing "$top_builddir/testing/interpose/faults/.libs/failing_engine.so"
for step in dgetrf cgetri zgetrs sgesv; do
    fail_in_turn LUGE_BLOCK=4 n=12 $step 1
done
fail_in_turn LUGE_BLOCK=4 'n=12 suffix=_64_ bits=64' dgesv 1
for step in dgetrf dgetri dgesv; do
    fail_in_turn 'LUGE_DEVICES=host LUGE_BLOCK=8 LUGE_MEMORY=9K' n=24 $step 1
    check "which was out of core" 0 last 'slabs=1 '
done
for step in gemm trsm syrk; do
    run_blas "$offload LUGE_THREADS=2 LUGE_BLOCK=4" 20 "$(yes $step | head -n $calls)"
    grep routine= log | tail -n 20 >last
    grep -m 1 'reason=device-failed' log >first
    check "d$step is right after each failure" $calls out '^right' 0 err . 1 first . \
        20 last route=device
done
fail_in_turn LUGE_DEVICES=host n=200 dgetc2 1
fail_in_turn LUGE_MEMORY=2K count=40 dgetrf_batch_strided 40

if readelf -d "$luge" | grep -q 'lib[a-z]*san\.so'; then
    skip "limits on addresses" "a sanitizer needs terabytes"
    finish_early
fi
luge=$top_builddir/.libs/libluge.so
limited() { # limited ULIMIT_OPTION KILOBYTES
    # shellcheck disable=SC3045 # every sh on Linux has these
    (ulimit "$1" "$2" && run "$offload OPENBLAS_NUM_THREADS=1" 'n=300 dgesv dgesv')
}
for option in -v -d; do
    limited $option 400000
    check "under a tight ulimit $option the engine does not start" 2 out 'info=0 right' \
        2 log 'route=forwarded reason=no-memory .*ulimit'
    limited $option 1000000000
    check "under an ample one it does" 2 out 'info=0 right' 2 log route=device
done
finish
