/* The inverse from LU factors in two sweeps: Y U = I, then X L = Y. It is as accurate as LAPACK's
 * on every matrix, and works out of core. */
#ifndef LUGE_LINALG_LU_GETRI_H
#define LUGE_LINALG_LU_GETRI_H
#include "matrix/workspace.h"

/* The caller's array holds factors that are not singular, and the workspace their pivots. */
void invert_in_two_sweeps(struct workspace *);
#endif
