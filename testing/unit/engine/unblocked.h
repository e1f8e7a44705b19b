/* LU as LAPACK's ?getf2 does it, one element at a time. */
#ifndef LUGE_TESTING_UNIT_ENGINE_UNBLOCKED_H
#define LUGE_TESTING_UNIT_ENGINE_UNBLOCKED_H
#include "base/view.h"

/* Fills in LAPACK's ipiv, and returns its INFO. */
int64_t unblocked_lu(struct view a, int32_t *pivots);
#endif
