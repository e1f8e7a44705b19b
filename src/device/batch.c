#include "device/batch.h"

#include "model/rates.h"

bool batch_suits_pipeline(const struct call *batch, int64_t count)
{
    if (batch_fits_warps(batch))
        return true;
    if (max64(batch->m, batch->n) > BATCH_BLOCK_ORDER)
        return false;
    const struct batch_speeds speeds = batch_speeds_for(batch);
    const double flops = call_flops(batch),
                 rounds = (double)ceil_div(count, MEASURED_MULTIPROCESSORS);
    const double with_gpu = speeds.call_seconds + flops / speeds.gpu_flops +
                            speeds.column_seconds * (double)call_order(batch);
    return rounds * flops / speeds.block_flops <= (double)count * with_gpu;
}
