#include "energy/throttle.h"

#include <math.h>
#include <stdatomic.h>
#include <unistd.h>

enum { FREQUENCY_LEVELS = 20 };

/* The clocks are the process's, so one call at a time sets them, and the others park threads. */
static atomic_bool is_claimed;

static struct cpufreq *claim_own_cores(const struct topology *topology)
{
    static bool has_explained;
    if (atomic_exchange(&is_claimed, true))
        return NULL;
    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    text_append(&line, "luge: LUGE_GREEN=frequency: ");
    struct cores cores;
    struct cpufreq *cpufreq = NULL;
    if (topology_cpus(topology, &cores))
        cpufreq = cpufreq_claim(CPUFREQ_ROOT, &cores, &line);
    else
        text_append(&line, "hwloc describes another machine");
    if (!cpufreq && !has_explained) {
        has_explained = true;
        text_append(&line, "; using threads");
        text_write_line(&line, STDERR_FILENO);
    }
    is_claimed = cpufreq != NULL;
    return cpufreq;
}

struct throttle throttle_open(enum green green, struct engine_pool *pool,
                              const struct topology *topology)
{
    struct cpufreq *cpufreq = green == GREEN_FREQUENCY ? claim_own_cores(topology) : NULL;
    if (!cpufreq)
        return (struct throttle){pool, NULL, 1, pool_team_limit(pool)};
    const int lowest = (int)ceil(FREQUENCY_LEVELS * cpufreq_least_fraction(cpufreq));
    return (struct throttle){pool, cpufreq, lowest, FREQUENCY_LEVELS};
}

/* A limit that cannot be set is tried again at the next step. */
void throttle_set(const struct throttle *throttle, int level)
{
    if (throttle->cpufreq)
        cpufreq_limit(throttle->cpufreq, (double)level / throttle->highest);
    else
        pool_park_from(throttle->pool, level);
}

void throttle_close(const struct throttle *throttle)
{
    pool_park_from(throttle->pool, pool_team_limit(throttle->pool));
    if (!throttle->cpufreq)
        return;
    const bool is_restored = cpufreq_release(throttle->cpufreq);
    is_claimed = false;
    if (is_restored)
        return;
    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    text_append(&line, "luge: LUGE_GREEN=frequency: cannot restore scaling_max_freq under %s",
                CPUFREQ_ROOT);
    text_write_line(&line, STDERR_FILENO);
}

/* The fraction of the error that one step corrects. Below 1 it does not overshoot, even if the
 * CPU's time answers to the level somewhat more than in proportion. */
static const double GAIN = 0.7;

/* Of the GPU's time. Steps vary, and a late CPU costs time whereas an early one costs little. */
static const double MARGIN = 0.1;

/* A step says little about levels far below its own, where the work may outgrow the caches. */
static const double STEEPEST_FALL = 4;

/* Rounding up keeps it from hunting between two levels: it goes down only if the step fits the
 * error with room to spare, and so has no cause to come back. */
void governor_observe(struct governor *governor, struct step_times times)
{
    const double error = (1 - MARGIN) * times.gpu - times.cpu;
    const double allowed = times.busy + GAIN * error;
    const double wanted = allowed > 0 ? ceil(governor->level * (times.busy / allowed)) : INFINITY;
    const double least = fmax(governor->lowest, ceil(governor->level / STEEPEST_FALL));
    governor->level = (int)fmax(least, fmin(governor->highest, wanted));
}
