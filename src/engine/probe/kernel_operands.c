#include "engine/probe/kernel_operands.h"

#include "cpu/blas/threaded.h"
#include "device/shapes.h"
#include "matrix/workspace.h"
#include "os/clock.h"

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
static void fill_part(void *context, int member, int members)
{
    const struct view mine = part_of(*(struct view *)context, member, members);
    uint64_t state = (uint64_t)member;
    for (int64_t i = 0; i < mine.rows * mine.cols * mine.type->components; i++) {
        const double x = next_random(&state) * 0x1p-31 - 1;
        if (mine.type->is_double)
            ((double *)mine.data)[i] = x;
        else
            ((float *)mine.data)[i] = (float)x;
    }
}

static void fill_operands(const struct kernel_operands *operands)
{
    struct queue *lane = operands->device->lane[LANE_IN], *compute = operands->device->compute;
    struct view host = operands->host;
    pool_run(operands->executor->pool, pool_team_limit(operands->executor->pool), fill_part, &host);
    for (int64_t j = 0; j < operands->order; j += operands->host.cols)
        queue_upload(lane, view_cols(operands->matrix, j, j + operands->host.cols), operands->host);
    queue_finish(lane);
    queue_lacpy(compute, UPLO_GENERAL, view_cols(operands->matrix, 0, RATED_DEPTH),
                operands->panel);
    queue_lacpy(compute, UPLO_GENERAL, view_rows(operands->matrix, 0, RATED_DEPTH),
                operands->row_block);

    uint64_t state = 1;
    for (uint32_t i = 0; i < operands->order; i++)
        operands->pinned_pivots[i] = (int32_t)(i + 1 + next_random(&state) % (operands->order - i));
    const struct range all = {0, operands->order};
    queue_upload(compute, indices_as_view(operands->device_pivots, all),
                 indices_as_view(operands->pinned_pivots, all));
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

static bool take_memory(struct kernel_operands *operands, const struct scalar *type, int64_t order,
                        int64_t allowance)
{
    struct executor *executor = operands->executor;
    while (order > RATED_DEPTH && bytes_on_device(type, order) > allowance)
        order /= 2;
    if (bytes_on_device(type, order) > allowance)
        return false;
    operands->order = order;
    const int64_t column = order * (int64_t)type->size, pivots = order * (int64_t)sizeof(int32_t);
    const int64_t host_cols = order / HOST_FRACTION;
    char *device = arenas_reserve(&executor->arenas, 0, bytes_on_device(type, order));
    char *pinned = arenas_reserve(&executor->arenas, PINNED_MEMORY, PINNED_COLS * column + pivots);
    operands->host = view_of(type, malloc((size_t)(host_cols * column)), order, host_cols, order);
    if (!device || !pinned || !operands->host.data)
        return false;

    operands->panel = view_of(type, take(&device, RATED_DEPTH * column), order, RATED_DEPTH, order);
    operands->spare = view_of(type, take(&device, RATED_DEPTH * column), order, RATED_DEPTH, order);
    operands->row_block = view_transposed(
        view_of(type, take(&device, RATED_DEPTH * column), order, RATED_DEPTH, order));
    operands->matrix =
        view_transposed(view_of(type, take(&device, order * column), order, order, order));
    operands->vector = view_of(type, take(&device, column), order, 1, order);
    staging_use_memory(executor->staging, 0, take(&device, CHUNKS_BYTES), MAX_CHUNK_BYTES);
    operands->device_pivots = (int32_t *)take(&device, pivots);
    operands->norm = (double *)take(&device, sizeof(double));
    operands->leaf_pivots = (int32_t *)device;
    operands->pinned =
        view_of(type, take(&pinned, PINNED_COLS * column), order, PINNED_COLS, order);
    operands->pinned_pivots = (int32_t *)pinned;
    return true;
}

void kernel_operands_set_up(struct kernel_operands *operands, struct executor *executor,
                            const struct scalar *type, struct memory_cap cap, int64_t most_order)
{
    *operands =
        (struct kernel_operands){executor, &executor->device[0], .trace = executor->monitor.trace};
    executor->monitor.trace = NULL;
    int64_t order = RATED_DEPTH;
    while (order < min64(most_order, OPERANDS_FULL_ORDER))
        order *= 2;
    if (take_memory(operands, type, order, arenas_allowance(&executor->arenas, 0, cap)))
        fill_operands(operands);
    else
        monitor_fail(&executor->monitor, STATUS_NO_MEMORY, "not enough memory to measure in");
}

void kernel_operands_take_down(const struct kernel_operands *operands)
{
    struct executor *executor = operands->executor;
    free(operands->host.data);
    executor->monitor.trace = operands->trace;
    pool_rest(executor->pool);
    if (executor->monitor.status == STATUS_DEVICE_FAILED)
        executor_close(executor);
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

struct op trailing_update_op(const struct kernel_operands *operands, int64_t order, int64_t depth)
{
    return (struct op){OP_GEMM,
                       .c = corner(operands->matrix, order, order),
                       .a = corner(operands->panel, order, depth),
                       .b = corner(operands->row_block, depth, order),
                       .alpha = -1,
                       .beta = 1};
}

static struct view take_matrix(char **next, const struct scalar *type, int64_t rows, int64_t cols)
{
    return pinned_view(type, take(next, cols * pinned_column_bytes(type, rows)), rows, cols);
}

double time_cpu_gemm(const struct kernel_operands *operands, double least_seconds)
{
    const struct scalar *type = operands->host.type;
    const struct tile_shape tile =
        steal_tile(type, operands->order * RATED_DEPTH / OPERANDS_FULL_ORDER);
    char *next = operands->host.data;
    struct op op = {OP_GEMM, .a = take_matrix(&next, type, tile.rows, tile.depth), .alpha = -1,
                    .beta = 1};
    op.b = view_transposed(take_matrix(&next, type, tile.cols, tile.depth));
    op.c = view_transposed(take_matrix(&next, type, tile.cols, tile.rows));
    assert(next - operands->host.data + cpu_gemm_scratch_bytes(op.c, tile.depth) <=
           view_bytes(operands->host));

    struct queue *cpu = operands->executor->cpu;
    cpu->packing = next;
    const double seconds = time_op(cpu, &op, least_seconds);
    cpu->packing = NULL;
    return op_amount(&op) / seconds;
}

double time_cpu_leaf(const struct kernel_operands *operands, int64_t rows, int runs)
{
    const struct view leaf = reshaped(operands->pinned, rows, RATED_LEAF_COLS);
    int32_t pivots[RATED_LEAF_COLS], info = 0;
    const struct op op = {OP_GETF2, .c = leaf, .swaps = swaps_of(pivots, 0, leaf.cols),
                          .info = &info};
    double seconds = 0;
    for (int run = -1; run < runs; run++) {
        queue_download(operands->device->panel, leaf, reshaped(operands->panel, rows, leaf.cols));
        queue_finish(operands->device->panel);
        const double taken = time_batch(operands->executor->cpu, &op, 1);
        seconds += run < 0 ? 0 : taken; /* the first wakes the threads */
    }
    return seconds / runs;
}

double time_gpu_leaf(const struct kernel_operands *operands, int64_t rows, int runs)
{
    struct queue *queue = operands->device->panel;
    const int64_t width = min64(RATED_DEPTH, operands->order * RATED_DEPTH / rows);
    const struct view panel = reshaped(operands->spare, rows, width);
    const int64_t cols =
        leaf_cols(panel.type, rows, operands->executor->node->backend->facts[0].leaf_rows);
    const struct op op = {OP_GETF2, .c = view_cols(panel, 0, cols), .a = panel,
                          .swaps = swaps_of(operands->leaf_pivots, 0, cols),
                          .info = operands->leaf_pivots + LEAF_MAX_COLS};
    queue_lacpy(queue, UPLO_GENERAL, operands->panel, operands->spare);
    time_batch(queue, &op, 1);
    return time_batch(queue, &op, runs) / runs * RATED_LEAF_COLS / (double)cols;
}
