/* The shape of a matrix in pinned memory that the CPU computes on. */
#ifndef LUGE_MATRIX_PINNED_H
#define LUGE_MATRIX_PINNED_H
#include "base/view.h"

enum { PINNED_LINE_BYTES = 64 };

/* An odd number of cache lines, so that a row's entries do not all compete for one cache set. */
static inline int64_t pinned_column_bytes(const struct scalar *type, int64_t rows)
{
    return round_up(rows * (int64_t)type->size, INT64_C(2) * PINNED_LINE_BYTES) + PINNED_LINE_BYTES;
}

static inline struct view pinned_view(const struct scalar *type, char *data, int64_t rows,
                                      int64_t cols)
{
    return view_of(type, data, rows, cols, pinned_column_bytes(type, rows) / (int64_t)type->size);
}
#endif
