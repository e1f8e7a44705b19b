#include "engine/peaks.h"

#include "base/flops.h"
#include "device/leaf.h"

#include <math.h>

enum { LEAF_RUNS = 24, SUSTAINED_TRIALS = 8 };

void peaks_of_device(const struct rig *rig, struct device_peaks *peaks)
{
    struct backend *backend = rig->node->backend;
    *peaks = (struct device_peaks){0};
    if (backend->ops->measure_peaks && rig_is_working(rig))
        backend->ops->measure_peaks(backend, 0, rig->matrix.data, view_bytes(rig->matrix), peaks);
}

static double rate_of(struct queue *queue, struct op op, double seconds)
{
    return op_amount(&op) / time_op(queue, &op, seconds);
}

void peaks_of_links(const struct rig *rig, double seconds, struct link_peaks *peaks)
{
    struct node *node = rig->node;
    *peaks = (struct link_peaks){0};
    struct view there = rig->pinned, before = there;
    for (int d = 0; d < node->own; d++, before = there) {
        struct queue *queue = node->device[d].transfer;
        there.data = d == 0 ? rig->spare.data : arenas_reserve(&node->arenas, d, view_bytes(there));
        if (!there.data)
            continue;
        peaks->up[d] = rate_of(queue, (struct op){OP_UPLOAD, .to = there, rig->pinned}, seconds);
        peaks->down[d] =
            rate_of(queue, (struct op){OP_DOWNLOAD, .to = rig->pinned, there}, seconds);
        if (d > 0 && before.data && node->backend->ops->connect(node->backend, d, d - 1))
            peaks->peer[d] = rate_of(queue, (struct op){OP_RECEIVE, .to = there, before}, seconds);
    }
    const struct view staged = view_cols(rig->matrix, 0, rig->host.cols);
    struct queue *const *lane = rig->device->lane;
    peaks->stage_in =
        rate_of(lane[LANE_IN], (struct op){OP_UPLOAD, .to = staged, rig->host}, seconds);
    peaks->stage_out =
        rate_of(lane[LANE_OUT], (struct op){OP_DOWNLOAD, .to = rig->host, staged}, seconds);
}

static double cpu_panel_flops(const struct rig *rig, double seconds)
{
    /* Not a power of two, whose columns would compete for the same cache sets. */
    const int64_t rows = rig->order + 8;
    const int runs = 1 + (int)fmin(seconds / rig_time_cpu_leaf(rig, rows, 1), LEAF_RUNS);
    return flops_per_term(rig->host.type) / 2 * (double)rows * RATED_LEAF_COLS * RATED_LEAF_COLS /
           rig_time_cpu_leaf(rig, rows, runs);
}

/* As large a product as takes a fraction of the time. A card that may lower its clock gets longer.
 */
static double gpu_gemm_flops(const struct rig *rig, double seconds)
{
    const struct scalar *type = rig->matrix.type;
    const double guess = rig->node->backend->facts[0].flops[type->precision];
    struct op product = rig_product(rig, rig->order, RATED_DEPTH);
    while (product.to.rows > RATED_LEAF_COLS && op_amount(&product) > guess * seconds)
        product = rig_product(rig, product.to.rows / 2, RATED_DEPTH);
    return rate_of(rig->device->compute, product, SUSTAINED_TRIALS * seconds);
}

void peaks_of_work(const struct rig *rig, double seconds, struct work_peaks *peaks)
{
    const int64_t rows = min64(rig->order, rig->node->backend->facts[0].leaf_rows);
    peaks->cpu_gemm_flops = rig_cpu_product_flops(rig, seconds);
    peaks->cpu_panel_flops = cpu_panel_flops(rig, seconds);
    pool_rest(rig->node->pool);
    peaks->gpu_column_seconds =
        rig_time_gpu_leaf(rig, max64(rows, LEAF_MAX_COLS), LEAF_RUNS) / RATED_LEAF_COLS;
    peaks->gpu_gemm_flops = gpu_gemm_flops(rig, seconds);
}
