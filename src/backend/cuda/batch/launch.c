#include "backend/cuda/kernels.h"

#include "device/batch.h"

enum { MEMBERS_PER_GRID = 1 << 30 };

static const struct {
    cudaError_t (*in_warps)(cudaStream_t, const struct call *, const struct launch_shapes *);
    cudaError_t (*in_blocks)(cudaStream_t, const struct call *);
} kernels[ROUTINE_COUNT] = {
    [ROUTINE_GETRF] = {launch_warp_factor, launch_block_factor},
    [ROUTINE_GETRF_FULL] = {launch_warp_factor, launch_block_full},
    [ROUTINE_GETC2] = {launch_warp_factor, launch_block_full},
    [ROUTINE_GETRS] = {launch_warp_solve, launch_block_solve},
    [ROUTINE_GETRS_FULL] = {launch_warp_solve, launch_block_solve},
    [ROUTINE_GETRI] = {launch_warp_invert, launch_block_invert},
    [ROUTINE_GEINV] = {launch_warp_invert, launch_block_invert},
    [ROUTINE_POTRF] = {launch_warp_potrf, launch_block_potrf},
    [ROUTINE_POTRS] = {launch_warp_solve, launch_block_solve},
};

static cudaError_t launch_per_member(cudaStream_t stream, const struct call *batch,
                                     const struct launch_shapes *shapes)
{
    return batch_fits_warps(batch) ? kernels[batch->routine].in_warps(stream, batch, shapes)
                                   : kernels[batch->routine].in_blocks(stream, batch);
}

cudaError_t launch_batch(cudaStream_t stream, const struct call *batch,
                         const struct launch_shapes *shapes, void *scratch)
{
    if (call_is_empty(batch))
        return cudaMemsetAsync(batch->info.view.data, 0, (size_t)batch->count * sizeof(int32_t),
                               stream);

    const bool takes_gpu = call_pivots_fully(batch) && !batch_suits_pipeline(batch, batch->count);
    const int64_t step = takes_gpu ? 1 : MEMBERS_PER_GRID;
    cudaError_t error = cudaSuccess;
    for (int64_t begin = 0; begin < batch->count && error == cudaSuccess; begin += step) {
        const struct call part = batch_part(batch, begin, min64(batch->count, begin + step));
        error = takes_gpu ? launch_gpu_full(stream, &part, scratch)
                          : launch_per_member(stream, &part, shapes);
    }
    return error;
}
