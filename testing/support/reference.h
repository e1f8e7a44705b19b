/* The CPU's answers, from LAPACKE. Each returns INFO. */
#ifndef LUGE_TESTING_SUPPORT_REFERENCE_H
#define LUGE_TESTING_SUPPORT_REFERENCE_H
#include "routine/call.h"

int reference_getrf(struct view a, int32_t *pivots);
int reference_getri(struct view a, const int32_t *pivots);
int reference_getrs(enum trans op, struct view a, const int32_t *pivots, struct view b);
int reference_getc2(struct view a, int32_t *ipiv, int32_t *jpiv);

/* Solves A x = scale b for one column, and returns the scale. */
double reference_gesc2(struct view a, const int32_t *ipiv, const int32_t *jpiv, struct view b);
#endif
