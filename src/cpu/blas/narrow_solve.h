/* Substitution with a few right-hand sides, which is bound by reading the triangle. luge's threads
 * read it once between them, and the result's bits do not depend on their number. */
#ifndef LUGE_CPU_BLAS_NARROW_SOLVE_H
#define LUGE_CPU_BLAS_NARROW_SOLVE_H
#include "routine/call.h"

/* On one thread. X and Y have contiguous columns. */
struct narrow_kernels {
    void (*gemv)(struct view y, struct view a, struct view x); /* Y := Y - A X */
    void (*trsv)(struct region t, struct view x);              /* T has contiguous columns too */
};

const struct narrow_kernels *narrow_kernels_for(const struct scalar *);

struct narrow_solver {
    struct view x; /* room for the right-hand sides */
    void *scratch; /* 64 x 64 elements or more, which narrow_gemv leaves alone */
    int most_threads, threads_used;
};

/* For right-hand sides of that shape. False, with nothing to close, if out of memory. */
bool narrow_open(struct narrow_solver *, const struct scalar *, int64_t rows, int64_t cols,
                 int threads);
void narrow_close(struct narrow_solver *);

/* X := inv(op(T)) X, for columns of the solver's X. A general T stands for L U, as getrf left them.
 */
void narrow_solve(struct narrow_solver *, struct region t, enum trans, struct view x);

/* Y := Y - A X, for rows of the solver's X. */
void narrow_gemv(struct narrow_solver *, struct view y, struct view a, struct view x);
#endif
