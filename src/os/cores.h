/* The cores that the program may use, even if OpenMP has bound the calling thread to one. */
#ifndef LUGE_OS_CORES_H
#define LUGE_OS_CORES_H
#include <sched.h>
#include <stdbool.h>

struct cores {
    cpu_set_t mask[8]; /* the kernel refuses a mask that is smaller than its own */
    bool is_bound;     /* threads of the program may have fewer */
};

/* False if unknown. */
bool cores_of_program(struct cores *);
#endif
