#include "model/offload.h"

#include "cpu/batch/batch_loop.h"
#include "os/thread_budget.h"
#include "os/thread_limit.h"

/* A threaded LAPACK is quicker above these orders: on fewer members than threads, and on any. */
enum { LAPACK_ORDER_FOR_FEW = 256, LAPACK_ORDER = 1024 };

static const double LEAST_GAIN = 0.1; /* of its own time, for a call above a measured threshold */

struct offload_rates offload_rates_assumed(void)
{
    struct offload_rates rates = {.cores = thread_budget_of_process().threads};
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        rates.device_flops[precision] = OFFLOAD_GPU_FLOPS;
    return rates;
}

static bool repeats_a_gpu(const struct node_report *node, int device)
{
    for (int earlier = 0; earlier < device; earlier++)
        if (node->device[earlier].ordinal == node->device[device].ordinal)
            return true;
    return false;
}

void offload_rates_learn(struct offload_rates *rates, const struct node_report *node)
{
    rates->tuned = node->offload;
    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        rates->device_flops[precision] = 0;
        for (int device = 0; device < node->devices; device++)
            if (!repeats_a_gpu(node, device))
                rates->device_flops[precision] += node->device[device].flops[precision];
    }
}

int offload_cpu_threads(const struct settings *settings, const struct offload_rates *rates)
{
    return settings->threads > 0 ? (int)settings->threads
                                 : threads_within(rates->cores, thread_limit().threads);
}

/* What one matrix of a valid call would take on a threaded LAPACK. */
static double lapack_seconds(const struct call *call, const struct offload_rates *rates)
{
    const double order = (double)call_order(call);
    const int cores = threads_within(rates->cores, thread_limit().threads);
    const double peak = cores * OFFLOAD_CORE_FLOPS * (call->type->is_double ? 1 : 2);
    const double half_order = call_only_reads_a(call)
                                  ? LAPACK_GETRS_HALF_ORDER / call->type->components
                                  : LAPACK_HALF_ORDER;
    const double efficiency = order / (order + half_order * cores);
    return call_flops(call) / (peak * efficiency);
}

/* A matrix makes a trip if it is read, and one if it is written. */
static double bytes_moved(const struct call *call)
{
    double elements = 0;
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct operand *x = &call->operand[name];
        if (!operand_is_integer(name) && name != OPERAND_C)
            elements += __builtin_popcount(x->access) * (double)x->view.rows * (double)x->view.cols;
    }
    return elements * (double)call->type->size;
}

/* What one matrix would take in a running engine. */
static double sweep_seconds(const struct call *call, const struct offload_rates *rates)
{
    const struct routine_row *row = call_row(call);
    const double per_column = row->factors * OFFLOAD_PANEL_SECONDS +
                              (row->solves || row->inverts) * OFFLOAD_SWEEP_SECONDS +
                              call_only_reads_a(call) * OFFLOAD_SOLVE_SECONDS;
    const double link = rates->tuned.link_bytes > 0 ? rates->tuned.link_bytes : OFFLOAD_LINK_BYTES;
    return OFFLOAD_CALL_SECONDS + bytes_moved(call) / link + per_column * (double)call_order(call) +
           call_flops(call) / rates->device_flops[call->type->precision];
}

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
           order > (batch->count < threads ? LAPACK_ORDER_FOR_FEW : LAPACK_ORDER);
}

static double getc2_seconds(const struct call *member)
{
    const bool is_cached =
        (double)member->m * (double)member->n * (double)member->type->size <= GETC2_CACHE_BYTES;
    return call_flops(member) / (is_cached ? GETC2_CACHED_FLOPS : GETC2_FLOPS);
}

static double bytes_of(const struct call *batch, int64_t cols)
{
    return (double)batch->count * (double)batch->m * (double)cols * (double)batch->type->size;
}

static double loop_seconds(const struct call *batch, int threads)
{
    return larger((double)ceil_div(batch->count, threads) * member_seconds(batch) *
                      BATCH_LOOP_SLOWDOWN,
                  bytes_of(batch, batch->n + batch->nrhs) / MEASURED_MEMORY_BYTES);
}

/* Uploads and downloads overlap on the link, but the same cores stage both. Only an upload from
 * pinned memory needs no copy. */
static double transfer_seconds(const struct call *batch, int threads)
{
    const double a = bytes_of(batch, batch->n), b = bytes_of(batch, batch->nrhs);
    const double results = call_only_reads_a(batch) ? b : a;
    const double staged = results + (batch->a.at.place == PLACE_PINNED ? 0 : a) +
                          (batch->b.at.place == PLACE_PINNED ? 0 : b);
    const double link = larger((a + b) / BATCH_UPLOAD_BYTES, results / BATCH_TWO_WAY_BYTES);
    return BATCH_FILL_SECONDS * smaller(1, (a + b) / BATCH_FILL_BYTES) +
           larger(link, staged / (threads * BATCH_PACKING_BYTES));
}

/* The quicker of the pipeline, where kernels hide behind transfers, and one member at a time. */
static double batch_device_seconds(const struct call *batch, int threads,
                                   const struct offload_rates *rates)
{
    const double count = (double)batch->count, flops = call_flops(batch);
    const double transfers = transfer_seconds(batch, threads);
    const struct batch_speeds speeds = batch_speeds_for(batch);
    const double in_a_block = flops / speeds.block_flops;
    const double kernels = larger(count * in_a_block / MEASURED_MULTIPROCESSORS,
                                  count * flops / rates->device_flops[batch->type->precision]);
    const double pipelined = BATCH_CALL_SECONDS + in_a_block + larger(transfers, kernels);
    if (!call_pivots_fully(batch))
        return smaller(pipelined, count * sweep_seconds(batch, rates));
    const double on_the_gpu =
        (double)call_order(batch) * speeds.column_seconds +
        flops / smaller(speeds.gpu_flops, rates->device_flops[batch->type->precision]);
    return smaller(pipelined, BATCH_CALL_SECONDS + 2 * transfers + count * on_the_gpu);
}

static double batch_saving(const struct call *batch, enum baseline baseline, int threads,
                           const struct offload_rates *rates)
{
    const double on_devices = batch_device_seconds(batch, threads, rates);
    if (baseline == BASELINE_LAPACK_GETC2)
        return batch->m < call_row(batch)->least_order ? 0 : getc2_seconds(batch) - on_devices;
    if (batch_suits_lapack(batch, threads))
        return (double)batch->count * lapack_seconds(batch, rates) - on_devices;
    return loop_seconds(batch, threads) - on_devices;
}

double offload_device_seconds(const struct call *call, const struct settings *settings,
                              const struct offload_rates *rates)
{
    return call_runs_as_batch(call)
               ? batch_device_seconds(call, offload_cpu_threads(settings, rates), rates)
               : sweep_seconds(call, rates);
}

/* A measured threshold overrules the model: from that order on a call gains, and with less work
 * than a square call of that order it does not. */
static double held_to_threshold(double saving, const struct call *call,
                                const struct offload_rates *rates)
{
    const bool inverts = call_row(call)->inverts;
    const int *from = inverts ? rates->tuned.invert_from : rates->tuned.factor_from;
    const int64_t threshold = from[call->type->precision];
    if (threshold == 0 || call_only_reads_a(call))
        return saving;
    if (call_order(call) >= threshold) {
        const double least = LEAST_GAIN * sweep_seconds(call, rates);
        return saving > least ? saving : least;
    }
    const struct call measured =
        call_shaped(inverts ? ROUTINE_GETRI : ROUTINE_GETRF, call->type, threshold, threshold, 0);
    return call_flops(call) > call_flops(&measured) ? saving : 0;
}

double offload_saving(const struct call *call, enum baseline baseline,
                      const struct settings *settings, const struct offload_rates *rates)
{
    /* The CPU reads A once, which is no slower than sending it anywhere. */
    if (call_only_reads_a(call) && call->nrhs <= 1)
        return 0;
    if (call_runs_as_batch(call))
        return batch_saving(call, baseline, offload_cpu_threads(settings, rates), rates);
    if (call_order(call) < call_row(call)->least_order)
        return 0;
    return held_to_threshold(lapack_seconds(call, rates) - sweep_seconds(call, rates), call, rates);
}

bool offload_is_worthwhile(const struct call *call, enum baseline baseline,
                           const struct settings *settings, const struct offload_rates *rates,
                           double startup)
{
    if (offload_is_preset(settings))
        return settings->devices.kind != DEVICES_NONE &&
               max64(call->m, call->n) >= settings->min_size;
    if (call_row(call)->runs_on_cpu)
        return call_order(call) >= call_row(call)->least_order;
    return offload_saving(call, baseline, settings, rates) > startup;
}

/* Doubling comes first: with few right-hand sides, a solve can stop paying as it grows. */
int64_t offload_threshold(enum routine routine, const struct scalar *type, int64_t nrhs,
                          const struct settings *settings, const struct offload_rates *rates,
                          double startup)
{
    int64_t refused = 0, accepted = 0;
    while (accepted == 0 ? refused < INT32_MAX : accepted - refused > 1) {
        const int64_t order = accepted == 0 ? 2 * refused + 1 : (refused + accepted) / 2;
        const struct call call =
            call_shaped(routine, type, order, order, nrhs == OFFLOAD_SQUARE_RHS ? order : nrhs);
        const bool gains =
            offload_is_worthwhile(&call, BASELINE_LAPACK_GETC2, settings, rates, startup);
        *(gains ? &accepted : &refused) = order;
    }
    return accepted;
}
