#ifndef LUGE_TOOLS_BENCH_CUDA_VERDICT_H
#define LUGE_TOOLS_BENCH_CUDA_VERDICT_H
#include "tools/bench/contender.h"

#include <cuda_runtime_api.h>

/* Ends the trial after an error. Running out of memory only skips it. */
static inline bool cuda_worked(struct trial *trial, cudaError_t error, const char *step)
{
    if (error == cudaSuccess)
        return true;
    (void)cudaGetLastError(); /* or the next trial would meet it */
    if (error == cudaErrorMemoryAllocation)
        return trial_stop(trial, VERDICT_SKIPPED, "does not fit (%s)", step);
    return trial_stop(trial, VERDICT_FAILED, "%s: %s", step, cudaGetErrorString(error));
}
#endif
