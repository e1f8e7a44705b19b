/* CUDA's errors as luge's. */
#ifndef LUGE_BACKEND_CUDA_CHECK_H
#define LUGE_BACKEND_CUDA_CHECK_H
#include "device/monitor.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>

/* What went wrong, in terms that a user can act on. */
const char *cuda_explain(cudaError_t);

/* Each reports an error to the monitor, and returns whether there was none. */
bool cuda_check(struct monitor *, cudaError_t, const char *doing);
bool blas_check(struct monitor *, cublasStatus_t, const char *doing);
#endif
