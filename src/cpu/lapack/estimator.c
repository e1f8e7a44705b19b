#include "cpu/lapack/estimator.h"

#include "base/square_root.h"
#include "cpu/blas/dense.h"

enum { MOST_ITERATIONS = 5 };

static double complex entry(struct view x, int64_t i)
{
    return scalar_load(x.type, view_at(x, i, 0));
}

static double one_norm(struct view x)
{
    double sum = 0;
    for (int64_t i = 0; i < x.rows; i++)
        sum += modulus_of(entry(x, i));
    return sum;
}

static int64_t first_largest(struct view x)
{
    int64_t index = 0;
    double most = 0;
    for (int64_t i = 0; i < x.rows; i++) {
        const double size = modulus_of(entry(x, i));
        index = size > most ? i : index;
        most = size > most ? size : most;
    }
    return index;
}

/* Replaces x and `signs` by x's signs. True if they are real, and `signs` had them already. */
static bool take_signs(struct view x, struct view signs)
{
    const bool is_real = x.type->components == 1;
    bool are_repeated = is_real;
    for (int64_t i = 0; i < x.rows; i++) {
        const double complex value = entry(x, i);
        const double size = modulus_of(value);
        const double complex sign = is_real                   ? (creal(value) >= 0 ? 1 : -1)
                                    : size > x.type->safe_min ? value / size
                                                              : 1;
        are_repeated &= entry(signs, i) == sign;
        scalar_store(x.type, view_at(x, i, 0), sign);
        scalar_store(x.type, view_at(signs, i, 0), sign);
    }
    return are_repeated;
}

/* The 1-norm of the first column of the result, or NaN. */
static double solved_norm(const struct estimator *estimator, enum trans trans, int64_t cols)
{
    const struct view x = view_cols(estimator->room, 0, cols);
    return estimator->solve(estimator->context, trans, x) ? one_norm(x) : NAN;
}

static void keep_vector(const struct estimator *estimator, int64_t col)
{
    if (estimator->vector.data)
        dense_copy(estimator->vector, view_cols(estimator->room, col, col + 1));
}

/* From the first solve's result, climbs to the column of the inverse that seems largest. */
static double climb(const struct estimator *estimator, enum trans trans, double estimate)
{
    const enum trans adjoint = trans == TRANSPOSE_NONE ? TRANSPOSE_CONJUGATE : TRANSPOSE_NONE;
    const struct view x = view_cols(estimator->room, 0, 1),
                      signs = view_cols(estimator->room, 2, 3);
    int64_t column = 0;
    for (int iteration = 1; isfinite(estimate) && !take_signs(x, signs); iteration++) {
        if (!isfinite(solved_norm(estimator, adjoint, 1)))
            return NAN;
        const double complex former = entry(x, column);
        column = first_largest(x);
        const double height = x.type->components == 1 ? creal(former) : modulus_of(former);
        if (iteration == MOST_ITERATIONS ||
            (iteration > 1 && height == modulus_of(entry(x, column))))
            break;
        for (int64_t i = 0; i < x.rows; i++)
            scalar_store(x.type, view_at(x, i, 0), i == column);
        const double before = estimate;
        estimate = solved_norm(estimator, trans, 1);
        keep_vector(estimator, 0);
        if (estimate <= before)
            break;
    }
    return estimate;
}

/* The alternating vector, which catches what the climb misses, shares the first pass over A. */
static double inverse_norm(const struct estimator *estimator, enum trans trans)
{
    const struct view room = estimator->room;
    const double n = (double)room.rows;
    for (int64_t i = 0; i < room.rows; i++) {
        scalar_store(room.type, view_at(room, i, 0), 1 / n);
        scalar_store(room.type, view_at(room, i, 1),
                     (i % 2 ? -1 : 1) * (1 + (i > 0 ? (double)i / (n - 1) : 0)));
        scalar_store(room.type, view_at(room, i, 2), 0);
    }
    const double first = solved_norm(estimator, trans, ESTIMATOR_SOLVED_COLUMNS);
    const double alternating = 2 * (one_norm(view_cols(room, 1, 2)) / (3 * n));
    if (!isfinite(alternating))
        return NAN;
    keep_vector(estimator, 0);
    const struct view saved = view_cols(room, 3, 4);
    dense_copy(saved, view_cols(room, 1, 2));
    const double estimate = room.rows == 1 ? first : climb(estimator, trans, first);
    if (alternating > estimate)
        keep_vector(estimator, 3);
    return alternating > estimate ? alternating : estimate;
}

double estimate_rcond(const struct estimator *estimator, enum norm norm, double anorm)
{
    const struct scalar *real = scalar_real(estimator->room.type);
    double complex rounded = 0;
    scalar_store(real, &rounded, anorm);
    if (anorm == 0 || !isfinite(creal(scalar_load(real, &rounded))))
        return anorm == 0 ? 0 : NAN;
    const double estimate =
        inverse_norm(estimator, norm == NORM_ONE ? TRANSPOSE_NONE : TRANSPOSE_CONJUGATE);
    scalar_store(real, &rounded, isfinite(estimate) ? 1 / estimate / anorm : NAN);
    return creal(scalar_load(real, &rounded));
}
