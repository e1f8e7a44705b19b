#!/bin/sh
# Where native batches go, and what becomes of them when the devices fail.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

run 'LD_DEBUG=files' native
check "a small batch stays in luge's loop, without the engine" 3 out 'info=0 right' 0 err libluge-engine \
    1 log '^luge: routine=dgetrf_batch m=3 n=3 route=cpu threads=1 reason=small count=3 info=0 ' \
    1 log '^luge: summary calls=1 forwarded=0 device=0 failed=0 cpu=1 .* cpu_seconds='
run 'LUGE_DEVICES=none LUGE_THREADS=3' 'n=32 count=2000 native'
check "a larger one has LUGE_THREADS" 2000 out 'info=0 right' 1 log 'route=cpu threads=3 reason=disabled'
run 'LUGE_DEVICES=none LUGE_THREADS=4' 'n=300 native count=4 native'
check "large members go to the program's LAPACK if they are few" 7 out 'info=0 right' \
    1 log 'route=forwarded .*count=3 .*provider=/' 1 log 'route=cpu .*count=4 '
run 'LUGE_DEVICES=host LUGE_MIN_SIZE=5' 'n=4 native n=5 native'
check "LUGE_MIN_SIZE is the least order offloaded" 6 out 'info=0 right' \
    1 log 'n=4 route=cpu' 1 log 'n=5 route=device count=3 backend=host '
run "$offload" 'native fork native'
check "a forked child goes to the CPU" 9 out 'info=0 right' 1 log 'route=cpu .*reason=forked'

isolate alone
run "$offload" native
check "so does a process without the engine" 3 out 'info=0 right' 1 log 'route=cpu .*reason=no-engine'

isolate mock "$built/mock_engine.so"
gpu='LUGE_DEVICES=1 LUGE_MIN_SIZE=1'
run "$gpu MOCK_ENGINE=absent" 'native native dgetrf'
check "a missing device is looked for once" 7 out 'info=0 right' 1 out engine 3 log reason=no-device
run "$gpu MOCK_ENGINE=failed MOCK_FINISHED=2" 'count=5 native dgetrf'
check "the CPU finishes what a failed GPU left, which is not tried again" 1 out result=0 \
    2 out 'info=42 unchanged' 4 out 'info=0 right' 1 out 'engine run' 0 err . \
    1 log 'route=cpu .*reason=device-failed count=5 finished=2 '
run "$gpu MOCK_ENGINE=lost MOCK_FINISHED=2" 'count=5 native'
check "a lost device fails the unfinished members alone" 1 out result=-1006 \
    2 out 'info=42 unchanged' 3 out 'info=-1006 unchanged' 1 err '^luge: error in dgetrf_batch '
run "$gpu MOCK_ENGINE=no-memory LUGE_STRICT=1" native
check "under LUGE_STRICT a batch that cannot start is unchanged" 1 out result=-1005 \
    3 out 'info=-1 unchanged' 1 err .
run "$gpu MOCK_ENGINE=failed MOCK_FINISHED=1 LUGE_STRICT=1" native
check "one that has begun does not claim to be" 1 out result=-1006 2 out 'info=-1006 unchanged'

# The batch would save a small part of the start-up, and each getc2 about a tenth.
lapack=$built/libmock_lapack.so
modest='n=200 count=100 native'
run LUGE_THREADS=1 "$modest n=480 $(yes dgetc2 | head -n 100) $modest"
check "batches share the account of the start-up with other calls" 1 out describe \
    1 log 'batch .* route=cpu .*not yet worth' 1 log 'batch .* route=device'

lapack="$openblas $top_builddir/testing/interpose/front/driver/.libs/libcuda.so.1"
run '' 'resident streamed'
check "a resident batch goes straight to the engine, and is queued only on a stream" 2 out result=0 \
    0 out describe 1 out 'gpu=1 async=0' 1 out 'gpu=1 async=1' 2 log route=device
run '' mixed
check "one with INFO on the host is waited for" 1 out describe 1 out 'gpu=1 async=0'
run '' 'n=0 resident'
check "INFO on a GPU is cleared there" 1 out 'batch count=3 gpu=1' 1 out result=0
run MOCK_ENGINE=no-memory resident
check "the CPU does not get a resident batch" 1 out result=-1005 1 err reason=no-memory
run "$gpu MOCK_ENGINE=failed" 'native resident'
check "nor does a GPU that has failed" 1 out result=-1005 1 out 'engine run'
run "$gpu MOCK_ENGINE=failed" 'streamed resident native'
check "a resident batch's own failure is not remembered" 2 out result=-1005 3 out 'engine run'
run "$gpu MOCK_ENGINE=failed" 'mixed mixed native'
check "nor is that of any call that waits for the program's stream" 2 out result=-1005 3 out 'engine run'
run "$gpu MOCK_ENGINE=failed MOCK_FINISHED=3" native
check "a failure after the last member leaves nothing to do" 1 out result=0 3 out info=42 0 err .
finish
