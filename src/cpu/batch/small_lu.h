/* LU, solves and inverses of one matrix on one core. They need little stack, and take the matrix
 * through a packed block a strip at a time. Views have contiguous columns, and are not empty. */
#ifndef LUGE_CPU_BATCH_SMALL_LU_H
#define LUGE_CPU_BATCH_SMALL_LU_H
#include "cpu/batch/packed_block.h"

struct scratch_layout {
    const struct packed_kernels *kernels;
    struct packed_block packed; /* as tall as A, and a strip wide; as wide as A for full pivoting */
    int32_t *in_order;          /* 0, 1, 2 and so on, for each row */
    int32_t *places[2];         /* room for as many */
};

int64_t small_strip_cols(const struct packed_kernels *, int64_t rows);

/* These two return INFO. */
int32_t small_factor(const struct scratch_layout *, const struct view *a, int32_t *pivots);
int32_t small_factor_fully(const struct scratch_layout *, const struct view *a, enum pivoting,
                           int32_t *row_pivots, int32_t *col_pivots);

/* B := inv(op(A)) B. The column pivots may be null. */
void small_solve(const struct scratch_layout *, const struct view *b, const struct view *factors,
                 enum trans, int32_t *row_pivots, int32_t *col_pivots);

/* The same from Cholesky's factor, in that triangle. */
void small_potrs(const struct scratch_layout *, const struct view *b, const struct view *factor,
                 enum uplo);

/* X := inv(A), from factors that lie elsewhere and have no zero pivot. */
void small_invert(const struct scratch_layout *, const struct view *x, const struct view *factors,
                  const int32_t *pivots);
#endif
