/* How much of each update the CPU takes, and in what tiles. No clock has a say in either. */
#ifndef LUGE_PLAN_STEAL_PLAN_H
#define LUGE_PLAN_STEAL_PLAN_H
#include "plan/plan.h"

/* The most of C that passes through the CPU at a time. */
struct tile_shape {
    int64_t rows, cols, depth;
};

struct tile_shape steal_tile(const struct scalar *, int64_t depth);

/* The plan's fraction of so many rows. */
int64_t steal_rows(const struct plan *, int64_t rows);

/* One device's GEMMs in a step, in entries of C. */
struct update_size {
    int64_t urgent, rest; /* in the next panel's column, and elsewhere */
};

/* How many rows of one of them are the CPU's: no fewer than steal_rows. */
int64_t steal_rows_in_step(const struct plan *, int64_t rows, struct update_size, bool is_urgent);

/* A cautious guess at the rate of the CPU's GEMM, where nothing was measured. */
double steal_guess_cpu_flops(const struct scalar *, int64_t threads);

/* How long the CPU works on what it steals of an update that the devices would do alone in `update`
 * seconds, and on a panel that takes `panel` seconds with its trips. */
double steal_busy_seconds(const struct plan *, double update, double panel);

/* For a plan that is complete but for `steal`. A fixed `asked` is the answer. Otherwise it is 0
 * unless the call would gain; and then `tuned` if that is fixed, or what the two rates balance. */
double steal_fraction(const struct plan *, const struct call *, struct steal asked,
                      struct steal tuned);
#endif
