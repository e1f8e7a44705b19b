/* The updates' matrix product, by cuBLAS in full precision. */
#ifndef LUGE_BACKEND_CUDA_CUBLAS_GEMM_H
#define LUGE_BACKEND_CUDA_CUBLAS_GEMM_H
#include "base/view.h"

#include <cublas_v2.h>

/* On the current device. The caller destroys the handle, if it has been set, even after a failure.
 */
cublasStatus_t gemm_open(cublasHandle_t *, cudaStream_t);

/* C := C - A B, with the handle's device current. */
cublasStatus_t gemm_subtract(cublasHandle_t, struct view c, struct view a, struct view b);
#endif
