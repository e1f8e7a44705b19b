/* The estimate of a condition number that LAPACK makes, by Hager's method as Higham refined it. */
#ifndef LUGE_CPU_LAPACK_ESTIMATOR_H
#define LUGE_CPU_LAPACK_ESTIMATOR_H
#include "routine/call.h"

enum { ESTIMATOR_COLUMNS = 4, ESTIMATOR_SOLVED_COLUMNS = 2 };

struct estimator {
    struct view room; /* for that many vectors, with contiguous columns */

    /* X := inv(op(A)) X, for the room's first columns. False if that has failed. */
    bool (*solve)(void *context, enum trans, struct view x);
    void *context;

    struct view vector; /* unless null, gets the solution that the estimate is the norm of */
};

/* LAPACK leaves that in the second column of WORK, and its own ?latdf takes it from there. */
static inline struct view estimator_vector_of(const struct call *call)
{
    char *second = call->work ? (char *)call->work + call->n * (int64_t)call->type->size : NULL;
    return view_of(call->type, second, call->n, 1, call->n);
}

/* The reciprocal, in the 1-norm or the infinity norm, of a matrix with no zero pivot. It is not
 * finite if `anorm` or a solve is not: LAPACK's versions differ there, and scale their solves. */
double estimate_rcond(const struct estimator *, enum norm, double anorm);
#endif
