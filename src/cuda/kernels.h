/* Launchers of our own kernels, on the current device. Each takes the operations of its name. */
#ifndef LUGE_CUDA_KERNELS_H
#define LUGE_CUDA_KERNELS_H
#include "base/settings.h"
#include "device/op.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { KERNEL_SOLVE_ROWS = 128, KERNEL_SCRATCH_BYTES = 8 * MAX_BLOCK };

/* Fails if the build has no code for the device. */
cudaError_t kernels_can_run(void);

cudaError_t launch_copy(cudaStream_t, const struct op *);
cudaError_t launch_elementwise(cudaStream_t, const struct op *);
cudaError_t launch_swaps(cudaStream_t, const struct op *, void *scratch);
cudaError_t launch_solve(cudaStream_t, const struct op *);

#ifdef __cplusplus
}
#endif
#endif
