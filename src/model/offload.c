#include "model/offload.h"

#include "os/thread_budget.h"
#include "os/thread_limit.h"
#include "routine/arguments.h"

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

double offload_cpu_seconds(const struct call *call, const struct offload_rates *rates)
{
    const double order = (double)min64(call->a.rows, call->a.cols);
    const int cores = threads_within(rates->cores, thread_limit().threads);
    const double peak = cores * model.core_flops * (call->a.type->is_double ? 1 : 2);
    const double half_order = call->routine == ROUTINE_GETRS
                                  ? model.half_order_solving / call->a.type->components
                                  : model.half_order_per_core;
    const double efficiency = order / (order + half_order * cores);
    return call_flops(call) / (peak * efficiency);
}

double offload_device_seconds(const struct call *call, const struct offload_rates *rates)
{
    const double a_elements = (double)call->a.rows * (double)call->a.cols;
    const double b_elements = (double)call->b.rows * (double)call->b.cols;
    const double a_trips = call->routine == ROUTINE_GETRS ? 1 : 2;
    const double bytes = (a_trips * a_elements + 2 * b_elements) * (double)call->a.type->size;

    const bool factors = !routine_reads_pivots(call->routine);
    const bool sweeps = call->routine != ROUTINE_GETRF;
    const double per_column = factors * model.panel_seconds + sweeps * model.sweep_seconds +
                              (call->routine == ROUTINE_GETRS) * model.solve_seconds;

    const double link = rates->tuned.link_bytes > 0 ? rates->tuned.link_bytes : model.link_bytes;
    return model.call_seconds + bytes / link +
           per_column * (double)min64(call->a.rows, call->a.cols) +
           call_flops(call) / rates->device_flops[call->a.type->precision];
}

static struct call square_call(enum routine routine, const struct scalar *type, int64_t order,
                               int64_t nrhs)
{
    struct call call = {.routine = routine, .a = view_of(type, NULL, order, order, order)};
    if (routine_solves(routine))
        call.b = view_of(type, NULL, order, nrhs == OFFLOAD_SQUARE_RHS ? order : nrhs, order);
    return call;
}

/* A measured threshold overrules the model: from that order on a call gains, and with less work
 * than a square call of that order it does not. */
static double held_to_threshold(double saving, const struct call *call,
                                const struct offload_rates *rates)
{
    const bool inverts = call->routine == ROUTINE_GETRI || call->routine == ROUTINE_GEINV;
    const int *from = inverts ? rates->tuned.invert_from : rates->tuned.factor_from;
    const int64_t threshold = from[call->a.type->precision];
    if (threshold == 0 || call->routine == ROUTINE_GETRS)
        return saving;
    if (min64(call->a.rows, call->a.cols) >= threshold) {
        const double least = model.least_gain * offload_device_seconds(call, rates);
        return saving > least ? saving : least;
    }
    const struct call measured =
        square_call(inverts ? ROUTINE_GETRI : ROUTINE_GETRF, call->a.type, threshold, 0);
    return call_flops(call) > call_flops(&measured) ? saving : 0;
}

double offload_saving(const struct call *call, const struct offload_rates *rates)
{
    if (min64(call->a.rows, call->a.cols) < OFFLOAD_LEAST_ORDER)
        return 0;
    /* The CPU reads the factors once, which is no slower than sending them anywhere. */
    if (call->routine == ROUTINE_GETRS && call->b.cols <= 1)
        return 0;
    return held_to_threshold(offload_cpu_seconds(call, rates) - offload_device_seconds(call, rates),
                             call, rates);
}

bool offload_is_worthwhile(const struct call *call, const struct settings *settings,
                           const struct offload_rates *rates, double startup)
{
    if (offload_is_preset(settings))
        return offload_is_demanded(settings, call->a.rows, call->a.cols);
    return offload_saving(call, rates) > startup;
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
        const struct call call = square_call(routine, type, search.order, nrhs);
        search.is_accepted = offload_is_worthwhile(&call, settings, rates, startup);
    }
    return search.accepted;
}
