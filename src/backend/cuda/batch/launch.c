#include "backend/cuda/batch/launch.h"

#include "device/batch.h"
#include "routine/arguments.h"
#include "routine/batch_arguments.h"

enum { MEMBERS_PER_GRID = 1 << 30 };

static cudaError_t launch_in_warps(cudaStream_t stream, const struct batch *batch,
                                   const struct launch_shapes *shapes)
{
    if (batch->routine == ROUTINE_GETRS)
        return launch_warp_solve(stream, batch, shapes);
    return (routine_inverts(batch->routine) ? launch_warp_invert
                                            : launch_warp_factor)(stream, batch, shapes);
}

static cudaError_t launch_side_by_side(cudaStream_t stream, const struct batch *batch,
                                       const struct launch_shapes *shapes)
{
    if (batch_fits_warps(batch))
        return launch_in_warps(stream, batch, shapes);
    if (batch->routine == ROUTINE_GETRS)
        return launch_block_solve(stream, batch);
    if (routine_inverts(batch->routine))
        return launch_block_invert(stream, batch);
    return (batch_pivots_fully(batch) ? launch_block_full : launch_block_factor)(stream, batch);
}

cudaError_t launch_batch(cudaStream_t stream, const struct batch *batch,
                         const struct launch_shapes *shapes, void *scratch)
{
    if (batch_has_empty_members(batch))
        return cudaMemsetAsync(batch->info.data, 0, (size_t)batch->count * sizeof(int32_t), stream);

    const bool takes_gpu = batch_pivots_fully(batch) && !batch_suits_pipeline(batch, batch->count);
    const int64_t step = takes_gpu ? 1 : MEMBERS_PER_GRID;
    cudaError_t error = cudaSuccess;
    for (int64_t begin = 0; begin < batch->count && error == cudaSuccess; begin += step) {
        const struct batch part = batch_part(batch, begin, min64(batch->count, begin + step));
        error = takes_gpu ? launch_gpu_full(stream, &part, scratch)
                          : launch_side_by_side(stream, &part, shapes);
    }
    return error;
}
