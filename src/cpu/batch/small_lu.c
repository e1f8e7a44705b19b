#include "cpu/batch/small_lu.h"

#include "base/region.h"
#include "cpu/blas/dense.h"

/* A micro-panel of right-hand sides costs about as much as one lane in this many, solved singly. */
enum { LANES_PER_COLUMN = 3 };

/* Beyond this order the factors come from far caches: each pass over them must then serve more
 * columns, and keep few pages in use at once. */
enum { CACHED_ORDER = 384, LARGE_STRIP_COLS = 64, BAND_COLS = 24 };

int64_t small_strip_cols(const struct packed_kernels *kernels, int64_t rows)
{
    return rows > CACHED_ORDER ? round_up(LARGE_STRIP_COLS, kernels->strip_cols)
                               : kernels->strip_cols;
}

/* Where each row is after the first `count` swaps. */
static const int32_t *places_after(const struct scratch_layout *layout, int32_t *places,
                                   const int32_t *pivots, int64_t count)
{
    if (!pivots || count == 0)
        return layout->in_order;
    for (int32_t i = 0; i < layout->packed.rows; i++)
        places[i] = i;
    for (int64_t k = count - 1; k >= 0; k--) {
        const int32_t held = places[k];
        places[k] = places[pivots[k] - 1];
        places[pivots[k] - 1] = held;
    }
    return places;
}

/* The packed block for the strip that starts at `begin`, of `cols` columns in all. */
static struct packed_block strip_at(const struct scratch_layout *layout, int64_t begin,
                                    int64_t cols)
{
    struct packed_block strip = layout->packed;
    strip.cols = min64(strip.cols, cols - begin);
    return strip;
}

/* A large T goes a band of columns at a time. */
static void substitute(const struct scratch_layout *layout, struct packed_block x, struct view t,
                       enum uplo uplo, enum diag diag)
{
    while (!t.by_rows && t.cols > BAND_COLS && t.rows > CACHED_ORDER) {
        struct view band;
        if (uplo == UPLO_LOWER) {
            band = view_cols(t, 0, BAND_COLS);
            layout->kernels->substitute(&x, &band, uplo, diag);
            t = view_from_col(view_from_row(t, BAND_COLS), BAND_COLS);
            x = packed_from_row(layout->kernels, x, BAND_COLS);
        } else {
            band = view_from_col(t, t.cols - BAND_COLS);
            layout->kernels->substitute(&x, &band, uplo, diag);
            t = view_square(t, 0, t.cols - BAND_COLS);
            x.rows -= BAND_COLS;
        }
    }
    layout->kernels->substitute(&x, &t, uplo, diag);
}

/* Each strip catches up with all the steps before it, and then takes its own. */
int32_t small_factor(const struct scratch_layout *layout, const struct view *a, int32_t *pivots)
{
    const struct packed_kernels *kernels = layout->kernels;
    int32_t info = 0;
    for (int64_t begin = 0; begin < a->cols; begin += layout->packed.cols) {
        const struct packed_block strip = strip_at(layout, begin, a->cols);
        const int64_t end = begin + strip.cols, done = min64(begin, a->rows);
        const struct view columns = view_cols(*a, begin, end), l = view_cols(*a, 0, done);
        kernels->load(&strip, &columns, places_after(layout, layout->places[0], pivots, done));
        if (done > 0)
            substitute(layout, strip, l, UPLO_LOWER, DIAG_UNIT);

        const struct packed_block panel = packed_from_row(kernels, strip, done);
        const struct swaps swaps = swaps_of(pivots, done, min64(end, a->rows));
        const int32_t zero = kernels->factor(&panel, &swaps);
        if (zero != 0 && info == 0)
            info = (int32_t)done + zero;
        kernels->store(&strip, &columns, layout->in_order);
        if (done > 0 && swaps.count > 0)
            dense_laswp(view_from_row(l, done), swaps);
    }
    return info;
}

int32_t small_factor_fully(const struct scratch_layout *layout, const struct view *a,
                           enum pivoting pivoting, int32_t *row_pivots, int32_t *col_pivots)
{
    layout->kernels->load(&layout->packed, a, layout->in_order);
    const int32_t info =
        layout->kernels->factor_fully(&layout->packed, pivoting, row_pivots, col_pivots);
    layout->kernels->store(&layout->packed, a, layout->in_order);
    return info;
}

static void conjugate(const struct view *b)
{
    const int64_t reals = 2 * b->rows;
    for (int64_t j = 0; j < b->cols; j++) {
        void *column = view_at(*b, 0, j);
        if (b->type->is_double)
            for (int64_t i = 1; i < reals; i += 2)
                ((double *)column)[i] *= -1;
        else
            for (int64_t i = 1; i < reals; i += 2)
                ((float *)column)[i] *= -1;
    }
}

static bool goes_by_columns(const struct scratch_layout *layout, const struct view *b)
{
    return b->cols == 1 || b->cols * LANES_PER_COLUMN <= layout->kernels->lanes;
}

/* B is swapped by `first`, goes through both triangles of T, and has `last` undone. */
struct solve {
    const struct view *t;
    enum diag lower, upper;
    int32_t *first, *last;
};

static void solve_by_columns(const struct scratch_layout *layout, const struct view *b,
                             const struct solve *how)
{
    if (how->first)
        dense_laswp(*b, (struct swaps){how->first, b->rows, 1, false});
    for (int64_t j = 0; j < b->cols; j++) {
        layout->kernels->substitute_column(view_at(*b, 0, j), how->t, UPLO_LOWER, how->lower);
        layout->kernels->substitute_column(view_at(*b, 0, j), how->t, UPLO_UPPER, how->upper);
    }
    if (how->last)
        dense_laswp(*b, (struct swaps){how->last, b->rows, 1, true});
}

static void solve_by_strips(const struct scratch_layout *layout, const struct view *b,
                            const struct solve *how)
{
    const int32_t *in = places_after(layout, layout->places[0], how->first, b->rows);
    const int32_t *out = places_after(layout, layout->places[1], how->last, b->rows);
    for (int64_t begin = 0; begin < b->cols; begin += layout->packed.cols) {
        const struct packed_block strip = strip_at(layout, begin, b->cols);
        const struct view columns = view_cols(*b, begin, begin + strip.cols);
        layout->kernels->load(&strip, &columns, in);
        substitute(layout, strip, *how->t, UPLO_LOWER, how->lower);
        substitute(layout, strip, *how->t, UPLO_UPPER, how->upper);
        layout->kernels->store(&strip, &columns, out);
    }
}

/* A^H X = B is A^T conj(X) = conj(B). */
void small_solve(const struct scratch_layout *layout, const struct view *b,
                 const struct view *factors, enum trans op, int32_t *row_pivots,
                 int32_t *col_pivots)
{
    const struct view transposed = view_transposed(*factors);
    const struct solve how =
        op == TRANSPOSE_NONE
            ? (struct solve){factors, DIAG_UNIT, DIAG_NON_UNIT, row_pivots, col_pivots}
            : (struct solve){&transposed, DIAG_NON_UNIT, DIAG_UNIT, col_pivots, row_pivots};
    const bool conjugates = op == TRANSPOSE_CONJUGATE && b->type->components == 2;
    if (conjugates)
        conjugate(b);
    if (goes_by_columns(layout, b))
        solve_by_columns(layout, b, &how);
    else
        solve_by_strips(layout, b, &how);
    if (conjugates)
        conjugate(b);
}

static void trsm(const struct scratch_layout *layout, const struct view *b, const struct view *t,
                 enum uplo uplo)
{
    if (goes_by_columns(layout, b)) {
        for (int64_t j = 0; j < b->cols; j++)
            layout->kernels->substitute_column(view_at(*b, 0, j), t, uplo, DIAG_NON_UNIT);
        return;
    }
    for (int64_t begin = 0; begin < b->cols; begin += layout->packed.cols) {
        const struct packed_block strip = strip_at(layout, begin, b->cols);
        const struct view columns = view_cols(*b, begin, begin + strip.cols);
        layout->kernels->load(&strip, &columns, layout->in_order);
        substitute(layout, strip, *t, uplo, DIAG_NON_UNIT);
        layout->kernels->store(&strip, &columns, layout->in_order);
    }
}

/* T^H X = B is T^T conj(X) = conj(B). */
void small_potrs(const struct scratch_layout *layout, const struct view *b,
                 const struct view *factor, enum uplo uplo)
{
    const struct view transposed = view_transposed(*factor);
    const bool is_complex = b->type->components == 2;
    if (uplo == UPLO_LOWER)
        trsm(layout, b, factor, uplo);
    if (is_complex)
        conjugate(b);
    trsm(layout, b, &transposed, uplo_transposed(uplo));
    if (is_complex)
        conjugate(b);
    if (uplo == UPLO_UPPER)
        trsm(layout, b, factor, uplo);
}

/* As LAPACK does: Y U = I, then X L = Y. The packed block holds some rows of these, transposed. */
void small_invert(const struct scratch_layout *layout, const struct view *x,
                  const struct view *factors, const int32_t *pivots)
{
    const struct packed_kernels *kernels = layout->kernels;
    const int64_t n = x->rows;
    const int32_t *places = places_after(layout, layout->places[0], pivots, n);
    const struct view t = view_transposed(*factors);
    for (int64_t begin = 0; begin < n; begin += layout->packed.cols) {
        const struct packed_block strip = strip_at(layout, begin, n);
        const struct packed_block nonzero = packed_from_row(kernels, strip, begin);
        const struct view u = view_square(t, begin, n);
        const struct view rows = view_rows(*x, begin, begin + strip.cols);
        kernels->set_identity(&strip, begin);
        kernels->substitute(&nonzero, &u, UPLO_LOWER, DIAG_NON_UNIT);
        kernels->substitute(&strip, &t, UPLO_UPPER, DIAG_UNIT);
        kernels->store_transposed(&strip, &rows, places);
    }
}
