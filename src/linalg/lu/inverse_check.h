/* Estimates LAPACK's test ratio of an inverse X that replaces A in core, from |v - X (A v)| for
 * some random vectors v. Each v is zero outside one group of block columns: with all of them, the
 * harmless rounding of a dominant diagonal would add up to a false alarm. */
#ifndef LUGE_LINALG_LU_INVERSE_CHECK_H
#define LUGE_LINALG_LU_INVERSE_CHECK_H
#include "matrix/workspace.h"

/* Once A's loads have begun, and before anything awaits them. It forms A v as the blocks arrive. */
void inverse_check_begin(struct workspace *);

/* With inv(U) inv(L) in A's place, and all pivots known. */
bool inverse_check_passes(const struct workspace *);
#endif
