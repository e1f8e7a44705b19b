/* One operation on a queue, as data: back ends run it, defer it, or put a price on it.
 * queue.h has a function that builds each kind and says what it means. */
#ifndef LUGE_DEVICE_OP_H
#define LUGE_DEVICE_OP_H
#include "base/swaps.h"
#include "base/triangle.h"
#include "routine/call.h"

enum op_kind {
    OP_UPLOAD,
    OP_DOWNLOAD,
    OP_RECEIVE,
    OP_COPY,
    OP_LASET,
    OP_FLIP_SIGNS,
    OP_LASWP,
    OP_EXTRACT_ROWS,
    OP_TRSM,
    OP_GEMM,
    OP_TRACK_NORM,
    OP_GETF2,
    OP_BATCH,
    OP_STAMP,
    OP_KIND_COUNT,
};

enum part { PART_ALL, PART_UPPER, PART_BELOW_DIAGONAL };

static inline bool part_holds(enum part part, int64_t row, int64_t col)
{
    return part == PART_ALL || (part == PART_UPPER) == (row <= col);
}

enum signs { SIGNS_NEGATE, SIGNS_CONJUGATE };

struct op {
    enum op_kind kind;
    struct view to;   /* what changes, or is looked at */
    struct view from; /* a source, the triangle, or the left factor */
    struct view by;   /* the right factor */
    struct swaps swaps;
    enum part part;
    enum triangle triangle;
    enum signs signs;
    double diagonal;
    const int32_t *columns; /* OP_COPY, OP_DOWNLOAD: where in `to` each column goes, or null */
    double *result;         /* OP_TRACK_NORM, OP_STAMP */
    int32_t *info;          /* OP_GETF2 */
    const struct call *batch;
};

const char *op_name(enum op_kind);

/* For OP_GETF2 on a device: the columns of its panel, `from`, that are left of its leaf, `to`. */
static inline int64_t op_leaf_left(const struct op *op)
{
    return (op->to.data - op->from.data) / (op->from.ld * (int64_t)op->from.type->size);
}
#endif
