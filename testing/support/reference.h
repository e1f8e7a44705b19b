/* Right answers that do not come from luge. */
#ifndef LUGE_TESTING_SUPPORT_REFERENCE_H
#define LUGE_TESTING_SUPPORT_REFERENCE_H
#include "testing/support/arrays.h"

/* Runs OpenBLAS's routine on those of member k's arrays that it takes, and returns its INFO. */
int reference(enum routine, const struct arrays *, int64_t k);

/* Solves A x = scale b for one column, and returns the scale. */
double reference_gesc2(struct view a, const int32_t *ipiv, const int32_t *jpiv, struct view b);

/* LU as the rules state it, for getrf, getrf_full or getc2; returns INFO. LAPACK has no getrf_full,
 * its releases differ in how ?getc2 breaks ties, and OpenBLAS cannot divide by a subnormal pivot.
 * This works in double precision, so only input on which nothing rounds gives luge's results. */
int unblocked_lu(enum routine, struct view a, int32_t *ipiv, int32_t *jpiv);

/* What the routine's search for a pivot compares. */
double pivot_size(enum routine, double _Complex value);

/* ?getc2's smin, for a matrix whose largest modulus is given. */
double least_pivot(const struct scalar *type, double largest);
#endif
