#include "engine/calibrate.h"

#include "base/clock.h"
#include "cpu/dense.h"
#include "cpu/stream_copy.h"
#include "engine/rig.h"

#include <math.h>
#include <string.h>

enum {
    SMALL = 64,  /* an operation of this order is all latency */
    CHAIN = 128, /* operations that fit in any queue without blocking */
    LEAF_RUNS = 24,
};

static const double TRIAL_SECONDS = 0.03;
/* A GPU lowers its clock only after a while under load. */
static const double SUSTAINED_SECONDS = 0.6;

/* In the shape and layout that a sweep gives it, for a matrix of that order. */
static struct op sample_of(const struct rig *rig, enum op_kind kind, int64_t order)
{
    const int64_t block = min64(order, RATED_DEPTH);
    const struct view rows = corner(rig->row_block, block, order);
    const struct view pinned = corner(rig->pinned, order, min64(order / SMALL, PINNED_COLS));
    const struct view landing = corner(rig->spare, pinned.rows, pinned.cols);
    const struct view tall = corner(rig->matrix, rig->order, order);
    const struct swaps swaps = swaps_of(rig->device_pivots, 0, block);
    const int64_t triangle = min64(order, rig->device->compute->solve_rows);
    switch (kind) {
    case OP_UPLOAD:
        return (struct op){kind, .to = landing, .from = pinned};
    case OP_DOWNLOAD:
        return (struct op){kind, .to = pinned, .from = landing};
    case OP_COPY:
        return (struct op){kind, .to = corner(rig->spare, order, block),
                           .from = corner(rig->matrix, order, block)};
    case OP_SWAP_ROWS:
        return (struct op){kind, .to = tall, .swaps = swaps};
    case OP_EXTRACT_ROWS:
        return (struct op){kind, .to = rows, .from = tall, .swaps = swaps};
    case OP_SOLVE:
        return (struct op){kind, .to = view_rows(rows, 0, triangle),
                           .from = view_square(rig->panel, 0, triangle), .triangle = UNIT_LOWER};
    default:
        return (struct op){kind, .to = rows, .result = rig->peak};
    }
}

static void measure_prices(const struct rig *rig, struct rates *rates)
{
    static const enum op_kind kinds[] = {OP_UPLOAD,    OP_DOWNLOAD,     OP_COPY,
                                         OP_SOLVE,     OP_TRACK_NORM,   OP_FLIP_SIGNS,
                                         OP_SWAP_ROWS, OP_EXTRACT_ROWS, OP_FILL};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        const struct op small = sample_of(rig, kinds[k], SMALL),
                        large = sample_of(rig, kinds[k], rig->order);
        const double whole = time_op(rig->device->compute, &large, TRIAL_SECONDS / 3);
        const double latency = time_op(rig->device->compute, &small, TRIAL_SECONDS / 3);
        rates->price[kinds[k]] =
            (struct price){latency, op_amount(&large) / fmax(whole - latency, whole / 4)};
    }
}

/* The deepest goes first and longest, so the others find the GPU as hot as a sweep leaves it. */
static void measure_gemm(const struct rig *rig, struct rates *rates)
{
    struct queue *compute = rig->device->compute;
    struct curve *gemm = &rates->gemm;
    int64_t depth = RATED_DEPTH;
    for (int p = CURVE_POINTS - 1; p >= 0; p--, depth /= 2) {
        const struct op op = rig_product(rig, rig->order, depth);
        const double seconds = depth == RATED_DEPTH ? SUSTAINED_SECONDS : 2 * TRIAL_SECONDS;
        gemm->x[p] = (double)depth;
        gemm->y[p] = op_amount(&op) / time_op(compute, &op, seconds);
    }
    const struct op small = rig_product(rig, SMALL, SMALL);
    rates->price[OP_SUBTRACT_PRODUCT].latency = time_op(compute, &small, TRIAL_SECONDS);
}

static void measure_latencies(const struct rig *rig, struct rates *rates)
{
    struct queue *panel = rig->device->panel, *compute = rig->device->compute;
    const struct op tiny = {OP_FILL, .to = corner(rig->spare, SMALL, SMALL)};
    const struct op update = rig_product(rig, rig->order, RATED_DEPTH);
    const double alone = time_op(panel, &tiny, TRIAL_SECONDS);

    const double begin = clock_seconds();
    for (int i = 0; i < CHAIN; i++)
        queue_submit(panel, &tiny);
    rates->launch = (clock_seconds() - begin) / CHAIN;
    queue_finish(panel);

    double round_trips = 0;
    for (int i = 0; i < CHAIN; i++)
        round_trips += time_batch(panel, &tiny, 1);
    rates->wake = fmax(0, round_trips / CHAIN - rates->launch - alone);

    /* A panel's own updates are too large to slip in beside the blocks that are running. */
    const struct op inner = {OP_SUBTRACT_PRODUCT, .to = corner(rig->spare, rig->order, SMALL),
                             .from = corner(rig->panel, rig->order, SMALL),
                             .by = view_square(rig->panel, SMALL, INT64_C(2) * SMALL)};
    const double undisturbed = time_op(panel, &inner, TRIAL_SECONDS);
    for (int i = 0; i < 4; i++) /* they outlast the chain */
        queue_submit(compute, &update);
    rates->retirement = fmax(0, time_batch(panel, &inner, CHAIN) / CHAIN - undisturbed);
    queue_finish(compute);
}

static void measure_held_lane(const struct rig *rig, struct rates *rates)
{
    enum { STORES = 32 };
    struct queue *compute = rig->device->compute, *lane = rig->device->lane[LANE_OUT];
    const struct op update = rig_product(rig, rig->order, RATED_DEPTH);
    queue_submit(compute, &update);
    queue_after(lane, queue_mark(compute));
    const double begin = clock_seconds();
    for (int64_t j = 0; j < STORES; j++)
        queue_download(lane, view_cols(rig->host, j, j + 1), view_cols(rig->panel, j, j + 1));
    rates->held_launch = (clock_seconds() - begin) / STORES;
    queue_finish(lane);
}

static void measure_duplex(const struct rig *rig, struct rates *rates)
{
    const struct view pinned[] = {share_of(rig->pinned, 0, 2), share_of(rig->pinned, 1, 2)};
    const struct view spare = view_cols(rig->spare, 0, PINNED_COLS);
    const double begin = clock_seconds();
    for (int i = 0; i < CHAIN; i++) {
        queue_upload(rig->device->panel, share_of(spare, 0, 2), pinned[0]);
        queue_download(rig->device->transfer, pinned[1], share_of(spare, 1, 2));
    }
    queue_finish(rig->device->panel);
    queue_finish(rig->device->transfer);
    rates->duplex = CHAIN * (double)view_bytes(rig->pinned) / (clock_seconds() - begin);
}

struct copying {
    const struct rig *rig;
    enum op_kind kind;
};

/* What staging does on the host, with no link to hold it back. */
static void copy_share(void *context, int member, int members)
{
    const struct copying *copying = context;
    const struct view mine = share_of(copying->rig->host, member, members);
    const struct view buffer = share_of(copying->rig->pinned, member, members);
    for (int64_t j = 0; j < mine.cols; j++) {
        const struct view column = view_cols(mine, j, j + 1);
        const struct view slot = view_cols(buffer, j % buffer.cols, j % buffer.cols + 1);
        if (copying->kind == OP_UPLOAD)
            dense_copy(slot, column);
        else
            stream_copy(column.data, slot.data, (size_t)view_bytes(slot), NULL);
    }
    stream_copy_finish();
}

static double thread_rate(const struct rig *rig, enum op_kind kind)
{
    static_assert((int)PINNED_COLS >= (int)MAX_THREADS, "every thread needs a column");
    struct copying copying = {rig, kind};
    double seconds = INFINITY; /* the best, as one late thread spoils a run */
    for (int run = 0; run < 4; run++) {
        const double begin = clock_seconds();
        pool_run(rig->node->pool, pool_team_limit(rig->node->pool), copy_share, &copying);
        seconds = fmin(seconds, clock_seconds() - begin);
    }
    return (double)view_bytes(rig->host) / pool_team_limit(rig->node->pool) / seconds;
}

static void measure_host(const struct rig *rig, struct rates *rates)
{
    const struct view device = view_cols(rig->matrix, 0, rig->host.cols);
    const double bytes = (double)view_bytes(device), seconds = 3 * TRIAL_SECONDS;
    const struct op in = {OP_UPLOAD, .to = device, .from = rig->host};
    const struct op out = {OP_DOWNLOAD, .to = rig->host, .from = device};
    const struct op swap = {OP_SWAP_ROWS, .to = rig->host,
                            .swaps = swaps_of(rig->pinned_pivots, 0, rig->order)};
    rates->stage_in = bytes / time_op(rig->device->lane[LANE_IN], &in, seconds);
    rates->stage_out = bytes / time_op(rig->device->lane[LANE_OUT], &out, seconds);
    rates->host_swaps = bytes / time_op(rig->node->cpu, &swap, TRIAL_SECONDS);
    rates->cpu_gemm = rig_cpu_product_flops(rig, seconds);
    rates->thread_in = thread_rate(rig, OP_UPLOAD);
    rates->thread_out = thread_rate(rig, OP_DOWNLOAD);
}

static void measure_leaves(const struct rig *rig, struct rates *rates)
{
    /* Not powers of two, whose columns would compete for the same cache sets. */
    const int64_t n = rig->order;
    const int64_t heights[CURVE_POINTS] = {n / 16 + 8, n / 4 + 8, n + 8, 2 * n + 8, 4 * n - 8};
    for (int p = 0; p < CURVE_POINTS; p++) {
        rates->cpu_leaf.x[p] = rates->gpu_leaf.x[p] = (double)heights[p];
        rates->cpu_leaf.y[p] = rig_time_cpu_leaf(rig, heights[p], LEAF_RUNS);
        rates->gpu_leaf.y[p] = rig_time_gpu_leaf(rig, heights[p], LEAF_RUNS);
    }
}

void calibrate(struct node *node, const struct scalar *type, struct memory_cap cap,
               struct rates *rates)
{
    /* The prices come last, since their operations spoil the random numbers. */
    static void (*const parts[])(const struct rig *, struct rates *) = {
        measure_leaves,    measure_gemm,   measure_latencies, measure_host,
        measure_held_lane, measure_duplex, measure_prices,
    };
    *rates = (struct rates){
        .device_bytes = arenas_allowance(&node->arenas, 0, (struct memory_cap){0}),
        .solve_rows = node->device[0].compute->solve_rows,
        .threads = pool_team_limit(node->pool),
        .leaf_rows_per_gpu = (double)node->backend->facts[0].leaf_rows,
    };
    memcpy(rates->device, node->backend->facts[0].name, sizeof rates->device);

    struct rig rig;
    rig_set_up(&rig, node, type, cap, RIG_FULL_ORDER);
    for (size_t p = 0; p < sizeof parts / sizeof *parts && rig_is_working(&rig); p++)
        parts[p](&rig, rates);
    rig_take_down(&rig);
}
