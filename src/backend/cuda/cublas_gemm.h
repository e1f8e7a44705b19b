/* GEMM by cuBLAS, in full precision. */
#ifndef LUGE_BACKEND_CUDA_CUBLAS_GEMM_H
#define LUGE_BACKEND_CUDA_CUBLAS_GEMM_H
#include "device/monitor.h"
#include "device/op.h"

#include <cublas_v2.h>

static inline cudaDataType cuda_type_of(const struct scalar *type)
{
    static const cudaDataType types[PRECISION_COUNT] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F,
                                                        CUDA_C_64F};
    return types[type->precision];
}

/* cuBLAS takes half as long to load as a context does to start, so the engine is not linked to it,
 * and does both at once. The first call loads it; all give the cause of a failure to the monitor.
 */
bool cublas_load(struct monitor *);

/* The rest needs that to have succeeded. */

const char *cublas_explain(cublasStatus_t);
void cublas_close(cublasHandle_t);

/* On the current device. The caller destroys the handle, if it has been set, even after a failure.
 */
cublasStatus_t cublas_open(cublasHandle_t *, cudaStream_t);

/* An OP_GEMM that has terms, with the handle's device current. FP64 is emulated if that is asked
 * for, and cuBLAS can do it at full accuracy. */
cublasStatus_t cublas_gemm(cublasHandle_t, const struct op *, bool emulates);
#endif
