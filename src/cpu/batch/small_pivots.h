/* Whether a singular matrix's pivot is exactly zero depends on the order of the arithmetic. */
#ifndef LUGE_CPU_BATCH_SMALL_PIVOTS_H
#define LUGE_CPU_BATCH_SMALL_PIVOTS_H
#include "routine/call.h"

/* After a batch of LU or Cholesky in host memory: a member fails at its first pivot that may be
 * nothing but rounding. */
void batch_fail_small_pivots(const struct call *, int threads);
#endif
