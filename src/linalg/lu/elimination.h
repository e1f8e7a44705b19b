/* The parts of a step that Gauss-Jordan and the inversion of U have in common. */
#ifndef LUGE_LINALG_LU_ELIMINATION_H
#define LUGE_LINALG_LU_ELIMINATION_H
#include "linalg/sweep.h"

/* Device d's copy of the diagonal block's factors, as they were before divide_panel_by_u. */
static inline struct view saved_diagonal(const struct sweep *sweep, const struct step *step, int d)
{
    const int64_t top = sweep->work->plan->layout.saved_row;
    return view_cols(view_rows(step->panel->copy[d], top, top + step->cols), 0, step->cols);
}

/* Device d's part of the buffer for the step's block row. */
static inline struct view row_block_of(const struct step *step, int d, struct range blocks)
{
    return view_rows(cyclic_local(&step->panel->row_block, d, blocks), 0, step->cols);
}

/* [A01; LU11] := [A01; -I] inv(U11), in the origin's panel. This is the one place where U11 is
 * solved with: using it on the block row, or its inverse anywhere, loses accuracy. */
void divide_panel_by_u(const struct sweep *, const struct step *);

/* Moves the block row of these blocks to its buffer, and leaves zeros. */
void take_row_block(const struct sweep *, const struct step *, int d, struct range blocks);

/* [A02; A12] := [A02; 0] - panel A12, for blocks whose lower rows are eliminated already. */
void eliminate_upwards(const struct sweep *, const struct step *, int d, struct range blocks);
#endif
