/* One operation on a queue, as data: back ends run it, defer it, or put a price on it.
 * queue.h has a function that builds each kind and says what it means. */
#ifndef LUGE_DEVICE_OP_H
#define LUGE_DEVICE_OP_H
#include "base/batch.h"
#include "base/swaps.h"
#include "base/triangle.h"

enum op_kind {
    OP_UPLOAD,
    OP_DOWNLOAD,
    OP_RECEIVE,
    OP_COPY,
    OP_FILL,
    OP_FLIP_SIGNS,
    OP_SWAP_ROWS,
    OP_EXTRACT_ROWS,
    OP_SOLVE,
    OP_SUBTRACT_PRODUCT,
    OP_TRACK_NORM,
    OP_FACTOR,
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
    int32_t *first_zero;    /* OP_FACTOR */
    const struct batch *batch;
};

const char *op_name(enum op_kind);

/* For OP_FACTOR on a device: the columns of its panel, `from`, that are left of its leaf, `to`. */
static inline int64_t op_leaf_left(const struct op *op)
{
    return (op->to.data - op->from.data) / (op->from.ld * (int64_t)op->from.type->size);
}
#endif
