#include "backend/cuda/check.h"

#include "backend/cuda/cublas_gemm.h"

/* Null unless the error means that this build and this machine do not go together. */
static const char *mismatch_behind(cudaError_t error)
{
    switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
        return "the NVIDIA driver is missing, or too old for this build";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
        return "this build has no code for the GPU: name its compute capability in "
               "--with-cuda-arch";
    default:
        return NULL;
    }
}

const char *cuda_explain(cudaError_t error)
{
    const char *mismatch = mismatch_behind(error);
    return mismatch ? mismatch : cudaGetErrorString(error);
}

static enum status status_of(cudaError_t error)
{
    if (error == cudaErrorMemoryAllocation)
        return STATUS_NO_MEMORY;
    return mismatch_behind(error) ? STATUS_NO_DEVICE : STATUS_DEVICE_FAILED;
}

bool cuda_check(struct monitor *monitor, cudaError_t error, const char *doing)
{
    if (error == cudaSuccess)
        return true;
    cudaGetLastError(); /* or the next launch would be blamed */
    monitor_fail(monitor, status_of(error), "%s: %s", doing, cuda_explain(error));
    return false;
}

bool blas_check(struct monitor *monitor, cublasStatus_t status, const char *doing)
{
    if (status == CUBLAS_STATUS_SUCCESS)
        return true;
    /* On a full GPU cublasCreate reports either of the first two. The third is for sizes. */
    const bool may_pass = status == CUBLAS_STATUS_ALLOC_FAILED ||
                          status == CUBLAS_STATUS_NOT_INITIALIZED ||
                          status == CUBLAS_STATUS_NOT_SUPPORTED;
    monitor_fail(monitor, may_pass ? STATUS_NO_MEMORY : STATUS_DEVICE_FAILED, "%s: %s", doing,
                 cublas_explain(status));
    return false;
}
