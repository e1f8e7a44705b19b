#ifndef LUGE_TESTING_ROUTINES_NUMERICS_ACCURACY_H
#define LUGE_TESTING_ROUTINES_NUMERICS_ACCURACY_H
#include "testing/support/families.h"
#include "testing/support/trial.h"

/* Puts a matrix of order n through every routine, expects each test ratio to pass, and returns
 * the worst. */
double check_accuracy(const struct route *route, enum family family, const struct scalar *type,
                      int64_t n);
#endif
