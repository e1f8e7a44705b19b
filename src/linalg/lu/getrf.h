/* P A = L U with partial pivoting, for any shape. */
#ifndef LUGE_LINALG_LU_GETRF_H
#define LUGE_LINALG_LU_GETRF_H
#include "matrix/workspace.h"

/* Sets the workspace's pivots and info, and stores the factors. If A is in core, it may
 * return with work still queued, and the devices go on holding the factors. */
void lu_factor(struct workspace *);

/* The same for A in core, but a singular A is not stored. */
void lu_factor_unless_singular(struct workspace *);

/* Starts loading A, which is in core, and factors its first columns while the rest arrives. That
 * gets their swaps and nothing more. Returns how many block columns were factored. */
int64_t lu_factor_while_loading(struct workspace *);
#endif
