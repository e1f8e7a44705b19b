/* An inverse's last step, the pivots applied to its columns, costs nothing during the download. */
#ifndef LUGE_LINALG_LU_PERMUTATION_H
#define LUGE_LINALG_LU_PERMUTATION_H
#include "matrix/workspace.h"

/* Sets the workspace's `columns` to where each row of P A came from, or where each row of A went.
 */
void list_permutation(const struct workspace *, bool is_inverse);

/* From now on the matrix is stored times P. The pivots must all be known. */
void permute_when_stored(struct workspace *, struct matrix *);

/* Stores A, which is in core and holds inv(U) inv(L), as inv(A). */
void store_inverse(struct workspace *);
#endif
