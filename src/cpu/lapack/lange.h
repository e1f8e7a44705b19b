/* The norms of a matrix, of a triangle, or of the symmetric matrix that a triangle stands for. */
#ifndef LUGE_CPU_LAPACK_LANGE_H
#define LUGE_CPU_LAPACK_LANGE_H
#include "base/square_root.h"
#include "routine/call.h"

/* Takes the most threads that it may use, and leaves how many it did. */
double region_norm(struct region, enum structure, enum norm, int *threads);

/* What the norm of A is called for A's transpose. */
static inline enum norm norm_transposed(enum norm norm)
{
    return norm == NORM_ONE ? NORM_INFINITY : norm == NORM_INFINITY ? NORM_ONE : norm;
}

/* A NaN wins. */
static inline double larger_norm(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

/* Of two columns' norms, or for the infinity norm two rows'. */
static inline double norms_combined(enum norm norm, double a, double b)
{
    return norm == NORM_FROBENIUS ? hypotenuse(a, b) : larger_norm(a, b);
}

/* Of two parts of one column. */
static inline double parts_combined(enum norm norm, double a, double b)
{
    return norm == NORM_ONE ? a + b : norms_combined(norm, a, b);
}
#endif
