/* Solves with a few right-hand sides, which are columns of the solver's X. */
#ifndef LUGE_CPU_LAPACK_SOLVE_H
#define LUGE_CPU_LAPACK_SOLVE_H
#include "cpu/blas/narrow_solve.h"

/* X := inv(op(A)) X, with the triangle or the factors that are the call's A, but not LU's pivots. A
 * symmetric matrix ignores op. */
void solve_with_factors(struct narrow_solver *, const struct call *, enum trans, struct view x);

/* That for sytrf's factors. */
void narrow_sytrs(struct narrow_solver *, const struct call *, struct view x);
#endif
