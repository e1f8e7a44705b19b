/* Inversion in one sweep of blocked Gauss-Jordan elimination, for a matrix that is in core. */
#ifndef LUGE_LINALG_GAUSS_JORDAN_H
#define LUGE_LINALG_GAUSS_JORDAN_H
#include "matrix/workspace.h"

enum sweep_start {
    FROM_MATRIX,  /* factors each panel as it goes: 2 n^3 flops */
    FROM_FACTORS, /* finishes what LU began, given its pivots: 4/3 n^3 flops */
};

/* False if the guard found inv(L) too large for one sweep to be accurate. Then, and if the matrix
 * is singular, the caller's array is untouched. */
bool gauss_jordan_invert(struct workspace *, enum sweep_start);
#endif
