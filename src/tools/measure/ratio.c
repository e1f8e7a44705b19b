/* LAPACK's test ratios for one member of a batch. */
#include "tools/measure/lapack.h"
#include "tools/measure/residual.h"
#include "tools/message.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* Copies in complex double and without padding, which a check may overwrite. */
struct wide_member {
    struct view a, b, result_a, result_b;
    const struct problem *result;
    double epsilon;
    enum inverse_side side;
};

static struct view zeros(int64_t rows, int64_t cols)
{
    const struct scalar *wide = &scalars[PRECISION_Z];
    void *data = allocated(calloc((size_t)max64(1, rows * cols), wide->size));
    return view_of(wide, data, rows, cols, rows);
}

static double complex *at(struct view a, int64_t row, int64_t col)
{
    return (double complex *)view_at(a, row, col);
}

static struct view widened(struct view a)
{
    const struct view wide = zeros(a.rows, a.cols);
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

/* Whether no pivot had a larger alternative. One chosen by |re| + |im| may be sqrt(2) times
 * smaller. */
static bool pivots_are_largest(struct view lu, const struct scalar *type, bool searches_rows)
{
    const double bound = sqrt(type->components) * (1 + 8 * type->epsilon);
    for (int64_t k = 0; k < lu.rows; k++)
        for (int64_t i = k + 1; i < lu.rows; i++)
            if (modulus(*at(lu, i, k)) > bound ||
                (searches_rows && modulus(*at(lu, k, i)) > bound * modulus(*at(lu, k, k))))
                return false;
    return true;
}

double lu_ratio(const struct wide_member *member)
{
    const struct problem *result = member->result;
    const struct view a = member->a, lu = member->result_a;
    const bool is_full = tasks[result->task].has_col_pivots;
    const double unit = (double)a.rows * one_norm(a) * member->epsilon;
    if (!pivots_are_largest(lu, result->a.type, is_full) || !swap_rows(a, result->pivots) ||
        (is_full && !swap_rows(view_transposed(a), result->col_pivots)))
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

double cholesky_ratio(const struct wide_member *member)
{
    const struct view a = member->a, l = member->result_a, u = zeros(a.rows, a.cols);
    const double unit = (double)a.rows * one_norm(a) * member->epsilon;
    for (int64_t j = 0; j < a.cols; j++) {
        for (int64_t i = 0; i < j; i++)
            *at(l, i, j) = 0;
        for (int64_t i = j; i < a.rows; i++)
            *at(u, j, i) = conj(*at(l, i, j));
    }
    gemm(a, l, u);
    free(u.data);
    return scaled_norm(a, unit);
}

double inverse_ratio(const struct wide_member *member)
{
    const struct view left = member->side == SMALL_XA_MINUS_I ? member->result_a : member->a;
    const struct view right = member->side == SMALL_XA_MINUS_I ? member->a : member->result_a;
    const struct view residual = zeros(left.rows, left.cols);
    for (int64_t i = 0; i < left.rows; i++)
        *at(residual, i, i) = 1;
    gemm(residual, left, right);
    const double unit = (double)left.rows * one_norm(left) * one_norm(right) * member->epsilon;
    const double ratio = scaled_norm(residual, unit);
    free(residual.data);
    return ratio;
}

double solution_ratio(const struct wide_member *member)
{
    const struct view b = member->b, x = member->result_b;
    gemm(b, member->a, x);
    const double unit = one_norm(member->a) * member->epsilon;
    double worst = 0;
    for (int64_t j = 0; j < x.cols; j++)
        worst = fmax(worst,
                     scaled_norm(view_cols(b, j, j + 1), unit * one_norm(view_cols(x, j, j + 1))));
    return worst;
}

double member_ratio(const struct problem *original, const struct problem *result,
                    enum inverse_side side)
{
    const struct wide_member member = {widened(original->a),
                                       widened(original->b),
                                       widened(result->a),
                                       widened(result->b),
                                       result,
                                       result->a.type->epsilon,
                                       side};
    const double ratio = tasks[result->task].ratio(&member);
    free(member.a.data);
    free(member.b.data);
    free(member.result_a.data);
    free(member.result_b.data);
    return ratio;
}
