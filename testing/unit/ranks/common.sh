# Sourced by the tests beside it.
# shellcheck shell=sh source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

# From now on the engine has the GPUs in MOCK_GPUS: see mock_gpus.c.
use_mock_gpus() {
    if ! grep -q '^#define LUGE_WITH_CUDA' "$top_builddir/config.h"; then
        skip "mock GPUs" "built without CUDA"
        finish_early
    fi
    isolate mocked "$top_builddir/testing/unit/ranks/.libs/mock_gpu_engine.so"
}

# as_rank NUMBER COUNT prints a launcher's variables.
as_rank() {
    echo "MPI_LOCALRANKID=$1 MPI_LOCALNRANKS=$2"
}
