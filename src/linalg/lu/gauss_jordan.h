/* Inversion in one sweep of blocked Gauss-Jordan elimination, for a matrix that is in core. */
#ifndef LUGE_LINALG_LU_GAUSS_JORDAN_H
#define LUGE_LINALG_LU_GAUSS_JORDAN_H
#include "matrix/workspace.h"

/* Takes a plan with room for probes. False if they find the result inaccurate, as it is when inv(L)
 * is much larger than inv(A). Then, and if the matrix is singular, the caller's array is untouched.
 */
bool gauss_jordan_invert(struct workspace *);
#endif
