#include "cpu/blas/dense.h"

#include "cpu/blas/kernels.h"

#include <complex.h>
#include <string.h>

enum { SUBSTITUTION_ROWS = 8, SWAP_BYTES = 16384, TILE_SIDE = 64 };

/* A constant size lets the compiler turn each case into one move. */
static inline void copy_element(void *to, const void *from, size_t size)
{
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, 16);
}

static inline void copy_column(struct view to, struct view from, int64_t j, struct range rows)
{
    const size_t size = to.type->size, count = (size_t)range_length(rows);
    const size_t to_step = size * (size_t)view_row_step(to),
                 from_step = size * (size_t)view_row_step(from);
    char *target = view_at(to, rows.begin, j);
    const char *source = view_at(from, rows.begin, j);
    if (to_step == size && from_step == size)
        memcpy(target, source, count * size);
    else
        for (size_t i = 0; i < count; i++, target += to_step, source += from_step)
            copy_element(target, source, size);
}

void dense_copy(struct view to, struct view from)
{
    if (to.cols > 1 && (to.by_rows || to.rows == 1)) {
        to = view_transposed(to);
        from = view_transposed(from);
    }
    for (int64_t j = 0; j < to.cols; j++)
        copy_column(to, from, j, (struct range){0, to.rows});
}

void dense_copy_region(struct view to, struct region from)
{
    to = from.view.by_rows ? view_transposed(to) : to;
    from = region_as_stored(from);
    for (int64_t j = 0; j < to.cols; j++)
        copy_column(to, from.view, j, region_rows(from, j, (struct range){0, to.rows}));
}

int64_t dense_first_zero(struct view row)
{
    for (int64_t j = 0; j < row.cols; j++)
        if (scalar_load(row.type, view_at(row, 0, j)) == 0)
            return j + 1;
    return 0;
}

void dense_scatter(struct view to, const int32_t *columns, struct view from)
{
    for (int64_t j = 0; j < from.cols; j++)
        dense_copy(view_cols(to, columns[j], columns[j] + 1), view_cols(from, j, j + 1));
}

void dense_gather(struct view to, const int32_t *rows, struct view from)
{
    for (int64_t j = 0; j < to.cols; j++)
        for (int64_t i = 0; i < to.rows; i++)
            copy_element(view_at(to, i, j), view_at(from, rows[i], j), to.type->size);
}

/* Swaps lines of `bytes` that lie `step` bytes apart. Inlined, a constant size becomes one move. */
__attribute__((always_inline)) static inline void swap_lines(char *data, int64_t step, size_t bytes,
                                                             struct swaps swaps, char *held)
{
    const int64_t direction = swaps.undo ? -1 : 1, end = swaps.undo ? -1 : swaps.count;
    for (int64_t i = swaps.undo ? swaps.count - 1 : 0; i != end; i += direction) {
        char *upper = data + i * step, *lower = data + (swaps.with[i] - swaps.origin) * step;
        /* Moving one element onto itself costs less than guessing whether to. */
        if (bytes <= sizeof(double complex) || upper != lower) {
            memcpy(held, upper, bytes);
            memmove(upper, lower, bytes);
            memcpy(lower, held, bytes);
        }
    }
}

/* Not inlined, so that other callers need little stack. */
__attribute__((noinline)) static void swap_contiguous_rows(struct view a, struct swaps swaps)
{
    char held[SWAP_BYTES];
    const int64_t size = (int64_t)a.type->size, width = SWAP_BYTES / size;
    for (int64_t j = 0; j < a.cols; j += width)
        swap_lines(view_at(a, 0, j), a.ld * size, (size_t)(min64(width, a.cols - j) * size), swaps,
                   held);
}

__attribute__((always_inline)) static inline void swap_in_columns(struct view a, int64_t size,
                                                                  struct swaps swaps)
{
    char held[sizeof(double complex)];
    for (int64_t j = 0; j < a.cols; j++)
        swap_lines(a.data + j * a.ld * size, size, (size_t)size, swaps, held);
}

void dense_laswp(struct view a, struct swaps swaps)
{
    if (a.by_rows)
        swap_contiguous_rows(a, swaps);
    else if (a.type->size == 4)
        swap_in_columns(a, 4, swaps);
    else if (a.type->size == 8)
        swap_in_columns(a, 8, swaps);
    else
        swap_in_columns(a, 16, swaps);
}

void dense_conjugate(struct view a)
{
    for (int64_t j = 0; a.type->components == 2 && j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            scalar_store(a.type, view_at(a, i, j), conj(scalar_load(a.type, view_at(a, i, j))));
}

void dense_scale(struct view a, double complex factor)
{
    for (int64_t j = 0; factor != 1 && j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            scalar_store(a.type, view_at(a, i, j),
                         factor == 0 ? 0 : factor * scalar_load(a.type, view_at(a, i, j)));
}

void dense_divide(struct view a, const void *divisor)
{
    const double complex by = scalar_load(a.type, divisor);
    for (int64_t j = 0; j < a.cols; j++) {
        for (int64_t i = 0; i < a.rows; i++) {
            char *element = view_at(a, i, j);
            const double complex x = scalar_load(a.type, element);
            /* The square of any double is within long double's range. */
            scalar_store(a.type, element,
                         a.type->components == 1 ? creal(x) / creal(by)
                                                 : (double complex)((long double complex)x / by));
        }
    }
}

static void update(struct view a, struct view b, struct view c)
{
    kernels_for(c.type)->gemm(view_as_stored(c), c.by_rows ? view_transposed(b) : a,
                              c.by_rows ? view_transposed(a) : b);
}

/* The tile from (top, left), as it reads, and times the factor. */
static struct view scaled_tile(void *room, struct view a, int64_t top, int64_t left,
                               double complex factor)
{
    a = view_cols(view_rows(a, top, min64(a.rows, top + TILE_SIDE)), left,
                  min64(a.cols, left + TILE_SIDE));
    const struct view tile = view_of(a.type, room, a.rows, a.cols, a.rows);
    dense_copy(tile, a);
    if (a.conjugated)
        dense_conjugate(tile);
    dense_scale(tile, factor);
    return tile;
}

/* Not inlined, so that updates need no stack for it. */
__attribute__((noinline)) static void add_product(double complex alpha, struct view a,
                                                  struct view b, struct view c)
{
    double complex room[2][TILE_SIDE * TILE_SIDE];
    for (int64_t j = 0; j < c.cols; j += TILE_SIDE) {
        for (int64_t p = 0; p < a.cols; p += TILE_SIDE) {
            const struct view right = scaled_tile(room[0], b, p, j, -alpha);
            for (int64_t i = 0; i < c.rows; i += TILE_SIDE) {
                const struct view left = scaled_tile(room[1], a, i, p, 1);
                update(left, right, view_cols(view_rows(c, i, i + left.rows), j, j + right.cols));
            }
        }
    }
}

void dense_gemm(double complex alpha, struct view a, struct view b, double complex beta,
                struct view c)
{
    dense_scale(view_as_stored(c), beta);
    if (gemm_is_update(alpha, a, b, 1))
        update(a, b, c);
    else
        add_product(alpha, a, b, c);
}

/* B has contiguous rows, or only one column. */
static void substitute(enum uplo uplo, enum diag diag, struct view t, struct view b)
{
    const struct kernels *kernels = kernels_for(b.type);
    const bool down = uplo == UPLO_LOWER;
    for (int64_t done = 0; done < b.rows; done++) {
        const int64_t j = down ? done : b.rows - 1 - done;
        if (diag == DIAG_NON_UNIT)
            dense_divide(view_rows(b, j, j + 1), view_at(t, j, j));
        for (int64_t i = down ? j + 1 : 0; i < (down ? b.rows : j); i++)
            kernels->axpy(b.cols, view_at(b, i, 0), view_at(t, i, j), view_at(b, j, 0));
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): halves the rows each time */
void dense_trsm(enum uplo uplo, enum diag diag, struct view t, struct view b)
{
    if (b.rows > SUBSTITUTION_ROWS) {
        const struct halves h = trsm_halves(uplo, t, b, SUBSTITUTION_ROWS);
        dense_trsm(uplo, diag, h.t11, h.b1);
        dense_gemm(-1, h.t21, h.b1, 1, h.b2);
        dense_trsm(uplo, diag, h.t22, h.b2);
    } else if (b.by_rows) {
        substitute(uplo, diag, t, b);
    } else {
        for (int64_t j = 0; j < b.cols; j++)
            substitute(uplo, diag, t, view_cols(b, j, j + 1));
    }
}
