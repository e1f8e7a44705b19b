/* The two ways to slow the CPU's panels, behind one scale of levels. */
#ifndef LUGE_ENERGY_THROTTLE_H
#define LUGE_ENERGY_THROTTLE_H
#include "energy/cpufreq.h"
#include "node/engine_pool.h"
#include "settings/settings.h"

struct throttle {
    struct engine_pool *pool;
    struct cpufreq *cpufreq; /* null if it parks threads instead */
    int lowest, highest;     /* speed is in proportion to the level */
};

/* Where the frequency cannot be set, it says why on stderr, once per process. */
struct throttle throttle_open(enum green, struct engine_pool *, const struct topology *);

void throttle_set(const struct throttle *, int level);

/* Back to full speed. */
void throttle_close(const struct throttle *);
#endif
