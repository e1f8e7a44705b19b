/* Shared memory whose size a launch chooses. */
#ifndef LUGE_BACKEND_CUDA_SHARED_MEMORY_CUH
#define LUGE_BACKEND_CUDA_SHARED_MEMORY_CUH
#include "backend/cuda/strided.cuh"

template <class T>
__device__ inline T *shared_room()
{
    extern __shared__ Complex<double> room[];
    return reinterpret_cast<T *>(room);
}

/* Whether the kernel can have that much on the current device. It is always allowed the most, so
 * that threads launching it at once cannot take away what another needs. */
template <class Kernel>
bool allow_shared_room(Kernel kernel, int64_t bytes)
{
    constexpr int unasked_limit = 48 << 10, most_static_bytes = 1 << 10;
    if (bytes + most_static_bytes <= unasked_limit)
        return true;
    int device = 0, limit = 0;
    cudaFuncAttributes attributes;
    if (cudaGetDevice(&device) != cudaSuccess ||
        cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device) !=
            cudaSuccess ||
        cudaFuncGetAttributes(&attributes, kernel) != cudaSuccess)
        return false;
    /* A kernel without static shared memory can have all there is. */
    const int most = attributes.sharedSizeBytes > 0 ? limit - most_static_bytes : limit;
    return bytes <= most &&
           cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most) ==
               cudaSuccess;
}
#endif
