#include "tools/measure/residual.h"

#include "tools/measure/lapack.h"
#include "tools/message.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { FEW = 8 };

/* No element is near zero, where it would hide a column, and no two are alike, which would hide
 * their exchange. Two of a few right-hand sides differ in sign in one of the first rounds. */
static void draw_probe(double complex *x, int64_t length, int64_t round)
{
    for (int64_t i = 0; i < length; i++) {
        const double uniform = random_real(SEED_PROBE, i, round);
        x[i] =
            copysign(fabs(uniform) + 0.5, i >= FEW ? uniform : (double)(i >> round % 3 & 1) - 0.5);
    }
}

double scaled_error(struct view a, const double complex *found, const double complex *expected,
                    double a_norm, double x_norm)
{
    const double unit = a.type->epsilon * a_norm * x_norm; /* a_norm is n a */
    if (!isnormal(unit))
        return INFINITY;
    double largest = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        const double error = cabs(found[i] - expected[i]);
        if (isnan(error))
            return INFINITY;
        largest = fmax(largest, error);
    }
    return largest / unit;
}

bool swap_rows(struct view a, const int32_t *pivots)
{
    for (int64_t i = 0; i < a.rows; i++) {
        if (pivots[i] <= i || pivots[i] > a.rows)
            return false;
        for (int64_t j = 0; j < a.cols; j++) {
            double complex *upper = (double complex *)view_at(a, i, j);
            double complex *lower = (double complex *)view_at(a, pivots[i] - 1, j);
            const double complex displaced = *upper;
            *upper = *lower;
            *lower = displaced;
        }
    }
    return true;
}

static bool interchange(double complex *x, const int32_t *pivots, int64_t length)
{
    return swap_rows(view_of(&scalars[PRECISION_Z], x, length, 1, length), pivots);
}

double lu_residual(const struct problem *problem, const struct probe *v)
{
    const struct view factors = problem->a;
    const double a_norm = multiply(factors, UPLO_GENERAL, SEED_A, v->x, v->expected);
    if (!interchange(v->expected, problem->pivots, factors.rows) ||
        (tasks[problem->task].has_col_pivots &&
         !interchange(v->x, problem->col_pivots, factors.rows)))
        return INFINITY;
    multiply(factors, UPLO_UPPER, NO_SEED, v->x, v->halfway);
    multiply(factors, UPLO_LOWER, NO_SEED, v->halfway, v->found);
    return scaled_error(factors, v->found, v->expected, a_norm, sqrt((double)factors.rows));
}

/* Of A X = B, where `b_x` is B times the probe. */
static double solution_residual(struct view a, struct view solution, const double complex *b_x,
                                const struct probe *v)
{
    const double x_norm = multiply(solution, UPLO_GENERAL, NO_SEED, v->x, v->halfway);
    const double a_norm = multiply(a, UPLO_GENERAL, SEED_A, v->halfway, v->found);
    return scaled_error(a, v->found, b_x, a_norm, x_norm);
}

double inverse_residual(const struct problem *problem, const struct probe *v)
{
    const struct view inverse = problem->a;
    if (v->side == SMALL_AX_MINUS_I)
        return solution_residual(inverse, inverse, v->x, v);
    const double a_norm = multiply(inverse, UPLO_GENERAL, SEED_A, v->x, v->halfway);
    const double x_norm = multiply(inverse, UPLO_GENERAL, NO_SEED, v->halfway, v->found);
    return scaled_error(inverse, v->found, v->x, a_norm, x_norm);
}

double lu_solution_residual(const struct problem *problem, const struct probe *v)
{
    const double of_factors = lu_residual(problem, v);
    multiply(problem->b, UPLO_GENERAL, SEED_B, v->x, v->expected);
    return fmax(of_factors, solution_residual(problem->a, problem->b, v->expected, v));
}

double lu_identity_residual(const struct problem *problem, const struct probe *v)
{
    const double of_factors = lu_residual(problem, v);
    return fmax(of_factors, solution_residual(problem->a, problem->b, v->x, v));
}

/* The rest have the upper triangle of A as it is in memory, and B as it was generated. */
static double after_upper(const struct problem *problem, const struct probe *v, double *a_norm)
{
    const double x_norm = multiply(problem->b, UPLO_GENERAL, NO_SEED, v->x, v->halfway);
    *a_norm = multiply(problem->a, UPLO_UPPER, NO_SEED, v->halfway, v->found);
    multiply(problem->b, UPLO_GENERAL, SEED_B, v->x, v->expected);
    return x_norm;
}

double trsm_residual(const struct problem *problem, const struct probe *v)
{
    double a_norm = 0;
    const double x_norm = after_upper(problem, v, &a_norm);
    return scaled_error(problem->a, v->found, v->expected, a_norm, x_norm);
}

double substitution_residual(const struct problem *problem, const struct probe *v)
{
    double a_norm = 0;
    const double x_norm = after_upper(problem, v, &a_norm);
    multiply(problem->a, UPLO_LOWER, NO_SEED, v->found, v->halfway);
    return interchange(v->expected, problem->pivots, problem->a.rows)
               ? scaled_error(problem->a, v->halfway, v->expected, a_norm, x_norm)
               : INFINITY;
}

double trtri_residual(const struct problem *problem, const struct probe *v)
{
    const double t_norm = multiply(problem->b, UPLO_UPPER, NO_SEED, v->x, v->halfway);
    const double x_norm = multiply(problem->a, UPLO_UPPER, NO_SEED, v->halfway, v->found);
    return scaled_error(problem->a, v->found, v->x, t_norm, x_norm);
}

double gemm_residual(const struct problem *problem, const struct probe *v)
{
    const struct view a = problem->a;
    multiply(problem_c(problem), UPLO_GENERAL, NO_SEED, v->x, v->found);
    const double b_norm = multiply(a, UPLO_GENERAL, SEED_B, v->x, v->halfway);
    const double a_norm = multiply(a, UPLO_GENERAL, SEED_A, v->halfway, v->expected);
    return scaled_error(a, v->found, v->expected, a_norm, b_norm);
}

/* C is the upper triangle of A^T A or A^H A, so x^T C x or x^H C x is a sum of squares of A x. */
double rank_k_residual(const struct problem *problem, const struct probe *v)
{
    const struct view a = problem->a, c = problem->b;
    const bool is_hermitian = tasks[problem->task].is_complex;
    for (int64_t i = 0; is_hermitian && i < a.rows; i++)
        v->x[i] *= cexp(I * (double)i);
    const double a_norm = multiply(a, UPLO_GENERAL, SEED_A, v->x, v->expected);
    multiply(c, UPLO_UPPER, NO_SEED, v->x, v->found);
    long double complex error = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        const double complex diagonal = scalar_load(c.type, view_at(c, i, i)) * v->x[i];
        error += is_hermitian
                     ? 2 * creal(conj(v->x[i]) * (v->found[i] - diagonal)) +
                           conj(v->x[i]) * diagonal - conj(v->expected[i]) * v->expected[i]
                     : v->x[i] * (2 * v->found[i] - diagonal) - v->expected[i] * v->expected[i];
    }
    return scaled_error(view_rows(a, 0, 1), &(double complex){error}, &(double complex){0}, a_norm,
                        a_norm);
}

/* Against OpenBLAS's value, which is kept, as it may take far longer than what is timed. */
double value_residual(const struct problem *problem, const struct probe *v)
{
    (void)v;
    static struct problem known;
    static double right;
    const struct scalar *real = scalar_real(problem->a.type);
    if (known.task != problem->task || known.a.type != problem->a.type ||
        known.a.rows != problem->a.rows) {
        known = *problem;
        known.value = &right;
        const struct call_binding lapack = lapack_bind(openblas_library(), &known);
        binding_run(&lapack, &known);
        free(lapack.context);
    }
    const double complex found = scalar_load(real, problem->value),
                         expected = scalar_load(real, &right);
    return scaled_error(view_rows(problem->a, 0, 1), &found, &expected, creal(expected),
                        sqrt((double)problem->a.rows));
}

double residual_ratio(const struct problem *problem, enum inverse_side side, int64_t round)
{
    const int64_t length = max64(problem->a.cols, problem->b.cols);
    double complex *x = allocated(calloc((size_t)length, 4 * sizeof *x));
    draw_probe(x, length, round);
    const struct probe probe = {x, x + length, x + 2 * length, x + 3 * length, side};
    const double ratio = tasks[problem->task].residual(problem, &probe);
    free(x);
    return ratio;
}
