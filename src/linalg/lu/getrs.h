/* Solves from LU factors, which are on the devices or in the caller's array. B is dealt to the
 * devices like A, and goes through them in slabs if it must. */
#ifndef LUGE_LINALG_LU_GETRS_H
#define LUGE_LINALG_LU_GETRS_H
#include "matrix/workspace.h"

void solve_from_factors(struct workspace *, enum trans);

/* B is known to be the identity, so it is not loaded and its zeros are skipped. */
void solve_for_identity(struct workspace *);
#endif
