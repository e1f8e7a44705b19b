/* Whether a call is worth a trip to the devices. Only offload_rates_assumed looks at the system. */
#ifndef LUGE_MODEL_OFFLOAD_H
#define LUGE_MODEL_OFFLOAD_H
#include "model/node_report.h"
#include "model/rates.h"

/* What the estimates know of the hardware. */
struct offload_rates {
    int cores, gpus;
    double device_flops[PRECISION_COUNT]; /* per second, all GPUs together */
    struct offload_tuning tuned;
    double lapack_slowdown; /* of the call in hand, against offload_lapack_seconds; 0 if unknown */
};

/* The cores that the process may use, and one capable GPU: the guess until the engine is up. */
struct offload_rates offload_rates_assumed(void);

/* Replaces the guess with the devices of a successful report. */
void offload_rates_learn(struct offload_rates *, const struct node_report *);

/* What would run a batch on the CPU. */
enum baseline { BASELINE_LOOP, BASELINE_LAPACK_GETC2 };

/* The threads that luge's own CPU code has. */
int offload_cpu_threads(const struct settings *, const struct offload_rates *);

/* What one matrix of a valid call would take on a good threaded LAPACK or BLAS. */
double offload_lapack_seconds(const struct call *, const struct offload_rates *);

/* What all of a valid call would take in a running engine. */
double offload_device_seconds(const struct call *, const struct settings *,
                              const struct offload_rates *);

/* The same on the node that rates.h was measured on, for a process that has no GPU. */
double offload_forecast_seconds(const struct call *, const struct settings *);

/* Whether a batch's members are so large and few that a threaded LAPACK, taking each in turn, is
 * quicker than a thread for each. */
bool batch_suits_lapack(const struct call *, int threads);

/* What LUGE_MIN_SIZE is compared with. A thin product is bound by its transfers, however long. */
static inline int64_t offload_size(const struct call *call)
{
    const int64_t shorter = min64(call->m, call->n);
    if (call_row(call)->product)
        return min64(shorter, max64(1, call->k));
    return call_row(call)->is_blas ? shorter : max64(call->m, call->n);
}

/* Whether the settings leave the cost model no say. */
static inline bool offload_is_preset(const struct settings *settings)
{
    return settings->devices.kind == DEVICES_NONE || settings->min_size > 0;
}

/* Seconds that a running engine would save on a valid call, against the quicker of LAPACK and
 * luge's threads. Not positive if it would save none. */
double offload_saving(const struct call *, enum baseline, const struct settings *,
                      const struct offload_rates *);

/* The same against ScaLAPACK on so many ranks like this one, if they gather the call here. */
double offload_gather_saving(const struct call *, int ranks, bool is_one_node,
                             const struct settings *, const struct offload_rates *);

/* Or if each gives its part to cuSOLVERMp, on a GPU of its own. */
double offload_cusolvermp_saving(const struct call *, int ranks, const struct offload_rates *);

/* What luge's threads would save against LAPACK, or 0. */
double offload_threads_saving(const struct call *, const struct settings *,
                              const struct offload_rates *);

/* Whether the devices beat both LAPACK and luge's threads. `startup` is the seconds of start-up
 * that this call has to earn: none once the engine runs. */
bool offload_is_worthwhile(const struct call *, enum baseline, const struct settings *,
                           const struct offload_rates *, double startup);

/* The least order at which a square call is worthwhile, or 0 if there is none. A solve has
 * `nrhs` right-hand sides, or as many as the order if it is OFFLOAD_SQUARE_RHS. */
enum { OFFLOAD_SQUARE_RHS = -1 };
int64_t offload_threshold(enum routine, const struct scalar *, int64_t nrhs,
                          const struct settings *, const struct offload_rates *, double startup);

/* A shortcut for tiny calls, in integers alone. The decision would be no for a matrix whose shorter
 * and longer side are below these. */
struct tiny_limits {
    int64_t shorter, longer;
};

static inline struct tiny_limits offload_tiny_limits(enum routine routine,
                                                     const struct settings *settings)
{
    return (struct tiny_limits){routine_rows[routine].least_order,
                                settings->min_size > 0 ? settings->min_size : INT64_MAX};
}

static inline bool is_tiny(struct tiny_limits limits, int64_t m, int64_t n)
{
    return min64(m, n) < limits.shorter && max64(m, n) < limits.longer;
}

/* A BLAS routine's call is tiny by its number of terms, whatever its shape. */
static inline bool product_is_tiny(struct tiny_limits limits, int64_t m, int64_t n, int64_t k)
{
    return (uint64_t)(m | n | k) < 1 << 21 && m * n * k < 1 << 22 && limits.shorter > 0 &&
           (limits.longer == INT64_MAX || min64(min64(m, n), max64(1, k)) < limits.longer);
}

/* So is a solve whose A is in the cache, and has few terms. `nrhs` is 0 for any other call. */
static inline bool solve_is_tiny(struct tiny_limits limits, int64_t n, int64_t nrhs)
{
    return nrhs > 0 && limits.shorter > 0 && n < limits.longer &&
           (double)n * (double)n * (double)nrhs < 0x1p19;
}

static inline bool call_is_tiny(const struct call *call, const struct settings *settings)
{
    const struct routine_row *row = call_row(call);
    const struct tiny_limits limits = offload_tiny_limits(call->routine, settings);
    return row->is_blas
               ? product_is_tiny(limits, call->m, call->n,
                                 row->product ? call->k : call_order(call))
               : is_tiny(limits, call->m, call->n) ||
                     solve_is_tiny(limits, call->n, call_only_reads_a(call) ? call->nrhs : 0);
}
#endif
