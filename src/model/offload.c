#include "model/offload.h"

#include "base/square_root.h"
#include "cpu/batch/batch_loop.h"
#include "os/thread_budget.h"
#include "os/thread_limit.h"

/* luge's threads solve for so many columns, with a matrix that no core's own cache holds. */
enum { MOST_NARROW_COLUMNS = 16, LEAST_NARROW_BYTES = 4 << 20 };

/* A threaded LAPACK is quicker above these orders: on fewer members than threads, and on any. */
enum { LAPACK_ORDER_FOR_FEW = 256, LAPACK_ORDER = 1024 };

static const double LEAST_GAIN = 0.1; /* of its own time, for a call above a measured threshold */
static const double MOST_TUNED_SLOWDOWN =
    2; /* or the LAPACK is not like the one that was measured */

struct offload_rates offload_rates_assumed(void)
{
    struct offload_rates rates = {.cores = thread_budget_of_process().threads, .gpus = 1};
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
    rates->gpus = 0;
    for (int device = 0; device < node->devices; device++)
        rates->gpus += !repeats_a_gpu(node, device);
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

static double larger(double a, double b)
{
    return a > b ? a : b;
}

static double operand_bytes(const struct operand *x)
{
    return (double)x->view.rows * (double)x->view.cols * (double)x->view.type->size /
           (x->uplo == UPLO_GENERAL ? 1 : 2);
}

/* Of a call that only substitutes with A; or else INT64_MAX. */
static int64_t right_hand_sides(const struct call *call)
{
    if (call_row(call)->estimates_condition)
        return 1;
    if (!call_row(call)->solves || !call_only_reads_a(call))
        return INT64_MAX;
    return call->side == SIDE_LEFT ? call->b.view.cols : call->b.view.rows;
}

static bool is_narrow(const struct call *call)
{
    return !call->is_batch && right_hand_sides(call) > 0 &&
           right_hand_sides(call) <= MOST_NARROW_COLUMNS &&
           operand_bytes(&call->a) >= LEAST_NARROW_BYTES && call->alpha != 0;
}

/* What would take as long at LAPACK's usual rate. Its sysv solves by blocks, unlike its sytrs. */
static double lapack_flops(const struct call *call)
{
    if (!call_is_indefinite(call))
        return call_flops(call);
    struct call slow_part = *call;
    slow_part.nrhs = call_row(call)->factors ? 0 : call->nrhs;
    return call_flops(call) + (LAPACK_INDEFINITE_SLOWDOWN - 1) * call_flops(&slow_part);
}

double offload_lapack_seconds(const struct call *call, const struct offload_rates *rates)
{
    const struct routine_row *row = call_row(call);
    const double order = (double)call_order(call);
    const int cores = threads_within(rates->cores, thread_limit().threads);
    const double peak = cores * OFFLOAD_CORE_FLOPS * (call->type->is_double ? 1 : 2);
    const double half_order = row->product ? 0
                              : call_only_reads_a(call)
                                  ? LAPACK_GETRS_HALF_ORDER / call->type->components
                                  : LAPACK_HALF_ORDER;
    const double efficiency = order / (order + half_order * cores);
    const double passes = !is_narrow(call)           ? 0
                          : row->estimates_condition ? LAPACK_CONDITION_SOLVES
                                                     : 1;
    return larger(lapack_flops(call) / (peak * efficiency),
                  passes * operand_bytes(&call->a) / LAPACK_NARROW_BYTES);
}

static double lapack_seconds(const struct call *call, const struct offload_rates *rates)
{
    return offload_lapack_seconds(call, rates) *
           (rates->lapack_slowdown > 0 ? rates->lapack_slowdown : 1);
}

static double solves_of(const struct call *call)
{
    return call_row(call)->estimates_condition ? CONDITION_SOLVES : 1;
}

double offload_threads_saving(const struct call *call, const struct settings *settings,
                              const struct offload_rates *rates)
{
    if (!call_row(call)->has_cpu_algorithm || !is_narrow(call))
        return 0;
    const int threads = offload_cpu_threads(settings, rates);
    const double reading = solves_of(call) * operand_bytes(&call->a) /
                           smaller(threads * NARROW_THREAD_BYTES, NARROW_MEMORY_BYTES);
    const double in_turn =
        solves_of(call) *
        (double)(call_order(call) * right_hand_sides(call) * call->type->components) *
        NARROW_ELEMENT_SECONDS;
    const double seconds =
        larger(reading, call_flops(call) / (threads * NARROW_THREAD_FLOPS)) + in_turn;
    return larger(0, lapack_seconds(call, rates) - seconds);
}

/* A matrix makes a trip if it is read, and one if it is written. A batch's C takes A's place. */
static double bytes_moved(const struct call *call)
{
    double bytes = 0;
    for (int name = 0; name < (call->is_batch ? OPERAND_C : MATRIX_OPERANDS); name++)
        if (call->operand[name].access)
            bytes += __builtin_popcount(call->operand[name].access) *
                     operand_bytes(&call->operand[name]);
    return bytes;
}

/* What one matrix would take in a running engine. */
static double sweep_seconds(const struct call *call, int threads, const struct offload_rates *rates)
{
    const struct routine_row *row = call_row(call);
    const bool substitutes = row->checks_diagonal || right_hand_sides(call) < INT64_MAX;
    const double panel = call_is_indefinite(call) ? OFFLOAD_LASYF_SECONDS : OFFLOAD_PANEL_SECONDS;
    const double per_column = row->factors * panel +
                              (row->solves || row->inverts || substitutes) * OFFLOAD_SWEEP_SECONDS +
                              substitutes * OFFLOAD_SOLVE_SECONDS;
    const double link =
        smaller(threads * OFFLOAD_THREAD_BYTES,
                rates->tuned.link_bytes > 0 ? rates->tuned.link_bytes : OFFLOAD_LINK_BYTES);
    return (row->product ? OFFLOAD_PRODUCT_SECONDS : OFFLOAD_CALL_SECONDS) +
           bytes_moved(call) / link + solves_of(call) * per_column * (double)call_order(call) +
           call_flops(call) / rates->device_flops[call->type->precision] *
               (call_is_indefinite(call) ? rates->gpus : 1); /* it uses only one of them */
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
        return smaller(pipelined, count * sweep_seconds(batch, threads, rates));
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
    const int threads = offload_cpu_threads(settings, rates);
    return (call_runs_as_batch(call) ? batch_device_seconds : sweep_seconds)(call, threads, rates);
}

double offload_forecast_seconds(const struct call *call, const struct settings *settings)
{
    struct offload_rates rates = {MEASURED_THREADS, 1, .tuned.link_bytes = MEASURED_LINK_BYTES};
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        rates.device_flops[precision] = MEASURED_GPU_FLOPS;
    return offload_device_seconds(call, settings, &rates);
}

/* LU's measured threshold overrules the model: from that order on a call gains, and with less work
 * than a square call of that order it does not. */
static double held_to_threshold(double saving, double on_devices, const struct call *call,
                                const struct offload_rates *rates)
{
    const bool inverts = call_row(call)->inverts;
    const int *from = inverts ? rates->tuned.invert_from : rates->tuned.factor_from;
    const int64_t threshold = from[call->type->precision];
    if (threshold == 0 || !(inverts || call_row(call)->factors) || call_row(call)->structure ||
        rates->lapack_slowdown > MOST_TUNED_SLOWDOWN)
        return saving;
    if (call_order(call) >= threshold) {
        const double least = LEAST_GAIN * on_devices;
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
    if (call_row(call)->stays_with_its_arrays ||
        (call_row(call)->solves && right_hand_sides(call) <= 1))
        return 0;
    if (call_runs_as_batch(call))
        return batch_saving(call, baseline, offload_cpu_threads(settings, rates), rates);
    if (call_order(call) < call_row(call)->least_order)
        return 0;
    const double on_devices = offload_device_seconds(call, settings, rates);
    const double on_cpu =
        lapack_seconds(call, rates) - offload_threads_saving(call, settings, rates);
    return held_to_threshold(on_cpu - on_devices, on_devices, call, rates);
}

static double scalapack_seconds(const struct call *call, int ranks,
                                const struct offload_rates *rates)
{
    const double cores = (double)ranks * threads_within(rates->cores, thread_limit().threads);
    const double order = (double)call_order(call);
    const double flops = cores * OFFLOAD_CORE_FLOPS * (call->type->is_double ? 1 : 2) * order /
                         (order + SCALAPACK_HALF_ORDER * square_root(cores));
    return call_flops(call) / flops;
}

double offload_gather_saving(const struct call *call, int ranks, bool is_one_node,
                             const struct settings *settings, const struct offload_rates *rates)
{
    return scalapack_seconds(call, ranks, rates) - offload_device_seconds(call, settings, rates) -
           bytes_moved(call) / (is_one_node ? GATHER_SHARED_BYTES : GATHER_MESSAGE_BYTES);
}

double offload_cusolvermp_saving(const struct call *call, int ranks,
                                 const struct offload_rates *rates)
{
    const double flops =
        CUSOLVERMP_EFFICIENCY * rates->device_flops[call->type->precision] / rates->gpus;
    return scalapack_seconds(call, ranks, rates) - CUSOLVERMP_START_SECONDS -
           (call_flops(call) / flops + bytes_moved(call) / CUSOLVERMP_RANK_BYTES) / ranks;
}

bool offload_is_worthwhile(const struct call *call, enum baseline baseline,
                           const struct settings *settings, const struct offload_rates *rates,
                           double startup)
{
    if (offload_is_preset(settings))
        return settings->devices.kind != DEVICES_NONE && offload_size(call) >= settings->min_size;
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
