/* Gauges one piece of work on the workbench. */
#ifndef LUGE_TOOLS_TUNE_KERNEL_GAUGE_H
#define LUGE_TOOLS_TUNE_KERNEL_GAUGE_H
#include "engine/workbench.h"
#include "tools/tune/quest.h"

struct kernel_trial {
    struct workbench *workbench;
    struct piece piece;
    const struct launch_shapes *shapes;    /* for any kernel but a GEMM */
    const struct gemm_design *design;      /* for that */
    double quick_seconds, careful_seconds; /* the least that a timing lasts */
};

struct gauge kernel_gauge(struct kernel_trial *);

/* The piece's amount per second. */
double kernel_rate(const struct kernel_trial *, double seconds);
#endif
