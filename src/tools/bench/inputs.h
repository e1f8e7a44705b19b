/* The distinct members that a batch repeats: its member k is member k mod count of these. */
#ifndef LUGE_TOOLS_BENCH_INPUTS_H
#define LUGE_TOOLS_BENCH_INPUTS_H
#include "tools/measure/problem.h"

enum family { FAMILY_RANDOM, FAMILY_SWEEP_KILLER };

/* As --family spells them, and then null. */
extern const char *const family_names[];

struct inputs {
    struct problem given;    /* as the routine takes them */
    struct problem original; /* the same, but A is never factored */
};

/* Without memory. */
struct problem inputs_shape(const struct problem *batch);

struct inputs inputs_create(const struct problem *batch, enum family);
void inputs_free(const struct inputs *);
#endif
