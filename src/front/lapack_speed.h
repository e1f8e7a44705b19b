/* How fast the program's own LAPACK and BLAS are, against the good ones that the estimates assume.
 */
#ifndef LUGE_FRONT_LAPACK_SPEED_H
#define LUGE_FRONT_LAPACK_SPEED_H
#include "front/report/call_record.h"

/* For a call that has its `expected_seconds`. If it would take `worth` seconds on a slow BLAS, a
 * small product tells whether that is what the program has, once in a process. */
double lapack_slowdown(const struct call_record *, double worth);

/* After a provider has run the call. */
void lapack_speed_learn(const struct call_record *, double seconds);
#endif
