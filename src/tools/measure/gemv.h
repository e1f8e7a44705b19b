/* Matrix times vector for the checks: in complex double whatever the matrix's type, on all cores,
 * and with no code in common with what is checked. */
#ifndef LUGE_TOOLS_MEASURE_GEMV_H
#define LUGE_TOOLS_MEASURE_GEMV_H
#include "tools/measure/random.h"

/* y = M x, where M is `a` as it stands. Returns M's Frobenius norm. */
double multiply_stored(struct view a, const double _Complex *x, double _Complex *y);

/* The same, where M is what fill_random(a, seed) would write. */
double multiply_random(struct view a, enum seed seed, const double _Complex *x, double _Complex *y);

/* y = U x and y = L x, for the factors that getrf packs into a square. */
void multiply_upper(struct view factors, const double _Complex *x, double _Complex *y);
void multiply_unit_lower(struct view factors, const double _Complex *x, double _Complex *y);
#endif
