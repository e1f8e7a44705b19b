/* A window onto a matrix that someone else owns. Passed by value.
 * All ranges count from zero, are half-open, and may be empty. */
#ifndef LUGE_BASE_VIEW_H
#define LUGE_BASE_VIEW_H
#include "base/scalar.h"

#include <assert.h>
#include <stdint.h>

/* The part of a matrix that is meant. Either triangle includes the diagonal. */
enum uplo { UPLO_GENERAL, UPLO_UPPER, UPLO_LOWER };

struct view {
    const struct scalar *type;
    char *data;
    int64_t rows, cols;
    int64_t ld;      /* elements from one column to the next, or one row if by_rows */
    bool by_rows;    /* rows are contiguous, not columns */
    bool conjugated; /* read as the conjugate; only a GEMM's factors may be */
};

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* fmin would bring libm into the program. */
static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

static inline int64_t ceil_div(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

static inline int64_t round_up(int64_t a, int64_t multiple)
{
    return ceil_div(a, multiple) * multiple;
}

struct range {
    int64_t begin, end;
};

static inline struct range range_of_one(int64_t index)
{
    const struct range range = {index, index + 1};
    return range;
}

static inline int64_t range_length(struct range range)
{
    return range.end - range.begin;
}

static inline bool range_holds(struct range range, int64_t index)
{
    return range.begin <= index && index < range.end;
}

static inline struct range range_before(struct range range, int64_t index)
{
    range.end = max64(range.begin, min64(range.end, index));
    return range;
}

static inline struct range range_from(struct range range, int64_t index)
{
    range.begin = min64(range.end, max64(range.begin, index));
    return range;
}

/* A column-major matrix, as LAPACK takes it. */
static inline struct view view_of(const struct scalar *type, void *data, int64_t rows, int64_t cols,
                                  int64_t ld)
{
    const struct view a = {type, (char *)data, rows, cols, ld, false, false};
    return a;
}

static inline bool view_is_empty(struct view a)
{
    return a.rows == 0 || a.cols == 0;
}

static inline int64_t view_bytes(struct view a)
{
    return a.rows * a.cols * (int64_t)a.type->size;
}

/* Elements from (i, j) to (i + 1, j). */
static inline int64_t view_row_step(struct view a)
{
    return a.by_rows ? a.ld : 1;
}

/* Elements from (i, j) to (i, j + 1). */
static inline int64_t view_col_step(struct view a)
{
    return a.by_rows ? 1 : a.ld;
}

static inline char *view_at(struct view a, int64_t row, int64_t col)
{
    return a.data + (row * view_row_step(a) + col * view_col_step(a)) * (int64_t)a.type->size;
}

static inline struct view view_rows(struct view a, int64_t begin, int64_t end)
{
    assert(0 <= begin && begin <= end && end <= a.rows);
    a.data = view_at(a, begin, 0);
    a.rows = end - begin;
    return a;
}

static inline struct view view_cols(struct view a, int64_t begin, int64_t end)
{
    assert(0 <= begin && begin <= end && end <= a.cols);
    a.data = view_at(a, 0, begin);
    a.cols = end - begin;
    return a;
}

static inline struct view view_from_row(struct view a, int64_t begin)
{
    return view_rows(a, begin, a.rows);
}

static inline struct view view_from_col(struct view a, int64_t begin)
{
    return view_cols(a, begin, a.cols);
}

/* The square on the diagonal from (begin, begin) up to (end, end). */
static inline struct view view_square(struct view a, int64_t begin, int64_t end)
{
    return view_cols(view_rows(a, begin, end), begin, end);
}

/* Of a square matrix, as a row. */
static inline struct view view_diagonal(struct view a)
{
    return view_of(a.type, a.data, 1, a.cols, a.ld + 1);
}

/* Of a row with contiguous columns. */
static inline struct view view_real_parts(struct view row)
{
    return view_of(scalar_real(row.type), row.data, 1, row.cols, row.ld * row.type->components);
}

/* The same memory read as the transpose. */
static inline struct view view_transposed(struct view a)
{
    const struct view transposed = {a.type, a.data, a.cols, a.rows, a.ld, !a.by_rows, a.conjugated};
    return transposed;
}

/* The same memory read as the conjugate transpose. */
static inline struct view view_adjoint(struct view a)
{
    a.conjugated = !a.conjugated && a.type->components == 2;
    return view_transposed(a);
}

/* A or its transpose, whichever has contiguous columns. */
static inline struct view view_as_stored(struct view a)
{
    return a.by_rows ? view_transposed(a) : a;
}

/* The same triangle of the transpose. */
static inline enum uplo uplo_transposed(enum uplo uplo)
{
    return uplo == UPLO_UPPER ? UPLO_LOWER : uplo == UPLO_LOWER ? UPLO_UPPER : uplo;
}
#endif
