/* The checks of routines that take one triangle. An upper one is read as its adjoint. */
#include "routine/call.h"
#include "tools/measure/parallel.h"
#include "tools/measure/residual.h"
#include "tools/message.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_ROWS = 64 };

/* A matrix whose lower triangle is in memory, or comes from the generator. */
struct lower {
    const struct problem *problem;
    enum { STORED, AS_GENERATED } source;
};

static enum structure structure_of(struct lower a)
{
    return tasks[a.problem->task].structure;
}

static double complex mirrored(struct lower a, double complex x)
{
    return structure_of(a) == STRUCTURE_SYMMETRIC ? x : conj(x);
}

static double complex element(struct lower lower, int64_t row, int64_t col)
{
    const struct view a = lower.problem->a;
    const struct task_row *task = &tasks[lower.problem->task];
    if (lower.source == AS_GENERATED)
        return task->is_given_factors ? triangles_element(a, row, col)
                                      : symmetric_element(a, task->structure, row, col);
    return task->is_upper ? conj(scalar_load(a.type, view_at(a, col, row)))
                          : scalar_load(a.type, view_at(a, row, col));
}

struct triangle_product {
    struct lower a;
    enum uplo part;
    const double complex *x;
    double complex *y;
    double *squares; /* of each row */
};

static void multiply_band(void *context, int64_t top, int64_t bottom)
{
    const struct triangle_product *job = context;
    const int64_t end = job->part == UPLO_LOWER ? bottom : job->a.problem->a.cols;
    long double complex sums[BAND_ROWS] = {0};
    for (int64_t j = job->part == UPLO_UPPER ? top : 0; j < end; j++) {
        const struct range rows =
            region_rows((struct region){.uplo = job->part}, j, (struct range){top, bottom});
        for (int64_t i = rows.begin; i < rows.end; i++) {
            const double complex x =
                i >= j ? element(job->a, i, j) : mirrored(job->a, element(job->a, j, i));
            sums[i - top] += x * job->x[j];
            job->squares[i] += creal(x) * creal(x) + cimag(x) * cimag(x);
        }
    }
    for (int64_t i = top; i < bottom; i++)
        job->y[i] = (double complex)sums[i - top];
}

/* y = M x, for that part of the symmetric matrix. Returns M's Frobenius norm. */
static double multiply_part(struct lower a, enum uplo part, const double complex *x,
                            double complex *y)
{
    const int64_t n = a.problem->a.rows;
    struct triangle_product job = {a, part, x, y, allocated(calloc((size_t)n, sizeof(double)))};
    parallel_for(n, BAND_ROWS, multiply_band, &job);
    double sum = 0;
    for (int64_t i = 0; i < n; i++)
        sum += job.squares[i];
    free(job.squares);
    return sqrt(sum);
}

static void exchange(double complex *x, int64_t row, int32_t pivot)
{
    const double complex displaced = x[row];
    x[row] = x[abs(pivot) - 1];
    x[abs(pivot) - 1] = displaced;
}

/* y := D L^T y, where L = P1 L1 P2 L2 ... Returns the Frobenius norm of the factors. */
static double multiply_by_d_lt(struct lower f, double complex *y)
{
    const int32_t *pivots = f.problem->pivots;
    double squares = 0;
    for (int64_t k = 0, last = 0; k < f.problem->a.rows; k = last + 1) {
        last = k + (pivots[k] < 0);
        exchange(y, last, pivots[k]);
        for (int64_t j = k; j <= last; j++) {
            long double complex sum = y[j];
            for (int64_t i = j; i < f.problem->a.rows; i++) {
                const double complex l = mirrored(f, element(f, i, j));
                sum += i > last ? l * y[i] : 0;
                squares += creal(l) * creal(l) + cimag(l) * cimag(l);
            }
            y[j] = (double complex)sum;
        }
        const double complex first = y[k], below = last > k ? element(f, last, k) : 0;
        y[k] = element(f, k, k) * first + mirrored(f, below) * y[last];
        if (last > k)
            y[last] = below * first + element(f, last, last) * y[last];
    }
    return sqrt(squares);
}

static void multiply_by_l(struct lower f, double complex *y)
{
    const int32_t *pivots = f.problem->pivots;
    for (int64_t last = f.problem->a.rows - 1, k = 0; last >= 0; last = k - 1) {
        k = last - (pivots[last] < 0);
        for (int64_t j = k; j <= last; j++)
            for (int64_t i = last + 1; i < f.problem->a.rows; i++)
                y[i] += element(f, i, j) * y[j];
        exchange(y, last, pivots[last]);
    }
}

/* v->found = A x, from A's factors. Returns their norm, or NaN if the pivots are impossible. */
static double multiply_factors(struct lower f, const double complex *x, const struct probe *v)
{
    const int64_t n = f.problem->a.rows;
    if (structure_of(f) == STRUCTURE_DEFINITE) {
        double complex *between = allocated(calloc((size_t)n, sizeof *between));
        multiply_part(f, UPLO_UPPER, x, between);
        const double norm = multiply_part(f, UPLO_LOWER, between, v->found);
        free(between);
        return norm;
    }
    if (!pivots_are_regular(view_of(integer_type(WIDTH_32), f.problem->pivots, n, 1, n),
                            UPLO_LOWER))
        return NAN;
    memcpy(v->found, x, (size_t)n * sizeof *x);
    const double norm = multiply_by_d_lt(f, v->found);
    multiply_by_l(f, v->found);
    return norm;
}

double symmetric_factors_residual(const struct problem *problem, const struct probe *v)
{
    const double a_norm =
        multiply_part((struct lower){problem, AS_GENERATED}, UPLO_GENERAL, v->x, v->expected);
    if (isnan(multiply_factors((struct lower){problem, STORED}, v->x, v)))
        return INFINITY;
    return scaled_error(problem->a, v->found, v->expected, a_norm, sqrt((double)problem->a.rows));
}

double symmetric_solution_residual(const struct problem *problem, const struct probe *v)
{
    const struct lower a = {problem, AS_GENERATED};
    const double x_norm = multiply(problem->b, UPLO_GENERAL, NO_SEED, v->x, v->halfway);
    const double a_norm = tasks[problem->task].is_given_factors
                              ? multiply_factors(a, v->halfway, v)
                              : multiply_part(a, UPLO_GENERAL, v->halfway, v->found);
    multiply(problem->b, UPLO_GENERAL, SEED_B, v->x, v->expected);
    return scaled_error(problem->a, v->found, v->expected, a_norm, x_norm);
}

double symmetric_system_residual(const struct problem *problem, const struct probe *v)
{
    return fmax(symmetric_factors_residual(problem, v), symmetric_solution_residual(problem, v));
}

/* X is symmetric, so A X - I is as small as X A - I. */
double symmetric_inverse_residual(const struct problem *problem, const struct probe *v)
{
    const double x_norm =
        multiply_part((struct lower){problem, STORED}, UPLO_GENERAL, v->x, v->halfway);
    const double a_norm = multiply_factors((struct lower){problem, AS_GENERATED}, v->halfway, v);
    return scaled_error(problem->a, v->found, v->x, a_norm, x_norm);
}
