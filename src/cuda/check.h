#ifndef LUGE_CUDA_CHECK_H
#define LUGE_CUDA_CHECK_H
#include "device/monitor.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>

/* Reports an error to the monitor, and returns whether there was none. */
static inline bool cuda_check(struct monitor *monitor, cudaError_t error, const char *doing)
{
    if (error == cudaSuccess)
        return true;
    cudaGetLastError(); /* or the next launch would be blamed */
    monitor_fail(monitor,
                 error == cudaErrorMemoryAllocation ? STATUS_NO_MEMORY : STATUS_DEVICE_FAILED,
                 "%s: %s", doing, cudaGetErrorString(error));
    return false;
}
#endif
