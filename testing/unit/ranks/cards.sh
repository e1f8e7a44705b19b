#!/bin/sh
# Which GPUs get a context, through libluge.so and the CUDA back end, on mock GPUs.
# shellcheck source=testing/unit/ranks/common.sh
. "${top_srcdir:?}/testing/unit/ranks/common.sh"
use_mock_gpus
export HWLOC_SYNTHETIC='pack:2 [numa] core:4 pu:1' MOCK_GPUS=0101
export LUGE_MIN_SIZE=1 LUGE_BLOCK=8 LUGE_THREADS=2 LUGE_STEAL=0

# uses NAME 'SETTINGS' CONTEXTS GPUS: two calls start just those contexts, and work on those GPUs.
uses() {
    run "$2" 'n=40 dgesv zgetri'
    sed -n 's/^context //p' out | sort | tr -d '\n' >contexts
    check "$1" 2 out 'info=0 right' 0 err . 1 contexts "^$3\$" 2 log "route=device .* gpus=$4 "
}

uses "a lone process starts only the GPU that its plan uses" '' 0 0
uses "or all, if the plan uses all" MOCK_SLOW=1 0123 0,1,2,3
uses "it starts with one beside its cores" MOCK_CPUS=4-7 1 1
uses "it passes over an old GPU and a busy one" MOCK_GPUS=ob00 2 2
uses "and over a full one" MOCK_GPUS=f000 01 1
uses "a plan does without a GPU that will not start" 'MOCK_GPUS=0b0 MOCK_SLOW=1' 02 0,2
uses "a list starts its own GPUs" LUGE_DEVICES=3,1 13 3,1
uses "the second of two ranks has the second socket's GPUs" "$(as_rank 1 2) MOCK_SLOW=1" 13 1,3
uses "an unbound rank has its number's GPU" "$(as_rank 1 4) MOCK_SLOW=1" 2 2
uses "one that was mapped to a socket has a GPU there" "$(as_rank 1 4) MOCK_CPUS=4-7" 1 1
uses "LUGE_RANKS=1 claims every GPU" "$(as_rank 1 4) LUGE_RANKS=1 MOCK_SLOW=1" 0123 0,2,1,3
uses "so do a task's own GPUs under Slurm" \
    'SLURM_STEP_TASKS_PER_NODE=4 SLURM_LOCALID=3 SLURM_GPUS_PER_TASK=2 MOCK_GPUS=11 MOCK_SLOW=1' 01 0,1
uses "nonsense from a launcher does no harm" "$(as_rank 4 4)" 0 0

for gpus in '' o b; do
    run "MOCK_GPUS=$gpus" dgesv
    check "with the GPUs '$gpus' the CPU does the call" 1 out 'info=0 right' 0 out context 1 log no-device
done
run LUGE_DEVICES=0,7 dgesv
check "a list with a GPU too many starts none" 0 out context 1 log 'no-device .*GPU 7'

run "$(as_rank 0 1) MOCK_GPUS=0 LUGE_BLOCK=64" 'n=600 dgetrf'
check "a rank alone on its GPU has all its memory" 1 out 'info=0 right' 1 log ' slabs=1 '
run "$(as_rank 0 3) MOCK_GPUS=0 LUGE_BLOCK=64" 'n=1100 dgetrf'
check "one that shares the GPU makes do" 1 out 'info=0 right' 1 log 'route=device' 0 log ' slabs=1 '

lapack="$lapack $top_builddir/testing/interpose/front/driver/.libs/libcuda.so.1"
run "$(as_rank 0 4)" mixed
check "arrays on another rank's GPU are worked on there, and only there" 1 out result=0 \
    1 out context 1 out 'context 1' 1 log 'route=device .* gpus=1 '
run "$(as_rank 0 4) MOCK_SLOW=1" 'n=40 dgesv mixed native'
check "and that GPU gets no other work" 4 out 'info=0 right' 2 out result=0 2 out context \
    2 log ' gpus=0 ' 1 log '_batch .* gpus=1 '

# The command takes the engine that lies beside it.
cp "$top_builddir/.libs/luge" mocked
ln -s libluge.so mocked/libluge.so.0
info() {
    env -u LUGE_THREADS "$@" LD_PRELOAD="$luge" mocked/luge info >out 2>err
}
info MPI_LOCALRANKID=5 MPI_LOCALNRANKS=8 PMI_RANK=13 MOCK_CPUS=0-3
check "luge info tells the share, and starts no context" 0 out '^context' 1 out '^Device ' \
    1 out '^Rank: 13; local rank 5 of 8, according to MPICH' 1 out '^Share: 1 of the 4 GPUs that 8 of' \
    1 out '^Device 0: GPU 1, mock GPU, .*; 2 ranks share its memory; not beside' 1 out '^CPU threads: 1$'
info MPI_LOCALRANKID=1 OMP_NUM_THREADS=3,2
check "or why there is none" 1 out '^Rank: none, since MPI_LOCALNRANKS' 4 out '^Device ' \
    1 out 'OMP_NUM_THREADS allows 3'
finish
