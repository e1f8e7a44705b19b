/* One batch with its inputs kept aside, so that it can be run again and again, and judged. */
#ifndef LUGE_TESTING_UNIT_ENGINE_BATCH_PROBLEM_H
#define LUGE_TESTING_UNIT_ENGINE_BATCH_PROBLEM_H
#include "engine/run.h"
#include "testing/unit/engine/stock.h"

enum { STOCK_A, STOCK_B, STOCK_ROWS, STOCK_COLS, STOCK_INFO, STOCK_INVERSE, STOCKS };

struct batch_recipe {
    enum routine routine;
    enum pivoting pivoting;
    enum precision precision;
    int64_t count, rows, cols, sides;
    enum trans trans;
    bool has_inverse;   /* getri, with A and the inverse on the host */
    bool one_at_a_time; /* if the order is above a warp's */
    struct placing placing[STOCKS];
    uint64_t seed;
};

/* About one member in five is singular or has a bad pivot, as the routine allows. */
struct batch_problem {
    struct batch_recipe recipe;
    struct view matrices; /* side by side, before any factoring */
    int32_t *info;        /* what each member must give */
    struct stock stock[STOCKS];
    struct call batch;
    struct outcome outcome;
};

void batch_problem_open(struct batch_problem *, struct batch_recipe);
void batch_problem_close(struct batch_problem *);

/* Runs it from its input, as the engine would. Arrays on a device are on GPU 0. */
void batch_problem_run(struct batch_problem *, struct rig *);

/* The finished members are right, and nothing else has changed that the outcome does not own to. */
bool batch_problem_is_truthful(const struct batch_problem *);

/* That, with all members finished. */
bool batch_problem_is_solved(const struct batch_problem *);

/* Remembers the result, and compares a later one with it bit for bit. */
void batch_problem_keep(struct batch_problem *);
bool batch_problem_is_as_kept(const struct batch_problem *);

/* A cap under which a chunk has that many members. */
int64_t batch_problem_cap(struct batch_problem *, struct rig *, int64_t members, int slots);

/* As a TAP note. */
void batch_problem_describe(const struct batch_problem *, const struct rig *);
#endif
