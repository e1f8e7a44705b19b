/* The CPU's answers, from LAPACKE. Each returns INFO. */
#ifndef LUGE_TESTING_HARNESS_REFERENCE_H
#define LUGE_TESTING_HARNESS_REFERENCE_H
#include "base/call.h"

int reference_getrf(struct view a, int32_t *pivots);
int reference_getri(struct view a, const int32_t *pivots);
int reference_getrs(enum transposition op, struct view a, const int32_t *pivots, struct view b);
#endif
