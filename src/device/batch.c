#include "device/batch.h"

#include "model/batch_speeds.h"

bool batch_suits_pipeline(const struct batch *batch, int64_t count)
{
    if (batch_fits_warps(batch))
        return true;
    if (max64(batch->rows, batch->cols) > BATCH_BLOCK_ORDER)
        return false;
    const struct batch_speeds speeds = batch_speeds_for(batch);
    const struct call shape = batch_shape(batch);
    const double flops = call_flops(&shape), rounds = (double)ceil_div(count, MEMBERS_AT_ONCE);
    const double with_gpu = speeds.call_seconds + flops / speeds.gpu_flops +
                            speeds.column_seconds * (double)batch_pivots(batch);
    return rounds * flops / speeds.block_flops <= (double)count * with_gpu;
}
