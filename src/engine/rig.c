#include "engine/rig.h"

#include "base/clock.h"
#include "cpu/product.h"
#include "device/leaf.h"
#include "matrix/pinned.h"
#include "matrix/workspace.h"

#include <math.h>
#include <stdlib.h>

enum {
    HOST_FRACTION = 4, /* this part of the matrix is in host memory too, and no cache holds that */
    CHUNKS_BYTES = STAGING_CHANNELS * MAX_CHUNK_BYTES,
    LEAF_PIVOT_BYTES = (LEAF_MAX_COLS + 1) * sizeof(int32_t),
};

static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

/* Random digits draw more power than zeros, and so give the clock that real work gets. */
static void fill_share(void *context, int member, int members)
{
    const struct view mine = share_of(*(struct view *)context, member, members);
    uint64_t state = (uint64_t)member;
    for (int64_t i = 0; i < mine.rows * mine.cols * mine.type->components; i++) {
        const double x = next_random(&state) * 0x1p-31 - 1;
        if (mine.type->is_double)
            ((double *)mine.data)[i] = x;
        else
            ((float *)mine.data)[i] = (float)x;
    }
}

static void fill_rig(const struct rig *rig)
{
    struct queue *lane = rig->device->lane[LANE_IN], *compute = rig->device->compute;
    struct view host = rig->host;
    pool_run(rig->node->pool, pool_team_limit(rig->node->pool), fill_share, &host);
    for (int64_t j = 0; j < rig->order; j += rig->host.cols)
        queue_upload(lane, view_cols(rig->matrix, j, j + rig->host.cols), rig->host);
    queue_finish(lane);
    queue_copy(compute, rig->panel, view_cols(rig->matrix, 0, RATED_DEPTH));
    queue_copy(compute, rig->row_block, view_rows(rig->matrix, 0, RATED_DEPTH));

    uint64_t state = 1;
    for (uint32_t i = 0; i < rig->order; i++)
        rig->pinned_pivots[i] = (int32_t)(i + 1 + next_random(&state) % (rig->order - i));
    const struct range all = {0, rig->order};
    queue_upload(compute, indices_as_view(rig->device_pivots, all),
                 indices_as_view(rig->pinned_pivots, all));
    queue_finish(compute);
}

static char *take(char **next, int64_t bytes)
{
    char *memory = *next;
    *next += bytes;
    return memory;
}

static int64_t bytes_on_device(const struct scalar *type, int64_t order)
{
    return (order + INT64_C(3) * RATED_DEPTH + 1) * order * (int64_t)type->size + CHUNKS_BYTES +
           order * (int64_t)sizeof(int32_t) + (int64_t)sizeof(double) + LEAF_PIVOT_BYTES;
}

static bool take_memory(struct rig *rig, const struct scalar *type, int64_t order,
                        int64_t allowance)
{
    struct node *node = rig->node;
    while (order > RATED_DEPTH && bytes_on_device(type, order) > allowance)
        order /= 2;
    if (bytes_on_device(type, order) > allowance)
        return false;
    rig->order = order;
    const int64_t column = order * (int64_t)type->size, pivots = order * (int64_t)sizeof(int32_t);
    const int64_t host_cols = order / HOST_FRACTION;
    char *device = arenas_reserve(&node->arenas, 0, bytes_on_device(type, order));
    char *pinned = arenas_reserve_pinned(&node->arenas, PINNED_COLS * column + pivots);
    rig->host = view_of(type, malloc((size_t)(host_cols * column)), order, host_cols, order);
    if (!device || !pinned || !rig->host.data)
        return false;

    rig->panel = view_of(type, take(&device, RATED_DEPTH * column), order, RATED_DEPTH, order);
    rig->spare = view_of(type, take(&device, RATED_DEPTH * column), order, RATED_DEPTH, order);
    rig->row_block = view_transposed(
        view_of(type, take(&device, RATED_DEPTH * column), order, RATED_DEPTH, order));
    rig->matrix =
        view_transposed(view_of(type, take(&device, order * column), order, order, order));
    rig->vector = view_of(type, take(&device, column), order, 1, order);
    staging_use_memory(node->staging, 0, take(&device, CHUNKS_BYTES), MAX_CHUNK_BYTES);
    rig->device_pivots = (int32_t *)take(&device, pivots);
    rig->peak = (double *)take(&device, sizeof(double));
    rig->leaf_pivots = (int32_t *)device;
    rig->pinned = view_of(type, take(&pinned, PINNED_COLS * column), order, PINNED_COLS, order);
    rig->pinned_pivots = (int32_t *)pinned;
    return true;
}

void rig_set_up(struct rig *rig, struct node *node, const struct scalar *type,
                struct memory_cap cap, int64_t most_order)
{
    *rig = (struct rig){node, &node->device[0], .trace = node->monitor.trace};
    node->monitor.trace = NULL;
    int64_t order = RATED_DEPTH;
    while (order < min64(most_order, RIG_FULL_ORDER))
        order *= 2;
    if (take_memory(rig, type, order, arenas_allowance(&node->arenas, 0, cap)))
        fill_rig(rig);
    else
        monitor_fail(&node->monitor, STATUS_NO_MEMORY, "not enough memory to measure in");
}

void rig_take_down(const struct rig *rig)
{
    struct node *node = rig->node;
    free(rig->host.data);
    node->monitor.trace = rig->trace;
    pool_rest(node->pool);
    if (node->monitor.status == STATUS_DEVICE_FAILED)
        node_close(node);
}

static double time_runs(struct queue *queue, const struct op *ops, int count, int64_t runs)
{
    const double begin = clock_seconds();
    for (int64_t i = 0; i < runs * count; i++)
        queue_submit(queue, &ops[i % count]);
    queue_finish(queue);
    return clock_seconds() - begin;
}

double time_batch(struct queue *queue, const struct op *op, int64_t count)
{
    return time_runs(queue, op, 1, count);
}

double time_ops(struct queue *queue, const struct op *ops, int count, double least_seconds)
{
    time_runs(queue, ops, count, 1);
    for (int64_t runs = 1;;) {
        const double seconds = time_runs(queue, ops, count, runs);
        if (seconds >= least_seconds || queue->monitor->status != STATUS_OK)
            return seconds / (double)runs;
        /* A quarter more than the proportion, as a short batch has more than its share of latency.
         */
        runs = (int64_t)ceil((double)runs * fmin(1.25 * least_seconds / seconds, 1000));
    }
}

struct op rig_product(const struct rig *rig, int64_t order, int64_t depth)
{
    return (struct op){OP_SUBTRACT_PRODUCT, .to = corner(rig->matrix, order, order),
                       .from = corner(rig->panel, order, depth),
                       .by = corner(rig->row_block, depth, order)};
}

static struct view take_matrix(char **next, const struct scalar *type, int64_t rows, int64_t cols)
{
    return pinned_view(type, take(next, cols * pinned_column_bytes(type, rows)), rows, cols);
}

double rig_cpu_product_flops(const struct rig *rig, double least_seconds)
{
    const struct scalar *type = rig->host.type;
    const struct tile_shape tile = steal_tile(type, rig->order * RATED_DEPTH / RIG_FULL_ORDER);
    char *next = rig->host.data;
    struct op op = {OP_SUBTRACT_PRODUCT, .from = take_matrix(&next, type, tile.rows, tile.depth)};
    op.by = view_transposed(take_matrix(&next, type, tile.cols, tile.depth));
    op.to = view_transposed(take_matrix(&next, type, tile.cols, tile.rows));
    assert(next - rig->host.data + cpu_product_room_bytes(op.to, tile.depth) <=
           view_bytes(rig->host));

    struct queue *cpu = rig->node->cpu;
    cpu->packing = next;
    const double seconds = time_op(cpu, &op, least_seconds);
    cpu->packing = NULL;
    return op_amount(&op) / seconds;
}

double rig_time_cpu_leaf(const struct rig *rig, int64_t rows, int runs)
{
    const struct view leaf = reshaped(rig->pinned, rows, RATED_LEAF_COLS);
    int32_t pivots[RATED_LEAF_COLS], first_zero = 0;
    const struct op op = {OP_FACTOR, .to = leaf, .swaps = swaps_of(pivots, 0, leaf.cols),
                          .first_zero = &first_zero};
    double seconds = 0;
    for (int run = -1; run < runs; run++) {
        queue_download(rig->device->panel, leaf, reshaped(rig->panel, rows, leaf.cols));
        queue_finish(rig->device->panel);
        const double taken = time_batch(rig->node->cpu, &op, 1);
        seconds += run < 0 ? 0 : taken; /* the first wakes the threads */
    }
    return seconds / runs;
}

double rig_time_gpu_leaf(const struct rig *rig, int64_t rows, int runs)
{
    struct queue *queue = rig->device->panel;
    const int64_t width = min64(RATED_DEPTH, rig->order * RATED_DEPTH / rows);
    const struct view panel = reshaped(rig->spare, rows, width);
    const int64_t cols = leaf_cols(panel.type, rows, rig->node->backend->facts[0].leaf_rows);
    const struct op op = {OP_FACTOR, .to = view_cols(panel, 0, cols), .from = panel,
                          .swaps = swaps_of(rig->leaf_pivots, 0, cols),
                          .first_zero = rig->leaf_pivots + LEAF_MAX_COLS};
    queue_copy(queue, rig->spare, rig->panel);
    time_batch(queue, &op, 1);
    return time_batch(queue, &op, runs) / runs * RATED_LEAF_COLS / (double)cols;
}
