/* Whether a call is worth a trip to the devices. Only offload_rates_assumed looks at the system. */
#ifndef LUGE_MODEL_OFFLOAD_H
#define LUGE_MODEL_OFFLOAD_H
#include "model/node_report.h"
#include "model/rates.h"

/* What the estimates know of the hardware. */
struct offload_rates {
    int cores;
    double device_flops[PRECISION_COUNT]; /* per second, all GPUs together */
    struct offload_tuning tuned;
};

/* The cores that the process may use, and one capable GPU: the guess until the engine is up. */
struct offload_rates offload_rates_assumed(void);

/* Replaces the guess with the devices of a successful report. */
void offload_rates_learn(struct offload_rates *, const struct node_report *);

/* What would run a batch on the CPU. */
enum baseline { BASELINE_LOOP, BASELINE_LAPACK_GETC2 };

/* The threads that luge's own CPU code has. */
int offload_cpu_threads(const struct settings *, const struct offload_rates *);

/* What all of a valid call would take in a running engine. */
double offload_device_seconds(const struct call *, const struct settings *,
                              const struct offload_rates *);

/* Whether a batch's members are so large and few that a threaded LAPACK, taking each in turn, is
 * quicker than a thread for each. */
bool batch_suits_lapack(const struct call *, int threads);

/* Whether the settings leave the cost model no say. */
static inline bool offload_is_preset(const struct settings *settings)
{
    return settings->devices.kind == DEVICES_NONE || settings->min_size > 0;
}

/* Seconds that a running engine would save on a valid call. Not positive if it would save none. */
double offload_saving(const struct call *, enum baseline, const struct settings *,
                      const struct offload_rates *);

/* The decision. `startup` is the seconds of start-up that this call has to earn: none once the
 * engine runs. */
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
#endif
