/* The routines that run on luge's threads. They need no engine. */
#ifndef LUGE_CPU_LAPACK_ALGORITHMS_H
#define LUGE_CPU_LAPACK_ALGORITHMS_H
#include "routine/call.h"

/* Takes a valid call that is not empty. Returns how many of the threads it has used. */
typedef int cpu_algorithm(const struct call *, int threads);

#define DECLARE(routine, function) cpu_algorithm function;
EACH_CPU_ALGORITHM(DECLARE)
#undef DECLARE
#endif
