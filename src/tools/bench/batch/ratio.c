#include "tools/bench/batch/ratio.h"

#include "tools/bench/with_openblas.h"
#include "tools/message.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* Every matrix here but the member itself is complex double, with no padding. */
static struct view zeros(int64_t rows, int64_t cols)
{
    const struct scalar *wide = &scalars[PRECISION_Z];
    return view_of(wide, allocated(calloc((size_t)(rows * cols), wide->size)), rows, cols, rows);
}

static double complex *at(struct view a, int64_t row, int64_t col)
{
    return (double complex *)view_at(a, row, col);
}

static struct view widened(const struct batch *batch, const struct series *series, int64_t index)
{
    const struct view a = batch_matrix(batch, series, index), wide = zeros(a.rows, a.cols);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            *at(wide, i, j) = scalar_load(a.type, view_at(a, i, j));
    return wide;
}

/* No element here is so extreme as to need cabs, which is slow. */
static double modulus(double complex z)
{
    return sqrt(creal(z) * creal(z) + cimag(z) * cimag(z));
}

/* Infinite if there is a NaN. */
static double one_norm(struct view a)
{
    double largest = 0;
    for (int64_t j = 0; j < a.cols; j++) {
        double sum = 0;
        for (int64_t i = 0; i < a.rows; i++)
            sum += modulus(*at(a, i, j));
        largest = isnan(sum) ? INFINITY : fmax(largest, sum);
    }
    return largest;
}

static double scaled_norm(struct view residual, double unit)
{
    return isnormal(unit) ? one_norm(residual) / unit : INFINITY;
}

/* C -= A B, where A is square. */
static void gemm(struct view c, struct view a, struct view b)
{
    void (*zgemm)(const char *, const char *, const int *m, const int *n, const int *k,
                  const void *alpha, const void *a, const int *lda, const void *b, const int *ldb,
                  const void *beta, void *c, const int *ldc) =
        symbol_in(openblas_library(), "zgemm_");
    const int rows = (int)c.rows, cols = (int)c.cols;
    const double complex minus_one = -1, one = 1;
    zgemm("N", "N", &rows, &cols, &rows, &minus_one, a.data, &rows, b.data, &rows, &one, c.data,
          &rows);
}

/* Whether no pivot had a larger rival. One chosen by |re| + |im| may be sqrt(2) times smaller. */
static bool pivots_are_largest(struct view lu, const struct batch *batch)
{
    const double bound = sqrt(batch->type->components) * (1 + 8 * batch->type->epsilon);
    const bool searches_rows = batch->pivoting != PIVOTING_PARTIAL;
    for (int64_t k = 0; k < lu.rows; k++)
        for (int64_t i = k + 1; i < lu.rows; i++)
            if (modulus(*at(lu, i, k)) > bound ||
                (searches_rows && modulus(*at(lu, k, i)) > bound * modulus(*at(lu, k, k))))
                return false;
    return true;
}

static double factors_ratio(struct view a, struct view lu, const struct batch *result,
                            int64_t index)
{
    const double unit = (double)a.rows * one_norm(a) * result->type->epsilon;
    if (!pivots_are_largest(lu, result) ||
        !swap_rows(a, member_integers(&result->row_pivots, index)) ||
        (result->pivoting != PIVOTING_PARTIAL &&
         !swap_rows(view_transposed(a), member_integers(&result->col_pivots, index))))
        return INFINITY;
    const struct view l = zeros(a.rows, a.cols);
    for (int64_t j = 0; j < a.cols; j++) {
        *at(l, j, j) = 1;
        for (int64_t i = j + 1; i < a.rows; i++) {
            *at(l, i, j) = *at(lu, i, j);
            *at(lu, i, j) = 0;
        }
    }
    gemm(a, l, lu);
    free(l.data);
    return scaled_norm(a, unit);
}

static double inverse_ratio(struct view left, struct view right, double epsilon)
{
    const struct view residual = zeros(left.rows, left.cols);
    for (int64_t i = 0; i < left.rows; i++)
        *at(residual, i, i) = 1;
    gemm(residual, left, right);
    const double ratio =
        scaled_norm(residual, (double)left.rows * one_norm(left) * one_norm(right) * epsilon);
    free(residual.data);
    return ratio;
}

static double solution_ratio(struct view a, struct view x, struct view b, double epsilon)
{
    gemm(b, a, x);
    const double unit = one_norm(a) * epsilon;
    double worst = 0;
    for (int64_t j = 0; j < x.cols; j++)
        worst = fmax(worst,
                     scaled_norm(view_cols(b, j, j + 1), unit * one_norm(view_cols(x, j, j + 1))));
    return worst;
}

double member_ratio(const struct batch *original, int64_t source, const struct batch *result,
                    int64_t index, enum inverse_side side)
{
    const bool solves = result->routine == ROUTINE_GETRS;
    const double epsilon = result->type->epsilon;
    const struct view a = widened(original, &original->a, source);
    const struct view x = widened(result, solves ? &result->b : &result->a, index);
    double ratio = 0;
    if (solves) {
        const struct view b = widened(original, &original->b, source);
        ratio = solution_ratio(a, x, b, epsilon);
        free(b.data);
    } else if (result->routine == ROUTINE_GETRF) {
        ratio = factors_ratio(a, x, result, index);
    } else {
        ratio =
            side == SMALL_XA_MINUS_I ? inverse_ratio(x, a, epsilon) : inverse_ratio(a, x, epsilon);
    }
    free(a.data);
    free(x.data);
    return ratio;
}
