/* Cholesky's method on one thread, for matrices that a cache holds. */
#ifndef LUGE_CPU_BATCH_SMALL_CHOLESKY_H
#define LUGE_CPU_BATCH_SMALL_CHOLESKY_H
#include "base/region.h"

/* In place, for a lower triangle with contiguous columns; the upper one is scratch. Returns INFO.
 */
int32_t small_potf2(struct view a);

/* These work in a square of scratch with contiguous columns, and touch only A's triangle. */
int32_t small_potrf(struct view scratch, struct region a);
void small_potrs(struct view scratch, struct region a, struct view b);
#endif
