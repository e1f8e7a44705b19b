/* Random operands on a node's first device, laid out as in a sweep, and a stopwatch for operations
 * on them. */
#ifndef LUGE_ENGINE_PROBE_KERNEL_OPERANDS_H
#define LUGE_ENGINE_PROBE_KERNEL_OPERANDS_H
#include "engine/executor.h"
#include "model/rates.h"

enum {
    OPERANDS_FULL_ORDER = 16384, /* it keeps any GPU busy */
    LEAF_RUNS = 24,
    PINNED_COLS = 256, /* so that the pinned buffer holds the tallest leaf */
};

struct kernel_operands {
    struct executor *executor;
    const struct device *device;
    int64_t order;                 /* a power of two, from RATED_DEPTH up */
    struct view matrix, row_block; /* on the device, by rows */
    struct view panel, spare;      /* on the device, by columns */
    struct view vector;            /* likewise */
    struct view pinned, host;
    int32_t *device_pivots, *pinned_pivots;
    int32_t *leaf_pivots; /* on the device, and after them the first zero */
    double *norm;
    struct trace *trace; /* the monitor's, set aside since it would slow the operations */
};

/* In an open executor's arenas, so it may run no call until they are taken down; and another's
 * would disturb the times. A low cap makes the order smaller. Failures go to the monitor; take them
 * down either way. */
void kernel_operands_set_up(struct kernel_operands *, struct executor *, const struct scalar *,
                            struct memory_cap, int64_t most_order);

/* Closes the executor too, if a device failed. */
void kernel_operands_take_down(const struct kernel_operands *);

static inline bool kernel_operands_are_valid(const struct kernel_operands *operands)
{
    return operands->executor->monitor.status == STATUS_OK;
}

static inline struct view corner(struct view a, int64_t rows, int64_t cols)
{
    return view_cols(view_rows(a, 0, rows), 0, cols);
}

static inline struct view reshaped(struct view a, int64_t rows, int64_t cols)
{
    assert(rows * cols <= a.rows * a.cols);
    return view_of(a.type, a.data, rows, cols, rows);
}

static inline struct view part_of(struct view a, int member, int members)
{
    return view_cols(a, a.cols * member / members, a.cols * (member + 1) / members);
}

/* A trailing update. */
struct op trailing_update_op(const struct kernel_operands *, int64_t order, int64_t depth);

/* Seconds for so many runs together. */
double time_batch(struct queue *, const struct op *, int64_t count);

/* The mean over enough runs of the sequence to last that long, after one to load its kernels. */
double time_ops(struct queue *, const struct op *, int count, double least_seconds);

static inline double time_op(struct queue *queue, const struct op *op, double least_seconds)
{
    return time_ops(queue, op, 1, least_seconds);
}

/* Per second, on a tile as the CPU gets them. It overwrites part of `host`. */
double time_cpu_gemm(const struct kernel_operands *, double least_seconds);

/* For RATED_LEAF_COLS columns. Each leaf comes fresh from the device, so it is in no core's cache.
 */
double time_cpu_leaf(const struct kernel_operands *, int64_t rows, int runs);

/* Likewise, with the swaps across as wide a panel as there is room for. */
double time_gpu_leaf(const struct kernel_operands *, int64_t rows, int runs);
#endif
