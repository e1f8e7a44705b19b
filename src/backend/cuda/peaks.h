/* The most that the current device can do, by kernels that do nothing else. */
#ifndef LUGE_BACKEND_CUDA_PEAKS_H
#define LUGE_BACKEND_CUDA_PEAKS_H
#include "device/peaks.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Overwrites the memory, which should be several times the cache. */
cudaError_t peaks_measure(void *memory, int64_t bytes, struct device_peaks *);

#ifdef __cplusplus
}
#endif
#endif
