/* The loop that every algorithm here is an instance of: step by step, one device makes a panel
 * from a block column of A, all devices get a copy, and each applies it to its own columns.
 *
 * The next panel is made while this one is being applied. A block column that the devices do not
 * hold is streamed from the caller's array, which is all that out-of-core runs need. */
#ifndef LUGE_LINALG_SWEEP_H
#define LUGE_LINALG_SWEEP_H
#include "matrix/workspace.h"

struct step {
    int64_t k;
    struct range diagonal; /* the rows and columns of the diagonal block */
    int64_t cols;          /* of the panel: more than the diagonal's only if A is wide */
    int origin;            /* the device that makes the panel */
    bool streamed;         /* it came from the caller's array */
    struct panel *panel;
};

enum panel_rows {
    ROWS_DOWN, /* from the diagonal block to the bottom */
    ROWS_UP,   /* from the top to the diagonal block */
    ROWS_ALL,
    ROWS_SAVED, /* all, and below them the saved diagonal block */
};

struct sweep;
typedef void step_hook(const struct sweep *, const struct step *);

struct sweep {
    struct workspace *work;
    struct matrix *target; /* A or B */
    struct range slab;     /* the target's blocks to update */
    struct range steps;
    bool backward;
    enum panel_rows rows;
    bool stops_at_zero_pivot;
    const void *options; /* for the hooks */

    /* Optional: starts any further transfers that the step needs, as early as can be. */
    step_hook *fetch;

    /* Optional: turns the origin's copy of the block column into the panel, on its panel queue. */
    step_hook *prepare;

    /* Optional: the part of `update` that is done for all of device d's blocks at once, first. */
    void (*begin_update)(const struct sweep *, const struct step *, int d, struct range blocks);

    /* Applies the panel to device d's columns of some blocks, on its compute queue. It runs for
     * several devices at once, so it must not touch the lanes. */
    void (*update)(const struct sweep *, const struct step *, int d, struct range blocks);

    /* Optional: follows the step's updates, to store what is final. No C of theirs is final. */
    step_hook *retire;
};

void sweep_run(const struct sweep *);

/* Device d's copy of the panel, in the matrix's rows. */
static inline struct view step_panel(const struct sweep *sweep, const struct step *step, int d)
{
    return view_rows(view_cols(step->panel->copy[d], 0, step->cols), 0, sweep->work->a.user.rows);
}

/* The rows of A beside the diagonal block. */
static inline struct view step_rows_of(const struct step *step, struct view a)
{
    return view_rows(a, step->diagonal.begin, step->diagonal.end);
}

/* Whether the step's own block column is among these blocks, and on device d. */
static inline bool step_is_among(const struct step *step, int d, struct range blocks)
{
    return d == step->origin && range_holds(blocks, step->k);
}

static inline struct swaps step_swaps(const struct sweep *sweep, const struct step *step, int d)
{
    return swaps_of(sweep->work->device_pivots[d], step->diagonal.begin, step->diagonal.end);
}

static inline struct queue *sweep_compute(const struct sweep *sweep, int d)
{
    return sweep->work->machine->device[d].compute;
}

/* C := C - A B as the last thing that an `update` does with these three. The CPU may steal part. */
static inline void sweep_gemm(const struct sweep *sweep, int d, struct view a, struct view b,
                              struct view c)
{
    steal_gemm(&sweep->work->steal, d, a, b, c);
}

static inline struct queue *step_panel_queue(const struct sweep *sweep, const struct step *step)
{
    return sweep->work->machine->device[step->origin].panel;
}
#endif
