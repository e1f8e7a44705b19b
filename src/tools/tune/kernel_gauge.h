/* Gauges one piece of work on the kernel timer. */
#ifndef LUGE_TOOLS_TUNE_KERNEL_GAUGE_H
#define LUGE_TOOLS_TUNE_KERNEL_GAUGE_H
#include "engine/probe/kernel_timer.h"
#include "tools/tune/quest.h"

struct kernel_trial {
    struct kernel_timer *kernel_timer;
    struct piece piece;
    const struct launch_shapes *shapes;    /* for any kernel but a GEMM */
    const struct gemm_design *design;      /* for that */
    double quick_seconds, careful_seconds; /* the least that a timing lasts */
};

struct gauge kernel_gauge(struct kernel_trial *);

/* The piece's amount per second. */
double kernel_rate(const struct kernel_trial *, double seconds);
#endif
