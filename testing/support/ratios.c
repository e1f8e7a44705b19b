#include "testing/support/ratios.h"

#include "testing/support/matrix.h"

#include <complex.h>
#include <math.h>

double ratio_worst(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

static struct view widened(struct view a)
{
    return matrix_converted(wide_type(a.type), a);
}

static double magnitude(struct view a, int64_t row, int64_t col)
{
    const double _Complex value = matrix_get(a, row, col);
    if (cimag(value) == 0)
        return fabs(creal(value));
    /* cabs is slow, and needed only where the square leaves the range. */
    const double square = creal(value) * creal(value) + cimag(value) * cimag(value);
    return isnormal(square) ? sqrt(square) : cabs(value);
}

static double column_norm(struct view a, int64_t col)
{
    double sum = 0;
    for (int64_t i = 0; i < a.rows; i++)
        sum += magnitude(a, i, col);
    return sum;
}

static double norm(struct view a)
{
    double largest = 0;
    for (int64_t j = 0; j < a.cols; j++)
        largest = ratio_worst(largest, column_norm(a, j));
    return largest;
}

/* An infinite scale must not excuse the residual, nor a zero one spoil an exact result. */
static double in_units_of(double residual, double scale)
{
    if (!isfinite(scale))
        return NAN;
    return residual == 0 ? 0 : residual / scale;
}

bool pivots_in_range(const int32_t *pivots, int64_t count, int64_t rows)
{
    for (int64_t i = 0; i < count; i++)
        if (pivots[i] <= i || pivots[i] > rows)
            return false;
    return true;
}

/* Fills l and u, which start as zero, and returns the largest multiplier. */
static double split_factors(struct view lu, struct view l, struct view u)
{
    double largest = 0;
    for (int64_t j = 0; j < lu.cols; j++)
        for (int64_t i = 0; i < lu.rows; i++) {
            matrix_set(i > j ? l : u, i, j, matrix_get(lu, i, j));
            if (i == j)
                matrix_set(l, i, j, 1);
            if (i > j)
                largest = fmax(largest, magnitude(lu, i, j));
        }
    return largest;
}

double ratio_of_residual(struct view r, struct view a)
{
    return in_units_of(norm(r), (double)a.cols * norm(a) * a.type->epsilon);
}

double ratio_of_factors(struct view a, struct view lu, const int32_t *pivots)
{
    const int64_t steps = min64(a.rows, a.cols);
    if (!pivots_in_range(pivots, steps, a.rows))
        return INFINITY;
    const struct view residual = widened(a);
    const struct view l = matrix_zero(residual.type, a.rows, steps);
    const struct view u = matrix_zero(residual.type, steps, a.cols);
    const double multiplier = split_factors(lu, l, u);
    matrix_swap_rows(residual, pivots, steps);
    matrix_add_product(residual, -1, TRANSPOSE_NONE, l, u);
    const double ratio = ratio_of_residual(residual, a);
    matrix_free(residual);
    matrix_free(l);
    matrix_free(u);

    /* Pivoting by |re| + |im| lets a complex multiplier reach the square root of two. */
    const double bound = sqrt(a.type->components) * (1 + 8 * a.type->epsilon);
    return multiplier > bound ? INFINITY : ratio;
}

double ratio_of_solution(enum trans op, struct view a, struct view x, struct view b)
{
    const struct view wide_a = widened(a), wide_x = widened(x), residual = widened(b);
    matrix_add_product(residual, -1, op, wide_a, wide_x);
    const double scale = norm(op == TRANSPOSE_NONE ? a : view_transposed(a)) * a.type->epsilon;
    double worst = 0;
    for (int64_t j = 0; j < x.cols; j++)
        worst =
            ratio_worst(worst, in_units_of(column_norm(residual, j), scale * column_norm(x, j)));
    matrix_free(wide_a);
    matrix_free(wide_x);
    matrix_free(residual);
    return worst;
}

double ratio_of_inverse(struct view a, struct view x)
{
    const struct view wide_a = widened(a), wide_x = widened(x);
    const struct view residual = matrix_identity(wide_a.type, a.rows);
    matrix_add_product(residual, -1, TRANSPOSE_NONE, wide_x, wide_a);
    const double ratio =
        in_units_of(norm(residual), (double)a.rows * norm(a) * norm(x) * a.type->epsilon);
    matrix_free(wide_a);
    matrix_free(wide_x);
    matrix_free(residual);
    return ratio;
}
