/* The two ways to invert a general matrix, and the parts that they have in common. */
#ifndef LUGE_LINALG_LU_INVERSE_H
#define LUGE_LINALG_LU_INVERSE_H
#include "linalg/sweep.h"

/* From LU factors: Y U = I, then X L = Y. It is as accurate as LAPACK's on every matrix, and works
 * out of core. The caller's array holds factors that are not singular, and the workspace their
 * pivots. */
void invert_in_two_sweeps(struct workspace *);

/* In one sweep of blocked Gauss-Jordan elimination, in core, by a plan with room for probes. False
 * if they find the result inaccurate, as it is when inv(L) is much larger than inv(A). Then, and if
 * the matrix is singular, the caller's array is as it was. */
bool gauss_jordan_invert(struct workspace *);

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

/* Sets the workspace's `columns` to where each row of P A came from, or each row of A went. */
void list_permutation(const struct workspace *, bool is_inverse);

/* From now on the matrix is stored times P, which costs nothing during the download. The pivots
 * must all be known. */
void permute_when_stored(struct workspace *, struct matrix *);

/* Stores A, which is in core and holds inv(U) inv(L), as inv(A). */
void store_inverse(struct workspace *);

/* The check of Gauss-Jordan's result begins once A's loads have, and before anything awaits them.
 * It forms A v as the blocks arrive. */
void inverse_check_begin(struct workspace *);

/* Once they are all known, and before permute_when_stored. */
void inverse_check_take_pivots(const struct workspace *);

/* With inv(U) inv(L) in A's place. */
bool inverse_check_passes(const struct workspace *);
#endif
