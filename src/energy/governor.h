/* A feedback controller that slows the CPU's side of a sweep until it finishes with the GPUs'. */
#ifndef LUGE_ENERGY_GOVERNOR_H
#define LUGE_ENERGY_GOVERNOR_H

/* The CPU's speed is taken to be in proportion to the level: threads, or parts of the frequency. */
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
