/* LAPACK's test ratios: residuals in the 1-norm, in units of what rounding alone should cause.
 * They are worked out in double precision. A NaN in a result gives NaN, so test with
 * `ratio < RATIO_LIMIT` or ratio_worst, never with `>=` or fmax. */
#ifndef LUGE_TESTING_SUPPORT_RATIOS_H
#define LUGE_TESTING_SUPPORT_RATIOS_H
#include "routine/call.h"

enum { RATIO_LIMIT = 30 };

/* i <= pivots[i - 1] <= rows, for i from 1 to count. */
bool pivots_in_range(const int32_t *pivots, int64_t count, int64_t rows);

/* |P A - L U| / (cols |A| eps). Infinite if a pivot is out of range or a multiplier is too large
 * to have come from partial pivoting. */
double ratio_of_factors(struct view a, struct view lu, const int32_t *pivots);

/* |R| / (cols |A| eps). */
double ratio_of_residual(struct view r, struct view a);

/* The worst column's |b - op(A) x| / (|op(A)| |x| eps). */
double ratio_of_solution(enum trans op, struct view a, struct view x, struct view b);

/* |I - X A| / (n |A| |X| eps). */
double ratio_of_inverse(struct view a, struct view x);

/* The larger, or NaN if either is. */
double ratio_worst(double a, double b);
#endif
