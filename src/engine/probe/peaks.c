#include "engine/probe/peaks.h"

#include "device/shapes.h"

#include <math.h>

enum { LEAF_RUNS = 24, SUSTAINED_TRIALS = 8 };

void peaks_of_device(const struct kernel_operands *operands, struct device_peaks *peaks)
{
    struct backend *backend = operands->node->backend;
    *peaks = (struct device_peaks){0};
    if (backend->ops->measure_peaks && kernel_operands_are_valid(operands))
        backend->ops->measure_peaks(backend, 0, operands->matrix.data, view_bytes(operands->matrix),
                                    peaks);
}

static double rate_of(struct queue *queue, struct op op, double seconds)
{
    return op_amount(&op) / time_op(queue, &op, seconds);
}

void peaks_of_links(const struct kernel_operands *operands, double seconds,
                    struct link_peaks *peaks)
{
    struct node *node = operands->node;
    *peaks = (struct link_peaks){0};
    struct view there = operands->pinned, before = there;
    for (int d = 0; d < node->own; d++, before = there) {
        struct queue *queue = node->device[d].transfer;
        there.data =
            d == 0 ? operands->spare.data : arenas_reserve(&node->arenas, d, view_bytes(there));
        if (!there.data)
            continue;
        peaks->up[d] =
            rate_of(queue, (struct op){OP_UPLOAD, .c = there, operands->pinned}, seconds);
        peaks->down[d] =
            rate_of(queue, (struct op){OP_DOWNLOAD, .c = operands->pinned, there}, seconds);
        if (d > 0 && before.data && node->backend->ops->connect(node->backend, d, d - 1))
            peaks->peer[d] = rate_of(queue, (struct op){OP_RECEIVE, .c = there, before}, seconds);
    }
    const struct view staged = view_cols(operands->matrix, 0, operands->host.cols);
    struct queue *const *lane = operands->device->lane;
    peaks->stage_in =
        rate_of(lane[LANE_IN], (struct op){OP_UPLOAD, .c = staged, operands->host}, seconds);
    peaks->stage_out =
        rate_of(lane[LANE_OUT], (struct op){OP_DOWNLOAD, .c = operands->host, staged}, seconds);
}

static double cpu_panel_flops(const struct kernel_operands *operands, double seconds)
{
    /* Not a power of two, whose columns would compete for the same cache sets. */
    const int64_t rows = operands->order + 8;
    const int runs = 1 + (int)fmin(seconds / time_cpu_leaf(operands, rows, 1), LEAF_RUNS);
    return flops_per_term(operands->host.type) / 2 * (double)rows * RATED_LEAF_COLS *
           RATED_LEAF_COLS / time_cpu_leaf(operands, rows, runs);
}

/* As large a product as takes a fraction of the time. A GPU that may lower its clock gets longer.
 */
static double gpu_gemm_flops(const struct kernel_operands *operands, double seconds)
{
    const struct scalar *type = operands->matrix.type;
    const double guess = operands->node->backend->facts[0].flops[type->precision];
    struct op product = trailing_update_op(operands, operands->order, RATED_DEPTH);
    while (product.c.rows > RATED_LEAF_COLS && op_amount(&product) > guess * seconds)
        product = trailing_update_op(operands, product.c.rows / 2, RATED_DEPTH);
    return rate_of(operands->device->compute, product, SUSTAINED_TRIALS * seconds);
}

void peaks_of_work(const struct kernel_operands *operands, double seconds, struct work_peaks *peaks)
{
    const int64_t rows = min64(operands->order, operands->node->backend->facts[0].leaf_rows);
    peaks->cpu_gemm_flops = time_cpu_gemm(operands, seconds);
    peaks->cpu_panel_flops = cpu_panel_flops(operands, seconds);
    pool_rest(operands->node->pool);
    peaks->gpu_column_seconds =
        time_gpu_leaf(operands, max64(rows, LEAF_MAX_COLS), LEAF_RUNS) / RATED_LEAF_COLS;
    peaks->gpu_gemm_flops = gpu_gemm_flops(operands, seconds);
}
