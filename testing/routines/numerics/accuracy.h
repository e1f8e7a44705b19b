#ifndef LUGE_TESTING_ROUTINES_NUMERICS_ACCURACY_H
#define LUGE_TESTING_ROUTINES_NUMERICS_ACCURACY_H
#include "testing/support/route.h"

/* Puts a matrix of order n through every routine, expects each test ratio to pass, and returns
 * the worst. */
double check_accuracy(const struct route *, enum family, const struct scalar *, int64_t n);

/* Accuracy alone would pass if the safe, slow method always ran. This reports whether the log
 * shows the fast ones where they apply, and a guard where they do not. */
void test_methods(const struct route *);

/* The check on one sweep's result, on matrices that it must refuse and that it must pass. */
void test_inverse_check(const struct route *, const struct scalar *, int64_t n);
#endif
