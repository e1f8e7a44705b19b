#!/bin/sh
# Starting the engine, and every way in which an offloaded call can fail.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

run "$offload" 'dgesv fork dgesv'
check "a forked child goes to the CPU, and its parent does not" 3 out 'info=0 right' \
    2 log route=device 1 log 'route=forwarded reason=forked'
run "$offload" 'fork dgesv'
check "a child forked before the engine started may start it" 2 out 'info=0 right' 2 log route=device
run "$offload LUGE_STRICT=1" 'dgesv fork dgesv'
check "under LUGE_STRICT the child's call ends the child" 2 out 'info=0 right' \
    1 out 'the child failed' 1 err reason=forked

managed=managed=$top_builddir/testing/interpose/front/driver/.libs/libcuda.so.1
for spelling in suffix=_ 'suffix=_64_ bits=64'; do
    run "$offload" "$managed $spelling all dgetc2 dgetrf_batch dgetrs_batch_strided"
    check "$spelling: managed memory that a GPU would take from the CPU stays with the CPU" \
        23 out 'info=0 right' 0 err . 19 log 'reason=no-device .*managed memory'
done

isolate alone
run "$offload" all
check "without the engine, calls go to the CPU in silence" 16 out 'info=0 right' 0 err . \
    16 log 'route=forwarded reason=no-engine .* detail=".*alone/libluge-engine.so'
run "$offload" 'dgetrf fork dgetrf'
check "a child of such a process knows that" 3 log reason=no-engine
for call in sgetrf dgetri cgetrs zgesv 'suffix= dgesv' 'suffix=_64_ bits=64 dgetrf'; do
    run "$offload LUGE_STRICT=1" "$call all"
    check_end "under LUGE_STRICT $call ends the program, after its line in the log" 0 out info= \
        1 err . 1 err 'LUGE_STRICT.* reason=no-engine' 1 log 'route=failed reason=no-engine'
done
for layer in '' "$system/liblapacke.so.3"; do
    [ -z "$layer" ] || [ -f "$layer" ] || continue
    : >log
    # shellcheck disable=SC2086 # a list
    env LUGE_LOG=log $offload LUGE_STRICT=1 LD_PRELOAD="$luge $layer $lapack" \
        "$top_builddir/testing/external/callers/lapacke_client" 32 '' none >out 2>err || echo "exit status $?" >>out
    check_end "so does a LAPACKE name, over ${layer:-no LAPACKE}" 0 out info= 1 err . 1 log route=failed
done
run LUGE_STRICT=1 all
check "LUGE_STRICT leaves small calls alone" 16 out 'info=0 right' 0 err .

isolate mock "$built/mock_engine.so"
gpu='LUGE_DEVICES=0 LUGE_MIN_SIZE=1'
run "$gpu MOCK_ENGINE=old" dgetrf
check "an engine of another version is refused" 1 out . 1 out right 1 log 'no-engine.*another version'
run "$gpu MOCK_ENGINE=absent" all
check "a missing device is looked for once" 16 out 'info=0 right' 1 out engine \
    16 log 'reason=no-device .* detail="no driver"'
for shortage in no-memory no-threads; do
    run "$gpu MOCK_ENGINE=$shortage" 'all suffix=_64_ bits=64 all'
    check "$shortage: the CPU finishes, and the next call tries again" 32 out 'info=0 right' \
        1 out 'engine describe' 32 out 'engine run' 32 log "route=forwarded reason=$shortage" 0 err .
done
run "$gpu MOCK_ENGINE=failed" all
check "a failed GPU is left alone from then on" 16 out 'info=0 right' 1 out 'engine run' \
    16 log 'route=forwarded reason=device-failed'
run "$offload MOCK_ENGINE=failed" all
check "failed host devices are tried again" 16 out 'info=0 right' 16 out 'engine run'
run "$offload MOCK_ENGINE=lost" all
check_end "a failure that has cost an array on a GPU ends the program" 0 out info= 1 err . \
    1 log 'route=failed reason=device-failed .*info=-1006'

if [ -f "$reference" ]; then
    lapack=$reference
    run "$gpu MOCK_ENGINE=no-memory" 'dgesv dgetrf'
    check "the calls inside reference gesv are not decided again" \
        2 out 'info=0 right' 2 out 'engine run' 2 log routine=
else
    skip "the calls inside reference gesv" "no $reference"
fi

lapack=$built/libmock_lapack.so
run 'LUGE_MEMORY=0.1G' 'traps dgetrf n=200 dgetrf'
check "a forwarded call runs in the caller's floating-point environment" 2 out 'info=78 unchanged$'
run "$gpu" 'traps dgetrf'
check "an offloaded call leaves that and errno as they were" 1 out 'info=42 unchanged$'
run "$gpu MOCK_ENGINE=no-memory LUGE_LOG=/nowhere/log" 'traps dgetrf'
check "so does a fall-back" 1 out 'info=78 unchanged$'

# On one core, the model expects an order of 2000 to save about a tenth of the start-up.
taskset -cp "$(taskset -cp $$ | sed 's/.*[ ,-]//')" $$ >/dev/null
repeated=$(yes dgetrf | head -n 30)
run '' "n=2000 $repeated"
sed -n '1p' log >first
sed -n '30p' log >last
check "repeated mid-sized calls start the engine, though one would not" \
    1 first 'reason=small .*not yet worth' 1 last route=device 1 out 'engine describe'
run MOCK_ENGINE=slow "n=2000 $repeated"
check "a device that turns out slow is not used" \
    1 out 'engine describe' 0 out 'engine run' 30 log reason=small

luge=mock/libluge.so
run "$gpu" 'chdir dgetrf' LUGE_LOG=stderr
check "the engine is found after a relative preload and a change of directory" 1 err route=device
mkdir linked
ln -s ../mock/libluge.so linked
luge=$scratch/linked/libluge.so
run "$gpu" dgetrf
check "the engine is found through a link to libluge.so" 1 log route=device
finish
