/* One call with its inputs kept aside, so that it can be run again and again, and judged. */
#ifndef LUGE_TESTING_UNIT_ENGINE_PROBLEM_H
#define LUGE_TESTING_UNIT_ENGINE_PROBLEM_H
#include "engine/run.h"
#include "testing/support/families.h"
#include "testing/unit/engine/rig.h"

struct recipe {
    enum routine routine;
    enum precision precision;
    int64_t rows, cols, sides;
    enum trans trans;
    enum family family;
    bool b_is_identity;
    int64_t zero_column; /* counting from 1; 0 for none */
    uint64_t seed;
    /* All three are in malloc memory, which only host devices can take for another kind. */
    enum memory_kind a_at, b_at, pivots_at;
};

/* All that a call may write to, with padding between the columns. */
struct arrays {
    struct view a, b;
    int32_t *pivots;
};

struct problem {
    struct recipe recipe;
    struct view matrix; /* before any factoring */
    struct arrays input, work, kept;
    struct call call; /* on `work` */
    struct outcome outcome;
};

void problem_open(struct problem *, struct recipe);
void problem_close(struct problem *);

/* Restores the input to `work`. */
void problem_reset(struct problem *);

/* Resets it, and runs it with the rig's settings. If an array is on a device, all of the rig's
 * devices become logical ones of that GPU. */
void problem_run(struct problem *, struct rig *);

/* The status, INFO, test ratios, padding and read-only arrays. */
bool problem_is_solved(const struct problem *);
bool problem_is_untouched(const struct problem *);

/* Remembers the result, and compares a later one with it bit for bit. */
void problem_keep(struct problem *);
bool problem_is_as_kept(const struct problem *);

/* Sets the rig's memory cap to that share of the way from the least that its devices and block
 * allow to what would keep everything in core. */
void problem_cap_memory(const struct problem *, struct rig *, double share);

/* As a TAP note. */
void problem_describe(const struct problem *, const struct rig *);
#endif
