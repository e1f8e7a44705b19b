/* What `luge tune` finds, as plain data. Zero leaves a figure or a choice to the built-in model,
 * except in the launch shapes. The ranges are in keys.c. */
#ifndef LUGE_TUNING_TUNING_H
#define LUGE_TUNING_TUNING_H
#include "device/backend.h"
#include "routine/call.h"

/* Calls are classed by kind, by where A is, and by order. */
enum { ORDER_CLASSES = 5, LEAST_CLASS_ORDER = 2048 };

/* 2048 to 32768. A class serves the orders from three quarters of this up to the next class. */
static inline int64_t class_order(int order_class)
{
    return (int64_t)LEAST_CLASS_ORDER << order_class;
}

enum look_ahead { LOOK_AHEAD_AUTO, LOOK_AHEAD_ON, LOOK_AHEAD_OFF };

/* For one class of calls. The user's settings come first. */
struct sweep_tuning {
    int block; /* a multiple of 32 */
    enum look_ahead look_ahead;
    enum panel_place panel;
    struct steal steal; /* what LUGE_STEAL=auto means */
};

/* What depends on the model of GPU alone, in one precision. */
struct gpu_tuning {
    double gemm_flops;          /* per second, in a deep update, with the GPU to itself */
    double leaf_column_seconds; /* of a leaf at full width, on an idle GPU */
    int leaf;                   /* the most columns in a leaf: a power of two from 8 to 64 */
    struct launch_shapes shapes;
};

/* What depends on the CPU and the number of GPUs too, in one precision. */
struct node_tuning {
    double cpu_gemm_flops; /* per second, of the whole team */

    /* A column of a CPU panel takes seconds + row_seconds * rows, with its trips there and back. */
    double cpu_column_seconds, cpu_row_seconds;
    int cpu_leaf; /* the most columns in a leaf: a power of two from 8 to 256 */

    /* The least orders from which a running engine beats the CPU's LAPACK: in getrf, which gesv
     * follows, and in getri, which geinv follows. From 128 to 2^20. */
    int offload_factor, offload_invert;

    struct sweep_tuning sweep[SWEEP_KINDS][2][ORDER_CLASSES]; /* [1]: A is on the GPU */
};

struct tuning {
    struct gpu_tuning gpu[PRECISION_COUNT];
    struct node_tuning node[PRECISION_COUNT];
    double link_bytes;   /* per second, from the caller's memory to one GPU, through staging */
    int staging_threads; /* the most workers that stage */
};

/* All zero, but for the shapes that the back end gave the device when it opened. */
static inline void tuning_built_in(struct tuning *tuning,
                                   const struct launch_shapes shapes[PRECISION_COUNT])
{
    memset(tuning, 0, sizeof *tuning);
    for (int p = 0; p < PRECISION_COUNT; p++)
        tuning->gpu[p].shapes = shapes[p];
}

static inline double tuned_or(double figure, double built_in)
{
    return figure > 0 ? figure : built_in;
}

/* -1 below the first class. */
static inline int order_class_of(int64_t order)
{
    int order_class = ORDER_CLASSES - 1;
    while (order_class >= 0 && order < class_order(order_class) / 4 * 3)
        order_class--;
    return order_class;
}

/* Of the call's class, or all zero. */
static inline struct sweep_tuning tuning_for_call(const struct tuning *tuning,
                                                  const struct call *call)
{
    const int order_class = order_class_of(call_order(call));
    if (order_class < 0)
        return (struct sweep_tuning){0};
    const struct node_tuning *node = &tuning->node[call->type->precision];
    return node->sweep[call_row(call)->tuning][call->a.at.place == PLACE_DEVICE][order_class];
}
#endif
