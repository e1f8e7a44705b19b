/* Pinned memory for transfers. cudaHostAlloc clears its pages under a lock of the whole context,
 * which would be a tenth of the start-up. Here each thread clears its own, and CUDA only pins them.
 */
#ifndef LUGE_BACKEND_CUDA_PINNED_H
#define LUGE_BACKEND_CUDA_PINNED_H
#include <cuda_runtime_api.h>

cudaError_t pinned_allocate(void **memory, size_t bytes);

/* Once it is unregistered, or its context is gone. */
void pinned_unmap(void *memory);
#endif
