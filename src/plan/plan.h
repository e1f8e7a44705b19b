/* How one call will run: on which devices, in what blocks, in how much memory. */
#ifndef LUGE_PLAN_PLAN_H
#define LUGE_PLAN_PLAN_H
#include "plan/layout.h"
#include "routine/call.h"
#include "settings/settings.h"
#include "tuning/tuning.h"

/* A device as the plan sees it. */
struct candidate {
    int64_t bytes;               /* that it may use */
    double flops;                /* of GEMM, in the call's precision */
    int64_t leaf_rows;           /* see leaf_cols */
    const struct tuning *tuning; /* or null, for the built-in model */
};

enum { EARLY_PHASES = 2 };

struct plan {
    int devices;
    int device[MAX_DEVICES]; /* indices of the candidates */
    int64_t block;           /* of the cyclic distribution, and the updates' depth */
    int64_t leaf;            /* columns that the CPU factors at a time */
    int64_t leaf_rows;       /* the least among the devices */
    double flops;            /* likewise */
    int64_t threads;         /* of a CPU panel; 0 if unknown */
    enum panel_place panel;
    const struct tuning *tuning; /* the first device's */
    double cpu_flops;            /* of the whole team's GEMM; 0 if the CPU has no time to spare */
    double steal; /* the fraction of each update that the CPU takes: see plan/steal_plan.h */

    /* Factoring starts on the first early[0] block columns, and goes on with the first early[1],
     * while the rest is still arriving. Zero if it waits for all. */
    int64_t early[EARLY_PHASES];

    /* Gauss-Jordan defers its steps from this block column on, and then finishes a slab of
     * `deferred_slab` block columns at a time, while the one before leaves. Zero if it does not. */
    int64_t deferred, deferred_slab;

    bool look_ahead;
    bool factors_alone; /* LU needs no other device, no slabs and no help from the CPU */
    bool merges_update; /* one GEMM per Gauss-Jordan step */
    struct layout layout;
};

/* False if the call cannot be done in the candidates' memory, even in slabs. */
bool plan_make(struct plan *, const struct call *, const struct settings *,
               const struct candidate *, int candidates);

/* How many columns a device factors at a time, in a panel of `rows` rows. */
int64_t plan_gpu_leaf(const struct plan *, const struct scalar *, int64_t rows);

/* How long a column of such a panel takes. */
double plan_cpu_column_seconds(const struct plan *, const struct scalar *, int64_t rows);
double plan_gpu_column_seconds(const struct plan *, const struct scalar *, int64_t rows);

/* Where to factor a panel of `rows` rows, while the devices update `beside` elements. */
bool plan_factors_on_cpu(const struct plan *, const struct scalar *, int64_t rows, double beside);
#endif
