#include "energy/throttle.h"

#include <math.h>
#include <unistd.h>

enum { FREQUENCY_LEVELS = 20 };

static struct cpufreq *claim_own_cores(const struct topology *topology)
{
    static bool has_explained;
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
    return cpufreq;
}

struct throttle throttle_open(enum green green, struct engine_pool *pool,
                              const struct topology *topology)
{
    struct cpufreq *cpufreq = green == GREEN_FREQUENCY ? claim_own_cores(topology) : NULL;
    if (!cpufreq)
        return (struct throttle){pool, NULL, 1, pool_team_limit(pool)};
    const int lowest = (int)ceil(FREQUENCY_LEVELS * cpufreq_least_share(cpufreq));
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
    if (!throttle->cpufreq || cpufreq_release(throttle->cpufreq))
        return;
    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    text_append(&line, "luge: LUGE_GREEN=frequency: cannot restore scaling_max_freq under %s",
                CPUFREQ_ROOT);
    text_write_line(&line, STDERR_FILENO);
}
