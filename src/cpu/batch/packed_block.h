/* Kernels for matrices that fit a core's caches. Most work on a packed block: a copy of some
 * columns, laid out so that a row swap or a row operation takes whole vectors, whatever the
 * matrix's shape.
 *
 * A packed block is cut into micro-panels, each as many columns wide as a vector has lanes. A
 * micro-panel is stored by rows: a vector of real parts and then, if complex, one of imaginary
 * parts. No lane ever affects another, so those beyond the last column may hold anything. */
#ifndef LUGE_CPU_BATCH_PACKED_BLOCK_H
#define LUGE_CPU_BATCH_PACKED_BLOCK_H
#include "base/blas.h"
#include "cpu/blas/kernels.h"
#include "routine/call.h"

enum { TINY_ORDER = 8 };

struct packed_block {
    char *data; /* aligned for a vector */
    int64_t rows, cols;
    int64_t pitch; /* bytes from one micro-panel to the next */
};

/* Views have contiguous columns, but for T. Row i of one is row places[i] of the packed block. */
struct packed_kernels {
    int64_t lanes, row_bytes; /* of a micro-panel */
    int64_t strip_cols;       /* the width that fills the registers */

    void (*load)(const struct packed_block *, const struct view *from, const int32_t *places);
    void (*store)(const struct packed_block *, const struct view *to, const int32_t *places);
    /* Column j of the view is row places[j] of the packed block. */
    void (*store_transposed)(const struct packed_block *, const struct view *to,
                             const int32_t *places);
    /* Zeros, but for ones down the diagonal that starts at this row. */
    void (*set_identity)(const struct packed_block *, int64_t row);

    /* X := inv(T) X. T may be tall: the rows beyond its triangle are then eliminated. */
    void (*substitute)(const struct packed_block *x, const struct view *t, enum uplo, enum diag);
    /* The same for a square T and one contiguous column, which needs no packed block. */
    void (*substitute_column)(void *x, const struct view *t, enum uplo, enum diag);

    /* LU with partial pivoting. Returns the first zero pivot, counting from 1, or 0. */
    int32_t (*factor)(const struct packed_block *, const struct swaps *);
    /* LU with either kind of full pivoting. Returns INFO. */
    int32_t (*factor_fully)(const struct packed_block *, enum pivoting, int32_t *row_pivots,
                            int32_t *col_pivots);
    /* The same for a whole batch of at most TINY_ORDER rows and columns, which needs no packed
     * block. */
    void (*factor_tiny_fully)(const struct call *);

    /* Cholesky's method on a lower triangle in either layout. The scratch is as large, and its
     * columns are whole, aligned vectors. Returns INFO. */
    int32_t (*potrf)(const struct view *scratch, const struct view *lower);
};

const struct packed_kernels *packed_kernels_on(enum vector_unit, const struct scalar *type);

static inline struct packed_block packed_from_row(const struct packed_kernels *kernels,
                                                  struct packed_block packed, int64_t begin)
{
    packed.data += begin * kernels->row_bytes;
    packed.rows -= begin;
    return packed;
}
#endif
