/* A = L L^H. An upper triangle is taken as its transpose, which is the lower one of conj(A). */
#ifndef LUGE_LINALG_CHOLESKY_CHOLESKY_H
#define LUGE_LINALG_CHOLESKY_CHOLESKY_H
#include "linalg/sweep.h"

/* Sets the workspace's info, and stores the factor. If A is in core, it may return with work still
 * queued, and the devices go on holding the factor. */
void cholesky_factor(struct workspace *);

/* B := inv(A) B. The factor is on the devices or in the caller's array. */
void cholesky_solve(struct workspace *, const struct call *);
#endif
