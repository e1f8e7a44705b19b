/* One operation on a queue, as data: back ends run it, defer it, or put a price on it.
 * queue.h has a function that builds each kind and says what it means. */
#ifndef LUGE_DEVICE_OP_H
#define LUGE_DEVICE_OP_H
#include "base/blas.h"
#include "routine/call.h"

enum signs { SIGNS_NEGATE, SIGNS_CONJUGATE };

struct op {
    enum op_kind kind;
    struct view c; /* what changes, or is looked at: for OP_TRSM, the right-hand sides */
    struct view a; /* a source, the triangle, or the left factor */
    struct view b; /* the right factor */
    double _Complex alpha, beta; /* OP_GEMM; OP_LASET, off the diagonal and on it */
    enum uplo uplo; /* OP_LASET; OP_TRSM, always from the left; OP_LACPY, never lower; OP_LASYF */
                    /* and OP_GEMM, see queue_gemmt */
    enum diag diag;
    enum norm norm; /* OP_COLUMN_NORMS, which has uplo and diag too */
    enum signs signs;
    enum structure structure; /* OP_LASYF, OP_SYCONV, OP_DIVIDE_BY_D */
    struct tile_mask mask;    /* what a staging lane may touch of the caller's memory */
    struct swaps swaps;
    const int32_t *columns; /* OP_LACPY, OP_DOWNLOAD: where in C each column goes, or null */
    double *result;         /* OP_TRACK_NORM, OP_COLUMN_NORMS, OP_STAMP */
    int32_t *info;          /* OP_GETF2, OP_POTF2, OP_LASYF */
    int32_t *ipiv;          /* OP_LASYF, OP_SYCONV */
    struct range steps;     /* OP_POTF2, OP_LASYF: its columns in the whole matrix */
    const struct call *batch;
};

const char *op_name(enum op_kind);

/* What an operation's time grows with: real flops for arithmetic, and otherwise bytes. */
double op_amount(const struct op *);

/* For OP_GETF2 on a device: the columns of its panel, A, that are left of its leaf, C. */
static inline int64_t op_leaf_left(const struct op *op)
{
    return (op->c.data - op->a.data) / (op->a.ld * (int64_t)op->a.type->size);
}
#endif
