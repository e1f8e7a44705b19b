#include "engine/calibrate.h"

#include "base/clock.h"
#include "cpu/dense.h"
#include "device/leaf.h"
#include "matrix/workspace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FULL_ORDER = 16384, /* of the matrix on the device: it keeps any GPU busy */
    HOST_FRACTION = 4,  /* this part of it is in host memory too, and no cache holds that */
    PINNED_COLS = 256,  /* so that the pinned buffer holds the tallest leaf */
    CHUNKS_BYTES = STAGING_CHANNELS * MAX_CHUNK_BYTES,
    LEAF_PIVOT_BYTES = (LEAF_MAX_COLS + 1) * sizeof(int32_t),
    SMALL = 64,  /* an operation of this order is all latency */
    CHAIN = 128, /* operations that fit in any queue without blocking */
    LEAF_RUNS = 24,
};

static const double TRIAL_SECONDS = 0.03;
/* A GPU lowers its clock only after a while under load. */
static const double SUSTAINED_SECONDS = 0.6;

struct rig {
    struct node *node;
    const struct device *device;
    struct rates *rates;
    int64_t order;
    struct view matrix, row_block; /* on the device, by rows */
    struct view panel, spare;      /* on the device, by columns */
    struct view pinned, host;
    int32_t *device_pivots, *pinned_pivots;
    int32_t *leaf_pivots; /* on the device, and after them the first zero */
    double *peak;
};

static bool is_working(const struct rig *rig)
{
    return rig->node->monitor.status == STATUS_OK;
}

static struct view corner(struct view a, int64_t rows, int64_t cols)
{
    return view_cols(view_rows(a, 0, rows), 0, cols);
}

static struct view reshaped(struct view a, int64_t rows, int64_t cols)
{
    assert(rows * cols <= a.rows * a.cols);
    return view_of(a.type, a.data, rows, cols, rows);
}

static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

static struct view share_of(struct view a, int member, int members)
{
    return view_cols(a, a.cols * member / members, a.cols * (member + 1) / members);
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
    pool_run(rig->node->pool, rig->rates->threads, fill_share, &host);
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
    return (order + INT64_C(3) * RATED_DEPTH) * order * (int64_t)type->size + CHUNKS_BYTES +
           order * (int64_t)sizeof(int32_t) + (int64_t)sizeof(double) + LEAF_PIVOT_BYTES;
}

static bool take_memory(struct rig *rig, const struct scalar *type, int64_t allowance)
{
    struct node *node = rig->node;
    int64_t order = FULL_ORDER;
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
    staging_use_memory(node->staging, 0, take(&device, CHUNKS_BYTES), MAX_CHUNK_BYTES);
    rig->device_pivots = (int32_t *)take(&device, pivots);
    rig->peak = (double *)take(&device, sizeof(double));
    rig->leaf_pivots = (int32_t *)device;
    rig->pinned = view_of(type, take(&pinned, PINNED_COLS * column), order, PINNED_COLS, order);
    rig->pinned_pivots = (int32_t *)pinned;
    return true;
}

static double time_batch(struct queue *queue, const struct op *op, int64_t count)
{
    const double begin = clock_seconds();
    for (int64_t i = 0; i < count; i++)
        queue_submit(queue, op);
    queue_finish(queue);
    return clock_seconds() - begin;
}

/* The mean over a batch that lasts long enough, after one run to load the kernel. */
static double time_op(struct queue *queue, const struct op *op, double least_seconds)
{
    time_batch(queue, op, 1);
    for (int64_t count = 1;; count *= 2) {
        const double seconds = time_batch(queue, op, count);
        if (seconds >= least_seconds || queue->monitor->status != STATUS_OK)
            return seconds / (double)count;
    }
}

static struct op product_of(const struct rig *rig, int64_t order, int64_t depth)
{
    return (struct op){OP_SUBTRACT_PRODUCT, .to = corner(rig->matrix, order, order),
                       .from = corner(rig->panel, order, depth),
                       .by = corner(rig->row_block, depth, order)};
}

/* In the shape and layout that a sweep gives it, for a matrix of that order. */
static struct op sample_of(const struct rig *rig, enum op_kind kind, int64_t order)
{
    const int64_t block = min64(order, RATED_DEPTH);
    const struct view rows = corner(rig->row_block, block, order);
    const struct view pinned = corner(rig->pinned, order, min64(order / SMALL, PINNED_COLS));
    const struct view landing = corner(rig->spare, pinned.rows, pinned.cols);
    const struct view tall = corner(rig->matrix, rig->order, order);
    const struct swaps swaps = swaps_of(rig->device_pivots, 0, block);
    const int64_t triangle = min64(order, rig->rates->solve_rows);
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

static void measure_prices(const struct rig *rig)
{
    static const enum op_kind kinds[] = {OP_UPLOAD,    OP_DOWNLOAD,     OP_COPY,
                                         OP_SOLVE,     OP_TRACK_PEAK,   OP_FLIP_SIGNS,
                                         OP_SWAP_ROWS, OP_EXTRACT_ROWS, OP_FILL};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        const struct op small = sample_of(rig, kinds[k], SMALL),
                        large = sample_of(rig, kinds[k], rig->order);
        const double whole = time_op(rig->device->compute, &large, TRIAL_SECONDS / 3);
        const double latency = time_op(rig->device->compute, &small, TRIAL_SECONDS / 3);
        rig->rates->price[kinds[k]] =
            (struct price){latency, op_amount(&large) / fmax(whole - latency, whole / 4)};
    }
}

/* The deepest goes first and longest, so the others find the GPU as hot as a sweep leaves it. */
static void measure_gemm(const struct rig *rig)
{
    struct queue *compute = rig->device->compute;
    struct curve *gemm = &rig->rates->gemm;
    int64_t depth = RATED_DEPTH;
    for (int p = CURVE_POINTS - 1; p >= 0; p--, depth /= 2) {
        const struct op op = product_of(rig, rig->order, depth);
        const double seconds = depth == RATED_DEPTH ? SUSTAINED_SECONDS : 2 * TRIAL_SECONDS;
        gemm->x[p] = (double)depth;
        gemm->y[p] = op_amount(&op) / time_op(compute, &op, seconds);
    }
    const struct op small = product_of(rig, SMALL, SMALL);
    rig->rates->price[OP_SUBTRACT_PRODUCT].latency = time_op(compute, &small, TRIAL_SECONDS);
}

static void measure_latencies(const struct rig *rig)
{
    struct queue *panel = rig->device->panel, *compute = rig->device->compute;
    const struct op tiny = {OP_FILL, .to = corner(rig->spare, SMALL, SMALL)};
    const struct op update = product_of(rig, rig->order, RATED_DEPTH);
    const double alone = time_op(panel, &tiny, TRIAL_SECONDS);

    const double begin = clock_seconds();
    for (int i = 0; i < CHAIN; i++)
        queue_submit(panel, &tiny);
    rig->rates->launch = (clock_seconds() - begin) / CHAIN;
    queue_finish(panel);

    double round_trips = 0;
    for (int i = 0; i < CHAIN; i++)
        round_trips += time_batch(panel, &tiny, 1);
    rig->rates->wake = fmax(0, round_trips / CHAIN - rig->rates->launch - alone);

    /* A panel's own updates are too large to slip in beside the blocks that are running. */
    const struct op inner = {OP_SUBTRACT_PRODUCT, .to = corner(rig->spare, rig->order, SMALL),
                             .from = corner(rig->panel, rig->order, SMALL),
                             .by = view_square(rig->panel, SMALL, INT64_C(2) * SMALL)};
    const double undisturbed = time_op(panel, &inner, TRIAL_SECONDS);
    for (int i = 0; i < 4; i++) /* they outlast the chain */
        queue_submit(compute, &update);
    rig->rates->retirement = fmax(0, time_batch(panel, &inner, CHAIN) / CHAIN - undisturbed);
    queue_finish(compute);
}

static void measure_held_lane(const struct rig *rig)
{
    enum { STORES = 32 };
    struct queue *compute = rig->device->compute, *lane = rig->device->lane[LANE_OUT];
    const struct op update = product_of(rig, rig->order, RATED_DEPTH);
    queue_submit(compute, &update);
    queue_after(lane, queue_mark(compute));
    const double begin = clock_seconds();
    for (int64_t j = 0; j < STORES; j++)
        queue_download(lane, view_cols(rig->host, j, j + 1), view_cols(rig->panel, j, j + 1));
    rig->rates->held_launch = (clock_seconds() - begin) / STORES;
    queue_finish(lane);
}

static void measure_duplex(const struct rig *rig)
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
    rig->rates->duplex = CHAIN * (double)view_bytes(rig->pinned) / (clock_seconds() - begin);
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
            dense_copy(column, slot);
    }
}

static double thread_rate(const struct rig *rig, enum op_kind kind)
{
    static_assert((int)PINNED_COLS >= (int)MAX_THREADS, "every thread needs a column");
    struct copying copying = {rig, kind};
    double seconds = INFINITY; /* the best, as one late thread spoils a run */
    for (int run = 0; run < 4; run++) {
        const double begin = clock_seconds();
        pool_run(rig->node->pool, rig->rates->threads, copy_share, &copying);
        seconds = fmin(seconds, clock_seconds() - begin);
    }
    return (double)view_bytes(rig->host) / rig->rates->threads / seconds;
}

static void measure_host(const struct rig *rig)
{
    struct rates *rates = rig->rates;
    const struct view device = view_cols(rig->matrix, 0, rig->host.cols);
    const double bytes = (double)view_bytes(device), seconds = 3 * TRIAL_SECONDS;
    const struct op in = {OP_UPLOAD, .to = device, .from = rig->host};
    const struct op out = {OP_DOWNLOAD, .to = rig->host, .from = device};
    const struct op swap = {OP_SWAP_ROWS, .to = rig->host,
                            .swaps = swaps_of(rig->pinned_pivots, 0, rig->order)};
    rates->stage_in = bytes / time_op(rig->device->lane[LANE_IN], &in, seconds);
    rates->stage_out = bytes / time_op(rig->device->lane[LANE_OUT], &out, seconds);
    rates->host_swaps = bytes / time_op(rig->node->cpu, &swap, TRIAL_SECONDS);
    rates->thread_in = thread_rate(rig, OP_UPLOAD);
    rates->thread_out = thread_rate(rig, OP_DOWNLOAD);
}

/* Each leaf comes fresh from the device, so it is in no core's cache. */
static double time_cpu_leaf(const struct rig *rig, int64_t rows)
{
    const struct view leaf = reshaped(rig->pinned, rows, RATED_LEAF_COLS);
    int32_t pivots[RATED_LEAF_COLS], first_zero = 0;
    const struct op op = {OP_FACTOR, .to = leaf, .swaps = swaps_of(pivots, 0, leaf.cols),
                          .first_zero = &first_zero};
    double seconds = 0;
    for (int run = -1; run < LEAF_RUNS; run++) {
        queue_download(rig->device->panel, leaf, reshaped(rig->panel, rows, leaf.cols));
        queue_finish(rig->device->panel);
        const double taken = time_batch(rig->node->cpu, &op, 1);
        seconds += run < 0 ? 0 : taken; /* the first wakes the threads */
    }
    return seconds / LEAF_RUNS;
}

/* With the swaps across as wide a panel as there is room for. A taller leaf is narrower. */
static double time_gpu_leaf(const struct rig *rig, int64_t rows)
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
    return time_batch(queue, &op, LEAF_RUNS) / LEAF_RUNS * RATED_LEAF_COLS / (double)cols;
}

static void measure_leaves(const struct rig *rig)
{
    /* Not powers of two, whose columns would compete for the same cache sets. */
    const int64_t n = rig->order;
    const int64_t heights[CURVE_POINTS] = {n / 16 + 8, n / 4 + 8, n + 8, 2 * n + 8, 4 * n - 8};
    for (int p = 0; p < CURVE_POINTS; p++) {
        rig->rates->cpu_leaf.x[p] = rig->rates->gpu_leaf.x[p] = (double)heights[p];
        rig->rates->cpu_leaf.y[p] = time_cpu_leaf(rig, heights[p]);
        rig->rates->gpu_leaf.y[p] = time_gpu_leaf(rig, heights[p]);
    }
}

void calibrate(struct node *node, const struct scalar *type, struct memory_cap cap,
               struct rates *rates)
{
    /* The prices come last, since their operations spoil the random numbers. */
    static void (*const parts[])(const struct rig *) = {
        fill_rig,     measure_leaves,    measure_gemm,   measure_latencies,
        measure_host, measure_held_lane, measure_duplex, measure_prices,
    };
    *rates = (struct rates){
        .device_bytes = arenas_allowance(&node->arenas, 0, (struct memory_cap){0}),
        .solve_rows = node->device[0].compute->solve_rows,
        .threads = pool_team_limit(node->pool),
        .leaf_rows_per_gpu = (double)node->backend->facts[0].leaf_rows,
    };
    memcpy(rates->device, node->backend->facts[0].name, sizeof rates->device);

    struct trace *trace = node->monitor.trace; /* it would slow the operations */
    node->monitor.trace = NULL;
    struct rig rig = {node, &node->device[0], .rates = rates};
    if (!take_memory(&rig, type, arenas_allowance(&node->arenas, 0, cap)))
        monitor_fail(&node->monitor, STATUS_NO_MEMORY, "not enough memory to measure in");
    else
        for (size_t p = 0; p < sizeof parts / sizeof *parts && is_working(&rig); p++)
            parts[p](&rig);
    free(rig.host.data);
    node->monitor.trace = trace;
    pool_rest(node->pool);
    if (node->monitor.status == STATUS_DEVICE_FAILED)
        node_close(node);
}
