/* GEMM by cuBLAS, in full precision. */
#ifndef LUGE_BACKEND_CUDA_CUBLAS_GEMM_H
#define LUGE_BACKEND_CUDA_CUBLAS_GEMM_H
#include "device/op.h"

#include <cublas_v2.h>

static inline cudaDataType cuda_type_of(const struct scalar *type)
{
    static const cudaDataType types[PRECISION_COUNT] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F,
                                                        CUDA_C_64F};
    return types[type->precision];
}

/* On the current device. The caller destroys the handle, if it has been set, even after a failure.
 */
cublasStatus_t cublas_open(cublasHandle_t *, cudaStream_t);

/* An OP_GEMM that has terms, with the handle's device current. */
cublasStatus_t cublas_gemm(cublasHandle_t, const struct op *);
#endif
