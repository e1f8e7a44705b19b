#include "tools/bench/batch/entrant.h"

#include "config.h"

const struct entrant *const entrants[ROLE_COUNT + 1] = {
    [ROLE_LUGE] = &luge_on_host_batch,
    [ROLE_OPENBLAS] = &openblas_looped,
#ifdef LUGE_WITH_CUDA
    [ROLE_RESIDENT] = &luge_on_resident_batch,
    [ROLE_CUBLAS] = &cublas_batched,
    [ROLE_COPY] = &gpu_copy,
#endif
};
