#include "testing/support/families.h"

#include "testing/support/matrix.h"
#include "testing/support/random.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { STEEP_ORDER = 32, KERNEL_BAND = 25 };

static const struct scalar *const real = &scalars[PRECISION_D];

const char *family_name(enum family family)
{
    static const char *const names[FAMILY_COUNT] = {"random",       "smooth_kernel", "bad_l",
                                                    "sweep_killer", "exact",         "mild_killer"};
    return names[family];
}

/* Mean 0 and variance 1. */
static double random_unit(uint64_t *state)
{
    return random_uniform(state, -sqrt(3), sqrt(3));
}

/* Frees both factors. */
static struct view product_of(struct view left, struct view right)
{
    const struct view product = matrix_zero(real, left.rows, right.cols);
    matrix_add_product(product, 1, TRANSPOSE_NONE, left, right);
    matrix_free(left);
    matrix_free(right);
    return product;
}

/* A Gaussian kernel, as wide as it can be while the condition number stays below 1 / epsilon. */
static struct view smooth_kernel(int64_t n, const struct scalar *type)
{
    const double width = type->is_double ? 11 : 6;
    const struct view a = matrix_zero(real, n, n);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = max64(0, j - KERNEL_BAND + 1); i < min64(n, j + KERNEL_BAND); i++)
            matrix_set(a, i, j, exp(-(double)((i - j) * (i - j)) / width));
    return a;
}

static void scatter_below_diagonal(struct view a, double scale, uint64_t *state)
{
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = j + 1; i < a.rows; i++)
            matrix_set(a, i, j, random_unit(state) * scale / sqrt((double)a.rows));
}

/* Multipliers near -1 survive pivoting, and nearly double the inverse with every row. */
static struct view steep_l(int64_t n, uint64_t *state)
{
    const struct view l = matrix_identity(real, n);
    scatter_below_diagonal(l, 0.3, state);
    const int64_t steep = min64(n, STEEP_ORDER);
    for (int64_t j = 0; j < steep; j++)
        for (int64_t i = j + 1; i < steep; i++)
            matrix_set(l, i, j, -random_uniform(state, 0.855, 0.95));
    return l;
}

/* The first eighth of its inverse's columns climb to about 8 n in a few rows, and stay there. */
static struct view plateau_l(int64_t n, uint64_t *state)
{
    const struct view l = matrix_identity(real, n);
    double before = 0, height = 1;
    for (int64_t i = 1; i < n; i++) {
        const double lift =
            i < 2 + n / 8 ? 0 : fmax(0, fmin(0.9, (8.0 * (double)n - height) / before));
        matrix_set(l, i, i - 1, random_uniform(state, 0.1, 0.2) / (double)n - 1);
        if (lift > 0)
            matrix_set(l, i, i - 2, -lift);
        const double next = height + lift * before;
        before = height;
        height = next;
    }
    return l;
}

static struct view bad_l(int64_t n, uint64_t *state)
{
    const struct view l = steep_l(n, state), u = matrix_identity(real, n);
    scatter_below_diagonal(view_transposed(u), 0.5, state);
    return product_of(l, u);
}

/* U's first row adds a near-null direction that has nothing to do with the growth in inv(L). */
static struct view sweep_killer(struct view l, uint64_t *state)
{
    const int64_t n = l.rows;
    const struct view u = matrix_identity(real, n);
    const struct view weights = matrix_zero(real, 1, n);
    for (int64_t j = 0; j < n; j++)
        matrix_set(weights, 0, j, random_unit(state));
    const struct view row = product_of(weights, matrix_clone(l));
    double largest = 0;
    for (int64_t j = 0; j < n; j++)
        largest = fmax(largest, cabs(matrix_get(row, 0, j)));
    for (int64_t j = 0; j < n; j++)
        matrix_set(u, 0, j, matrix_get(row, 0, j) / largest * (j == 0 ? 1e-10 : -1));
    matrix_free(row);
    return product_of(l, u);
}

/* Off the diagonal, L and U link only odd indices with even ones. Those parts square to zero, so
 * the factors and the inverses of their blocks all have entries of a few bits. */
static struct view exact(int64_t n, uint64_t *state)
{
    const struct view l = matrix_identity(real, n), u = matrix_zero(real, n, n);
    int32_t *shuffle = allocate(n, sizeof *shuffle);
    for (int64_t j = 0; j < n; j++) {
        shuffle[j] = (int32_t)random_integer(state, j + 1, n);
        matrix_set(u, j, j, (double)random_integer(state, 1, 2));
    }
    for (int64_t even = 0; even < n; even += 2)
        for (int64_t odd = even + 1; odd < n; odd += 2) {
            matrix_set(l, odd, even, (double)random_integer(state, -1, 1) / 2);
            matrix_set(u, even, odd, (double)random_integer(state, -2, 2));
        }
    matrix_swap_rows(l, shuffle, n);
    free(shuffle);
    return product_of(l, u);
}

static struct view real_square(enum family family, const struct scalar *type, int64_t n,
                               uint64_t *state)
{
    switch (family) {
    case FAMILY_SMOOTH_KERNEL:
        return smooth_kernel(n, type);
    case FAMILY_BAD_L:
        return bad_l(n, state);
    case FAMILY_SWEEP_KILLER:
        return sweep_killer(steep_l(n, state), state);
    case FAMILY_MILD_KILLER:
        return sweep_killer(plateau_l(n, state), state);
    default:
        return exact(n, state);
    }
}

/* Makes a real matrix complex without rounding, and without changing its pivots: a quarter turn
 * of a row, or any common factor of a column, keeps the order of |re| + |im| in that column. */
static void turn_rows_and_columns(struct view a, uint64_t *state)
{
    static const double _Complex quarter_turns[] = {1, I, -1, -I};
    int64_t *turns = allocate(a.rows, sizeof *turns);
    for (int64_t i = 0; i < a.rows; i++)
        turns[i] = random_integer(state, 0, 3);
    for (int64_t j = 0; j < a.cols; j++) {
        const double _Complex factor = (1 + I) * quarter_turns[random_integer(state, 0, 3)];
        for (int64_t i = 0; i < a.rows; i++)
            matrix_set(a, i, j, matrix_get(a, i, j) * quarter_turns[turns[i]] * factor);
    }
    free(turns);
}

static void fill_randomly(struct view a, uint64_t *state)
{
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++) {
            const double real_part = random_unit(state);
            matrix_set(a, i, j, real_part + random_unit(state) * I);
        }
}

struct view family_matrix(enum family family, const struct scalar *type, int64_t rows, int64_t cols,
                          uint64_t seed)
{
    const struct view a = matrix_zero(type, rows, cols);
    if (family == FAMILY_RANDOM) {
        fill_randomly(a, &seed);
        return a;
    }
    const struct view square = real_square(family, type, max64(rows, cols), &seed);
    matrix_copy(a, view_cols(view_rows(square, 0, rows), 0, cols));
    matrix_free(square);
    if (type->components == 2)
        turn_rows_and_columns(a, &seed);
    return a;
}

static void shuffle(int64_t *items, int64_t count, uint64_t *state)
{
    for (int64_t i = 0; i < count; i++) {
        const int64_t other = random_integer(state, 0, i);
        items[i] = items[other];
        items[other] = i;
    }
}

static double _Complex random_scale(const struct scalar *type, uint64_t *state)
{
    static const double _Complex scales[] = {1, -1, 2, -2, I, -2 * I, 1 + I, 1 - I};
    return scales[random_integer(state, 0, 4 * type->components - 1)];
}

/* Each column is a run of ones between two cuts, which makes every minor 0, 1 or -1. A column adds
 * to the rank if it ends at a cut that no earlier one has used. */
struct view tied_matrix(const struct scalar *type, int64_t rows, int64_t cols, int64_t rank,
                        uint64_t seed)
{
    const struct view a = matrix_zero(type, rows, cols);
    int64_t *cuts = allocate(rows + 1, sizeof *cuts), *row_at = allocate(rows, sizeof *row_at);
    int64_t *col_at = allocate(cols, sizeof *col_at);
    double _Complex *row_scales = allocate(rows, sizeof *row_scales);
    shuffle(cuts, rows + 1, &seed);
    shuffle(row_at, rows, &seed);
    shuffle(col_at, cols, &seed);
    for (int64_t i = 0; i < rows; i++)
        row_scales[i] = random_scale(type, &seed);
    for (int64_t j = 0; j < cols; j++) {
        const int64_t from = cuts[random_integer(&seed, 0, min64(j, rank))];
        const int64_t to = cuts[j < rank ? j + 1 : random_integer(&seed, 0, rank)];
        const double _Complex scale = random_scale(type, &seed);
        for (int64_t i = min64(from, to); i < max64(from, to); i++)
            matrix_set(a, row_at[i], col_at[j], row_scales[i] * scale);
    }
    free(cuts);
    free(row_at);
    free(col_at);
    free(row_scales);
    return a;
}

struct view right_hand_sides(struct view a, enum trans op, int64_t count, uint64_t seed)
{
    const struct view wide_a = matrix_converted(wide_type(a.type), a);
    const struct view x = family_matrix(FAMILY_RANDOM, wide_a.type, a.rows, count, seed);
    const struct view wide_b = matrix_zero(wide_a.type, a.rows, count);
    matrix_add_product(wide_b, 1, op, wide_a, x);
    const struct view b = matrix_converted(a.type, wide_b);
    matrix_free(wide_a);
    matrix_free(x);
    matrix_free(wide_b);
    return b;
}

/* L U with its rows shuffled. Multipliers are 0 or +-1/2, and U is small and whole. */
static void make_product(struct view a, double scale, uint64_t *state)
{
    const struct scalar *wide = wide_type(a.type);
    const struct view l = matrix_zero(wide, a.rows, a.cols), u = matrix_zero(wide, a.cols, a.cols);
    const struct view product = matrix_zero(wide, a.rows, a.cols);
    int32_t *shuffle = allocate(a.cols, sizeof *shuffle);
    for (int64_t j = 0; j < a.cols; j++) {
        shuffle[j] = (int32_t)random_integer(state, j + 1, a.rows);
        matrix_set(l, j, j, 1);
        matrix_set(u, j, j, scale * (j % 2 && wide->components == 2 ? 4 * I : -2));
        for (int64_t i = j + 1; i < a.rows; i++)
            matrix_set(l, i, j, (double)random_integer(state, -1, 1) / 2);
        for (int64_t i = 0; i < j; i++)
            matrix_set(u, i, j, scale * (double)random_integer(state, -3, 3) * (1 + I));
    }
    matrix_add_product(product, 1, TRANSPOSE_NONE, l, u);
    matrix_swap_rows(product, shuffle, a.cols);
    matrix_copy(a, product);
    matrix_free(l);
    matrix_free(u);
    matrix_free(product);
    free(shuffle);
}

/* Each column has rows of its own, where the ties start ever further down. */
static void make_ties(struct view a, uint64_t *state)
{
    const double complex tied[] = {a.type->components == 2 ? 2 + 2 * I : 4, -4, 4};
    matrix_fill(a, 0);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = j; i < a.rows; i += a.cols)
            matrix_set(
                a, i, j,
                i < j * (a.rows / a.cols) ? 1 : tied[random_integer(state, 0, COUNT_OF(tied) - 1)]);
}

static void make_zero_columns(struct view a, uint64_t *state)
{
    matrix_fill(a, 0);
    for (int64_t j = 0; j + 1 < a.cols; j++)
        for (int64_t i = j; j != a.cols / 2 && i < a.rows; i += a.cols)
            matrix_set(a, i, j, ldexp(1, (int)random_integer(state, 0, 20)));
}

void make_leaf(struct view a, enum leaf_kind kind, uint64_t *state)
{
    if (kind == LEAF_DENSE)
        make_product(a, 1, state);
    else if (kind == LEAF_SUBNORMAL)
        make_product(a, a.type->is_double ? 0x1p-1060 : 0x1p-140, state);
    else if (kind == LEAF_TIED)
        make_ties(a, state);
    else
        make_zero_columns(a, state);
}
