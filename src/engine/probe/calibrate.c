#include "engine/probe/simulation.h"

#include "cpu/blas/dense.h"
#include "engine/probe/kernel_operands.h"
#include "os/clock.h"

#include <math.h>
#include <string.h>

enum {
    SMALL = 64,  /* an operation of this order is all latency */
    CHAIN = 128, /* operations that fit in any queue without blocking */
};

static const double TRIAL_SECONDS = 0.03;
/* A GPU lowers its clock only after a while under load. */
static const double SUSTAINED_SECONDS = 0.6;

/* In the shape and layout that a sweep gives it, for a matrix of that order. */
static struct op sample_of(const struct kernel_operands *operands, enum op_kind kind, int64_t order)
{
    const int64_t block = min64(order, RATED_DEPTH);
    const struct view rows = corner(operands->row_block, block, order);
    const struct view pinned = corner(operands->pinned, order, min64(order / SMALL, PINNED_COLS));
    const struct view landing = corner(operands->spare, pinned.rows, pinned.cols);
    const struct view tall = corner(operands->matrix, operands->order, order);
    const struct swaps swaps = swaps_of(operands->device_pivots, 0, block);
    const int64_t triangle = min64(order, operands->device->compute->trsm_rows);
    switch (kind) {
    case OP_UPLOAD:
        return (struct op){kind, .c = landing, .a = pinned};
    case OP_DOWNLOAD:
        return (struct op){kind, .c = pinned, .a = landing};
    case OP_LACPY:
        return (struct op){kind, .c = corner(operands->spare, order, block),
                           .a = corner(operands->matrix, order, block)};
    case OP_LASWP:
        return (struct op){kind, .c = tall, .swaps = swaps};
    case OP_EXTRACT_ROWS:
        return (struct op){kind, .c = rows, .a = tall, .swaps = swaps};
    case OP_TRSM:
        return (struct op){kind, .c = view_rows(rows, 0, triangle),
                           .a = view_square(operands->panel, 0, triangle), .uplo = UPLO_LOWER,
                           .diag = DIAG_UNIT};
    default:
        return (struct op){kind, .c = rows, .result = operands->norm};
    }
}

static void measure_prices(const struct kernel_operands *operands, struct rates *rates)
{
    static const enum op_kind kinds[] = {OP_UPLOAD, OP_DOWNLOAD,     OP_LACPY,
                                         OP_TRSM,   OP_TRACK_NORM,   OP_FLIP_SIGNS,
                                         OP_LASWP,  OP_EXTRACT_ROWS, OP_LASET};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        const struct op small = sample_of(operands, kinds[k], SMALL),
                        large = sample_of(operands, kinds[k], operands->order);
        const double whole = time_op(operands->device->compute, &large, TRIAL_SECONDS / 3);
        const double latency = time_op(operands->device->compute, &small, TRIAL_SECONDS / 3);
        rates->price[kinds[k]] =
            (struct price){latency, op_amount(&large) / fmax(whole - latency, whole / 4)};
    }
}

/* The deepest goes first and longest, so the others find the GPU as hot as a sweep leaves it. */
static void measure_gemm(const struct kernel_operands *operands, struct rates *rates)
{
    struct queue *compute = operands->device->compute;
    struct curve *gemm = &rates->gemm;
    int64_t depth = RATED_DEPTH;
    for (int p = CURVE_POINTS - 1; p >= 0; p--, depth /= 2) {
        const struct op op = trailing_update_op(operands, operands->order, depth);
        const double seconds = depth == RATED_DEPTH ? SUSTAINED_SECONDS : 2 * TRIAL_SECONDS;
        gemm->x[p] = (double)depth;
        gemm->y[p] = op_amount(&op) / time_op(compute, &op, seconds);
    }
    const struct op small = trailing_update_op(operands, SMALL, SMALL);
    rates->price[OP_GEMM].latency = time_op(compute, &small, TRIAL_SECONDS);
}

static void measure_latencies(const struct kernel_operands *operands, struct rates *rates)
{
    struct queue *panel = operands->device->panel, *compute = operands->device->compute;
    const struct op tiny = {OP_LASET, .c = corner(operands->spare, SMALL, SMALL)};
    const struct op update = trailing_update_op(operands, operands->order, RATED_DEPTH);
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
    const struct op inner = {OP_GEMM,
                             .c = corner(operands->spare, operands->order, SMALL),
                             .a = corner(operands->panel, operands->order, SMALL),
                             .b = view_square(operands->panel, SMALL, INT64_C(2) * SMALL),
                             .alpha = -1,
                             .beta = 1};
    const double undisturbed = time_op(panel, &inner, TRIAL_SECONDS);
    for (int i = 0; i < 4; i++) /* they outlast the chain */
        queue_submit(compute, &update);
    rates->retirement = fmax(0, time_batch(panel, &inner, CHAIN) / CHAIN - undisturbed);
    queue_finish(compute);
}

static void measure_held_lane(const struct kernel_operands *operands, struct rates *rates)
{
    enum { STORES = 32 };
    struct queue *compute = operands->device->compute, *lane = operands->device->lane[LANE_OUT];
    const struct op update = trailing_update_op(operands, operands->order, RATED_DEPTH);
    queue_submit(compute, &update);
    queue_after(lane, queue_mark(compute));
    const double begin = clock_seconds();
    for (int64_t j = 0; j < STORES; j++)
        queue_download(lane, view_cols(operands->host, j, j + 1),
                       view_cols(operands->panel, j, j + 1));
    rates->held_launch = (clock_seconds() - begin) / STORES;
    queue_finish(lane);
}

static void measure_duplex(const struct kernel_operands *operands, struct rates *rates)
{
    const struct view pinned[] = {part_of(operands->pinned, 0, 2), part_of(operands->pinned, 1, 2)};
    const struct view spare = view_cols(operands->spare, 0, PINNED_COLS);
    const double begin = clock_seconds();
    for (int i = 0; i < CHAIN; i++) {
        queue_upload(operands->device->panel, part_of(spare, 0, 2), pinned[0]);
        queue_download(operands->device->transfer, pinned[1], part_of(spare, 1, 2));
    }
    queue_finish(operands->device->panel);
    queue_finish(operands->device->transfer);
    rates->duplex = CHAIN * (double)view_bytes(operands->pinned) / (clock_seconds() - begin);
}

struct copying {
    const struct kernel_operands *operands;
    enum op_kind kind;
};

/* What staging does on the host, with no link to hold it back. */
static void copy_part(void *context, int member, int members)
{
    const struct copying *copying = context;
    const struct view mine = part_of(copying->operands->host, member, members);
    const struct view buffer = part_of(copying->operands->pinned, member, members);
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

static double thread_rate(const struct kernel_operands *operands, enum op_kind kind)
{
    static_assert((int)PINNED_COLS >= (int)MAX_THREADS, "every thread needs a column");
    struct copying copying = {operands, kind};
    double seconds = INFINITY; /* the best, as one late thread spoils a run */
    for (int run = 0; run < 4; run++) {
        const double begin = clock_seconds();
        pool_run(operands->executor->pool, pool_team_limit(operands->executor->pool), copy_part,
                 &copying);
        seconds = fmin(seconds, clock_seconds() - begin);
    }
    return (double)view_bytes(operands->host) / pool_team_limit(operands->executor->pool) / seconds;
}

static void measure_host(const struct kernel_operands *operands, struct rates *rates)
{
    const struct view device = view_cols(operands->matrix, 0, operands->host.cols);
    const double bytes = (double)view_bytes(device), seconds = 3 * TRIAL_SECONDS;
    const struct op in = {OP_UPLOAD, .c = device, .a = operands->host};
    const struct op out = {OP_DOWNLOAD, .c = operands->host, .a = device};
    const struct op swap = {OP_LASWP, .c = operands->host,
                            .swaps = swaps_of(operands->pinned_pivots, 0, operands->order)};
    rates->stage_in = bytes / time_op(operands->device->lane[LANE_IN], &in, seconds);
    rates->stage_out = bytes / time_op(operands->device->lane[LANE_OUT], &out, seconds);
    rates->host_swaps = bytes / time_op(operands->executor->cpu, &swap, TRIAL_SECONDS);
    rates->cpu_gemm = time_cpu_gemm(operands, seconds);
    rates->thread_in = thread_rate(operands, OP_UPLOAD);
    rates->thread_out = thread_rate(operands, OP_DOWNLOAD);
}

static void measure_leaves(const struct kernel_operands *operands, struct rates *rates)
{
    /* Not powers of two, whose columns would compete for the same cache sets. */
    const int64_t n = operands->order;
    const int64_t heights[CURVE_POINTS] = {n / 16 + 8, n / 4 + 8, n + 8, 2 * n + 8, 4 * n - 8};
    for (int p = 0; p < CURVE_POINTS; p++) {
        rates->cpu_leaf.x[p] = rates->gpu_leaf.x[p] = (double)heights[p];
        rates->cpu_leaf.y[p] = time_cpu_leaf(operands, heights[p], LEAF_RUNS);
        rates->gpu_leaf.y[p] = time_gpu_leaf(operands, heights[p], LEAF_RUNS);
    }
}

void calibrate(struct executor *executor, const struct scalar *type, struct memory_cap cap,
               struct rates *rates)
{
    /* The prices come last, since their operations spoil the random numbers. */
    static void (*const parts[])(const struct kernel_operands *, struct rates *) = {
        measure_leaves,    measure_gemm,   measure_latencies, measure_host,
        measure_held_lane, measure_duplex, measure_prices,
    };
    *rates = (struct rates){
        .device_bytes = arenas_allowance(&executor->arenas, 0, (struct memory_cap){0}),
        .trsm_rows = executor->device[0].compute->trsm_rows,
        .threads = pool_team_limit(executor->pool),
        .leaf_rows_per_gpu = (double)executor->node->backend->facts[0].leaf_rows / LEAF_SPREAD,
    };
    memcpy(rates->device, executor->node->backend->facts[0].name, sizeof rates->device);

    struct kernel_operands operands;
    kernel_operands_set_up(&operands, executor, type, cap, OPERANDS_FULL_ORDER);
    for (size_t p = 0; p < sizeof parts / sizeof *parts && kernel_operands_are_valid(&operands);
         p++)
        parts[p](&operands, rates);
    kernel_operands_take_down(&operands);
}
