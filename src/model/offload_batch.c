#include "model/offload_batch.h"

#include "cpu/batch/batch_serial.h"
#include "model/batch_speeds.h"

/* The figures that the estimates rest on, besides the kernels' speeds. Rates of arithmetic are for
 * double precision. */
static const struct {
    /* luge's loop. */
    double loop_slowdown; /* of a core among busy ones, on members that no cache holds */
    double memory_bytes;  /* per second, that all cores read */

    /* LAPACK's ?getc2, which has one thread. */
    double getc2_flops_cached, getc2_flops, getc2_cache_bytes;

    /* A threaded LAPACK is quicker above these orders: on fewer members than threads, and on any.
     */
    int64_t lapack_order_few, lapack_order;

    /* The way to the devices. */
    double call_seconds;
    double upload_bytes, two_way_bytes; /* per second: one way alone, and each way at once */
    double fill_bytes, fill_seconds;    /* the first bytes overlap with nothing */
    double staging_bytes; /* per second, that one core copies to or from pinned buffers */
} model = {
    .loop_slowdown = 2.5,
    .memory_bytes = 90e9,
    .getc2_flops_cached = 1.5e9,
    .getc2_flops = 0.35e9,
    .getc2_cache_bytes = 2e6,
    .lapack_order_few = 256,
    .lapack_order = 1024,
    .call_seconds = 0.1e-3,
    .upload_bytes = 44e9,
    .two_way_bytes = 24e9,
    .fill_bytes = 2e6,
    .fill_seconds = 0.5e-3,
    .staging_bytes = 8e9,
};

static double larger(double a, double b)
{
    return a > b ? a : b;
}

static double smaller(double a, double b)
{
    return a < b ? a : b;
}

bool batch_suits_lapack(const struct call *batch, int threads)
{
    const int64_t order = call_order(batch);
    return call_row(batch)->pivoting == PIVOTING_PARTIAL &&
           order > (batch->count < threads ? model.lapack_order_few : model.lapack_order);
}

static double getc2_seconds(const struct call *member)
{
    const bool is_cached = (double)member->m * (double)member->n * (double)member->type->size <=
                           model.getc2_cache_bytes;
    return call_flops(member) / (is_cached ? model.getc2_flops_cached : model.getc2_flops);
}

static double bytes_of(const struct call *batch, int64_t cols)
{
    return (double)batch->count * (double)batch->m * (double)cols * (double)batch->type->size;
}

static double loop_seconds(const struct call *batch, int threads)
{
    return larger((double)ceil_div(batch->count, threads) * member_seconds(batch) *
                      model.loop_slowdown,
                  bytes_of(batch, batch->n + batch->nrhs) / model.memory_bytes);
}

/* Uploads and downloads overlap on the link, but the same cores stage both. Only an upload from
 * pinned memory needs no copy. */
static double transfer_seconds(const struct call *batch, int threads)
{
    const double a = bytes_of(batch, batch->n), b = bytes_of(batch, batch->nrhs);
    const double results = call_only_reads_a(batch) ? b : a;
    const double staged = results + (batch->a.at.place == PLACE_PINNED ? 0 : a) +
                          (batch->b.at.place == PLACE_PINNED ? 0 : b);
    const double link = larger((a + b) / model.upload_bytes, results / model.two_way_bytes);
    return model.fill_seconds * smaller(1, (a + b) / model.fill_bytes) +
           larger(link, staged / (threads * model.staging_bytes));
}

/* The quicker of side by side, where kernels hide behind transfers, and one member at a time. */
double offload_batch_device_seconds(const struct call *batch, int threads,
                                    const struct offload_rates *rates)
{
    const double count = (double)batch->count, flops = call_flops(batch);
    const double transfers = transfer_seconds(batch, threads);
    const struct batch_speeds speeds = batch_speeds_for(batch);
    const double in_a_block = flops / speeds.block_flops;
    const double kernels = larger(count * in_a_block / MEMBERS_AT_ONCE,
                                  count * flops / rates->device_flops[batch->type->precision]);
    const double side_by_side = model.call_seconds + in_a_block + larger(transfers, kernels);
    if (!call_pivots_fully(batch))
        return smaller(side_by_side, count * offload_sweep_seconds(batch, rates));
    const double on_the_gpu =
        (double)call_order(batch) * speeds.column_seconds +
        flops / smaller(speeds.gpu_flops, rates->device_flops[batch->type->precision]);
    return smaller(side_by_side, model.call_seconds + 2 * transfers + count * on_the_gpu);
}

double offload_batch_saving(const struct call *batch, enum rival rival, int threads,
                            const struct offload_rates *rates)
{
    const double on_devices = offload_batch_device_seconds(batch, threads, rates);
    if (rival == RIVAL_LAPACK_GETC2)
        return batch->m < call_row(batch)->least_order ? 0 : getc2_seconds(batch) - on_devices;
    if (batch_suits_lapack(batch, threads))
        return (double)batch->count * offload_cpu_seconds(batch, rates) - on_devices;
    return loop_seconds(batch, threads) - on_devices;
}
