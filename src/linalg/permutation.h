/* An inverse's last step, the pivots applied to its columns, costs nothing on the way home. */
#ifndef LUGE_LINALG_PERMUTATION_H
#define LUGE_LINALG_PERMUTATION_H
#include "matrix/workspace.h"

/* Column j of inv(U) inv(L) is column result[j] of inv(A). The pivots must all be known. */
const int32_t *columns_of_inverse(struct workspace *);

/* Stores A, which is in core and holds inv(U) inv(L), as inv(A). */
void store_inverse(struct workspace *);
#endif
