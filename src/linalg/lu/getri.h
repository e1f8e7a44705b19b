/* The two ways to invert a general matrix. */
#ifndef LUGE_LINALG_LU_GETRI_H
#define LUGE_LINALG_LU_GETRI_H
#include "matrix/workspace.h"

/* From LU factors: Y U = I, then X L = Y. It is as accurate as LAPACK's on every matrix, and works
 * out of core. The caller's array holds factors that are not singular, and the workspace their
 * pivots. */
void invert_in_two_sweeps(struct workspace *);

/* In one sweep of blocked Gauss-Jordan elimination, in core, by a plan with room for probes. False
 * if they find the result inaccurate, as it is when inv(L) is much larger than inv(A). Then, and if
 * the matrix is singular, the caller's array is untouched. */
bool gauss_jordan_invert(struct workspace *);
#endif
