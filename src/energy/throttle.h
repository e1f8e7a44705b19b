/* The two ways to slow the CPU's panels, behind one scale of levels, and what chooses the level. */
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

/* A feedback controller that slows the CPU's side of a sweep until it finishes with the GPUs'. The
 * CPU's speed is taken to be in proportion to the level: threads, or parts of the frequency. */
struct governor {
    int level, lowest, highest;
};

/* In seconds, from the start of a step. */
struct step_times {
    double gpu, cpu; /* until each side had finished */
    double busy;     /* the part of `cpu` that depends on the level; the rest is trips to the GPU */
};

/* Sets the level for the next step, from one that ran at the present level. */
void governor_observe(struct governor *, struct step_times);
#endif
