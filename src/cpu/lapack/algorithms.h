/* The routines that run on luge's threads. They need no engine. */
#ifndef LUGE_CPU_LAPACK_ALGORITHMS_H
#define LUGE_CPU_LAPACK_ALGORITHMS_H
#include "routine/call.h"

struct cpu_result {
    int threads; /* that it has used. With none it has changed nothing, and the call is LAPACK's */
    int64_t info;
};

/* Takes a valid call that is not empty, and the most threads that it may use. */
typedef struct cpu_result cpu_algorithm(const struct call *, int threads);

#define DECLARE(routine, function) cpu_algorithm function;
EACH_CPU_ALGORITHM(DECLARE)
#undef DECLARE
#endif
