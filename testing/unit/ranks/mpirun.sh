#!/bin/sh
# A real launcher on this machine: Open MPI's, or the one in TEST_MPIRUN.
# shellcheck source=testing/unit/ranks/common.sh
. "${top_srcdir:?}/testing/unit/ranks/common.sh"
mpirun=${TEST_MPIRUN:-mpirun}
if ! command -v "$mpirun" >/dev/null; then
    if [ "${TEST_FOREIGN:-}" = require ]; then echo "Bail out! no $mpirun"; fi
    skip "real ranks" "no $mpirun"
    finish_early
fi
for name in $(env | sed -n 's/^\(SLURM_[A-Z_]*\)=.*/\1/p'); do unset "$name"; done
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

# launch RANKS 'SETTINGS' PROGRAM...: the ranks also inherit the variables of a step of Slurm's.
launch() {
    ranks=$1 settings=$2
    shift 2
    rm -f rank.*
    # shellcheck disable=SC2086 # a list
    "$mpirun" -n "$ranks" --bind-to none env SLURM_STEP_TASKS_PER_NODE=1 SLURM_LOCALID=0 \
        LUGE_LOG=rank.%r $settings LD_PRELOAD="$luge $lapack" "$@" >out 2>err </dev/null ||
        echo "exit status $?" >>out
    cat rank.* >log
}
client=$top_builddir/testing/interpose/front/client

cpus=$(nproc)
launch 2 LUGE_DEVICES=none "$client" n=32 count=$((200 * cpus)) native
awk -v most=$((cpus > 1 ? cpus / 2 : 1)) -F 'threads=' 'NF > 1 && $2 + 0 <= most' log >modest
check "unbound ranks split the cores for their batches" 2 modest route=cpu 1 rank.1 'summary.* rank=1$'

use_mock_gpus
export LUGE_MIN_SIZE=1 LUGE_BLOCK=8 LUGE_THREADS=2 LUGE_STEAL=0 MOCK_SLOW=1
launch 2 MOCK_GPUS=00000000 "$client" n=70 dgesv
check "two ranks split eight GPUs" 2 out 'info=0 right' 8 out context \
    1 rank.0 ' gpus=0,1,2,3 ' 1 rank.1 ' gpus=4,5,6,7 '
launch 8 MOCK_GPUS=0000 "$client" n=70 dgesv
check "eight ranks share four GPUs in pairs" 8 out 'info=0 right' 8 out context \
    2 log ' gpus=0 ' 2 log ' gpus=1 ' 2 log ' gpus=2 ' 2 log ' gpus=3 '
finish
