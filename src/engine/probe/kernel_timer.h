/* Single kernels on a node's first device, under any launch shapes, for the command to time and
 * check. It cannot link to the engine, so the functions are members. */
#ifndef LUGE_ENGINE_PROBE_KERNEL_TIMER_H
#define LUGE_ENGINE_PROBE_KERNEL_TIMER_H
#include "device/backend.h"

enum kernel { KERNEL_GEMM, KERNEL_TRANSPOSE, KERNEL_SWAPS, KERNEL_BATCH };

/* What a step of a sweep gives a kernel, for a trailing matrix of that order and a block `width`
 * wide. A batch has as many elements as such a matrix, in members of order `width`. */
struct piece {
    enum kernel kernel;
    int64_t order; /* at most the kernel timer's; for a batch, half of that */
    int64_t width; /* at most MOST_PIECE_WIDTH */
};

enum { MOST_PIECE_WIDTH = 1024 };

/* Per second. Zero if unknown. */
struct link_peaks {
    double up[MAX_DEVICES], down[MAX_DEVICES]; /* bytes from and to pinned memory */
    double peer[MAX_DEVICES];                  /* from the device before, if they are peers */
    double stage_in, stage_out;                /* from and to ordinary memory, on the first */
};

/* In one precision. */
struct work_peaks {
    double cpu_gemm_flops, cpu_panel_flops; /* per second, of the whole team */
    double gpu_gemm_flops;                  /* sustained, in a deep update, by the vendor's GEMM */
    double gpu_column_seconds;              /* of a leaf at full width */
};

struct kernel_timer {
    const struct scalar *type;
    int64_t order;

    /* As in struct handle_ops; none on a back end without any. */
    int (*list_gemms)(struct kernel_timer *, struct gemm_design[MAX_GEMM_DESIGNS], int *pruned);

    /* The mean over runs that last that long together. Infinite once the device has failed. */
    double (*seconds)(struct kernel_timer *, struct piece, const struct launch_shapes *,
                      double least_seconds);

    /* Whether the result is that of the plain shapes: to the bit, or for a GEMM within rounding. */
    bool (*is_right)(struct kernel_timer *, struct piece, const struct launch_shapes *);

    /* Real flops for a GEMM; otherwise bytes read and written. */
    double (*amount)(struct kernel_timer *, struct piece);

    /* The last two take about so many seconds for each figure. */
    void (*measure_device)(struct kernel_timer *, struct device_peaks *);
    void (*measure_links)(struct kernel_timer *, double seconds, struct link_peaks *);
    void (*measure_work)(struct kernel_timer *, double seconds, struct work_peaks *);
};

typedef void kernel_timer_user(struct kernel_timer *, void *context);

struct executor;

/* Sets one up on an open executor, and hands it to the user. Failures go to the monitor. */
void kernel_timer_lend(struct executor *, const struct scalar *, struct memory_cap,
                       int64_t most_order, kernel_timer_user *, void *context);
#endif
