/* The updates' matrix product, by cuBLAS in full precision. */
#ifndef LUGE_CUDA_GEMM_H
#define LUGE_CUDA_GEMM_H
#include "base/view.h"

#include <cublas_v2.h>

/* C := C - A B on the current device. Creates the stream's handle if it is null. */
cublasStatus_t gemm_subtract(cublasHandle_t *, cudaStream_t, struct view c, struct view a,
                             struct view b);
#endif
