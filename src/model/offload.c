#include "model/offload.h"

#include "model/offload_batch.h"
#include "os/thread_budget.h"
#include "os/thread_limit.h"

/* Every figure that the estimates rest on. The CPU's are those of a good one, about twice as fast
 * as the machine they were measured on, so that offloading seldom makes a program slower. */
static const struct {
    double core_flops;          /* one core's GEMM rate in double precision */
    double half_order_per_core; /* LAPACK reaches half its rate at this order times the cores */
    double half_order_solving;  /* likewise for getrs, which has no panel to wait for */
    double call_seconds;        /* of every offloaded call */
    double link_bytes;          /* per second, between the caller's memory and the devices */
    double panel_seconds;       /* per column factored */
    double sweep_seconds;       /* per column of the factors, in a solve or an inversion */
    double solve_seconds;       /* more in getrs, whose sweeps have nothing to hide under */
    double gpu_flops;           /* a GPU not yet seen, in every precision */
    double least_gain;          /* of its own time, for a call above a measured threshold */
} model = {
    .core_flops = 40e9,
    .half_order_per_core = 128,
    .half_order_solving = 24,
    .call_seconds = 0.5e-3,
    .link_bytes = 25e9,
    .panel_seconds = 2.5e-6,
    .sweep_seconds = 1e-6,
    .solve_seconds = 2e-6,
    .gpu_flops = 20e12,
    .least_gain = 0.1,
};
const double offload_startup_seconds = 1;

struct offload_rates offload_rates_assumed(void)
{
    struct offload_rates rates = {.cores = thread_budget_of_process().threads};
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        rates.device_flops[precision] = model.gpu_flops;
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

double offload_cpu_seconds(const struct call *call, const struct offload_rates *rates)
{
    const double order = (double)call_order(call);
    const int cores = threads_within(rates->cores, thread_limit().threads);
    const double peak = cores * model.core_flops * (call->type->is_double ? 1 : 2);
    const double half_order = call_only_reads_a(call)
                                  ? model.half_order_solving / call->type->components
                                  : model.half_order_per_core;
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

double offload_sweep_seconds(const struct call *call, const struct offload_rates *rates)
{
    const struct routine_row *row = call_row(call);
    const double per_column = row->factors * model.panel_seconds +
                              (row->solves || row->inverts) * model.sweep_seconds +
                              call_only_reads_a(call) * model.solve_seconds;
    const double link = rates->tuned.link_bytes > 0 ? rates->tuned.link_bytes : model.link_bytes;
    return model.call_seconds + bytes_moved(call) / link + per_column * (double)call_order(call) +
           call_flops(call) / rates->device_flops[call->type->precision];
}

double offload_device_seconds(const struct call *call, const struct settings *settings,
                              const struct offload_rates *rates)
{
    return call_runs_as_batch(call)
               ? offload_batch_device_seconds(call, offload_cpu_threads(settings, rates), rates)
               : offload_sweep_seconds(call, rates);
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
        const double least = model.least_gain * offload_sweep_seconds(call, rates);
        return saving > least ? saving : least;
    }
    const struct call measured =
        call_shaped(inverts ? ROUTINE_GETRI : ROUTINE_GETRF, call->type, threshold, threshold, 0);
    return call_flops(call) > call_flops(&measured) ? saving : 0;
}

double offload_saving(const struct call *call, enum rival rival, const struct settings *settings,
                      const struct offload_rates *rates)
{
    /* The CPU reads A once, which is no slower than sending it anywhere. */
    if (call_only_reads_a(call) && call->nrhs <= 1)
        return 0;
    if (call_runs_as_batch(call))
        return offload_batch_saving(call, rival, offload_cpu_threads(settings, rates), rates);
    if (call_order(call) < call_row(call)->least_order)
        return 0;
    return held_to_threshold(offload_cpu_seconds(call, rates) - offload_sweep_seconds(call, rates),
                             call, rates);
}

bool offload_is_worthwhile(const struct call *call, enum rival rival,
                           const struct settings *settings, const struct offload_rates *rates,
                           double startup)
{
    if (offload_is_preset(settings))
        return settings->devices.kind != DEVICES_NONE &&
               max64(call->m, call->n) >= settings->min_size;
    if (call_row(call)->runs_on_cpu)
        return call_order(call) >= call_row(call)->least_order;
    return offload_saving(call, rival, settings, rates) > startup;
}

/* Doubling comes first: with few right-hand sides, a solve can stop paying as it grows. */
bool order_search_next(struct order_search *search)
{
    *(search->is_accepted ? &search->accepted : &search->refused) = search->order;
    const int64_t refused = search->refused, accepted = search->accepted;
    search->order = accepted == 0 ? 2 * refused + 1 : (refused + accepted) / 2;
    return accepted == 0 ? refused < INT32_MAX : accepted - refused > 1;
}

int64_t offload_threshold(enum routine routine, const struct scalar *type, int64_t nrhs,
                          const struct settings *settings, const struct offload_rates *rates,
                          double startup)
{
    struct order_search search = {0};
    while (order_search_next(&search)) {
        const struct call call = call_shaped(routine, type, search.order, search.order,
                                             nrhs == OFFLOAD_SQUARE_RHS ? search.order : nrhs);
        search.is_accepted =
            offload_is_worthwhile(&call, RIVAL_LAPACK_GETC2, settings, rates, startup);
    }
    return search.accepted;
}
