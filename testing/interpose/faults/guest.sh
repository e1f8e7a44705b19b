#!/bin/sh
# luge leaves the program its descriptors, signals, symbols and cores, and needs none of its stack.
# shellcheck source=testing/interpose/faults/common.sh
. "${top_srcdir:?}/testing/interpose/faults/common.sh"
mocks=$top_builddir/testing/interpose/faults/.libs

printf 'format = 1\nend\n' >tuning
for closed in 0 1 2; do
    run_host "$offload LUGE_TRACE=trace.json LUGE_TUNING=tuning" $closed
    check "no file of an offloaded call takes the closed descriptor $closed" \
        1 out "^right right opened=[1-9][0-9]+ misplaced=0 next=$closed\$" 2 log route=device
done
run_host 'LUGE_DEVICES=none MPI_LOCALRANKID=0 MPI_LOCALNRANKS=2' 1
check "nor any of a call on the CPU" 1 out '^right right opened=[1-9].* misplaced=0 next=1$' \
    1 log route=cpu

run_host "$offload" barrier
check "a fault on luge's thread reaches the program's handler, and other signals do not" \
    1 out '^right faults=[1-9]' 1 log route=device

lapack="$openblas $mocks/libbig_tls.so"
run_host "$offload" barrier
check "luge's threads have their stacks beside 12 MiB of thread-local data" \
    1 out '^right faults=[1-9]' 1 log route=device
run_host "$offload" thread
check "and so have CUDA's" 1 out '^right$' 1 out '^joined$'

lapack="$openblas $mocks/libold_hwloc.so"
for more in '' 'MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2 LUGE_PANEL=cpu'; do
    run "$offload $more" 'n=40 dgesv count=1 native'
    check "the program's other hwloc is not called${more:+ in a rank}" 2 out 'info=0 right' \
        2 log route=device 0 err .
done
lapack=$openblas
if readelf -d "$luge" | grep -q 'lib[a-z]*san\.so'; then
    skip "the engine's imports" "a sanitizer has libc's names"
else
    nm -D -u "$top_builddir/.libs/libluge-engine.so" | grep ' U ' | grep -v @ >out
    check "only hwloc's names lack a version that tells their library" 1 out hwloc_topology_init \
        "$(grep -c ' hwloc_' out)" out .
fi

batch='n=64 count=200 native'
run LUGE_DEVICES=none "$batch"
if grep -q 'route=cpu threads=1 ' log; then
    skip "limits on threads" "it has one core"
    finish_early
fi
for limit in OPENBLAS GOTO MKL BLIS OMP; do
    run "LUGE_DEVICES=none ${limit}_NUM_THREADS=1" "$batch"
    check "${limit}_NUM_THREADS holds the batch loop" 200 out 'info=0 right' 1 log 'route=cpu threads=1 '
done
run 'LUGE_DEVICES=none OPENBLAS_NUM_THREADS=1 LUGE_THREADS=2' "$batch"
check "LUGE_THREADS prevails" 1 log 'route=cpu threads=2 '
run 'LUGE_DEVICES=none OPENBLAS_NUM_THREADS=2 OMP_NUM_THREADS=1' "$batch"
check "a BLAS's own variable prevails over OpenMP's" 1 log 'route=cpu threads=2 '
finish
