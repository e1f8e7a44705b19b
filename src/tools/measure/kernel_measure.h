/* Times and checks one piece of work on the kernel timer. */
#ifndef LUGE_TOOLS_MEASURE_KERNEL_MEASURE_H
#define LUGE_TOOLS_MEASURE_KERNEL_MEASURE_H
#include "engine/probe/kernel_timer.h"
#include "tools/measure/parameter_search.h"

struct timed_kernel {
    struct kernel_timer *kernel_timer;
    struct piece piece;
    const struct launch_shapes *shapes;    /* for any kernel but a GEMM */
    const struct gemm_design *design;      /* for that */
    double quick_seconds, careful_seconds; /* the least that a timing lasts */
};

struct measure kernel_measure(struct timed_kernel *);

/* The piece's amount per second. */
double kernel_rate(const struct timed_kernel *, double seconds);
#endif
