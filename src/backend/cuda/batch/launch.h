/* Launchers of the batch kernels, on the current device. */
#ifndef LUGE_BACKEND_CUDA_BATCH_LAUNCH_H
#define LUGE_BACKEND_CUDA_BATCH_LAUNCH_H
#include "device/shapes.h"
#include "routine/call.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any batch that queue_batch takes. One that suits the pipeline needs no scratch. */
cudaError_t launch_batch(cudaStream_t, const struct call *, const struct launch_shapes *,
                         void *scratch);

/* Its parts, each for members that are not empty, and few enough for one grid. */
cudaError_t launch_warp_factor(cudaStream_t, const struct call *, const struct launch_shapes *);
cudaError_t launch_warp_invert(cudaStream_t, const struct call *, const struct launch_shapes *);
cudaError_t launch_warp_solve(cudaStream_t, const struct call *, const struct launch_shapes *);
cudaError_t launch_block_factor(cudaStream_t, const struct call *);
cudaError_t launch_block_full(cudaStream_t, const struct call *);
cudaError_t launch_block_invert(cudaStream_t, const struct call *);
cudaError_t launch_block_solve(cudaStream_t, const struct call *);

/* The first member alone. */
cudaError_t launch_gpu_full(cudaStream_t, const struct call *, void *scratch);

#ifdef __cplusplus
}
#endif
#endif
