#include "engine/probe/kernel_timer.h"

#include "engine/probe/kernel_operands.h"

#include <complex.h>
#include <math.h>

static_assert((int)MOST_PIECE_WIDTH <= (int)RATED_DEPTH, "the panels hold any block");

enum { CHUNKS = 4, MOST_OPS = 2 + 2 * CHUNKS, SUSTAINED_TRIALS = 8 };

/* Of the rounding that a sum of random terms can expect. */
static const double TOLERANCE = 8;

struct timer {
    struct kernel_timer kernel_timer;
    struct kernel_operands operands;
    struct piece last; /* whose timing has left the matrix as it is; all zero if unknown */
};

/* A piece as operations, which point into it. */
struct script {
    int count;
    struct op op[MOST_OPS];
    struct call batch[2];
};

static void add(struct script *script, struct op op)
{
    script->op[script->count++] = op;
}

/* A panel leaves the matrix and comes back, and so do some of staging's narrow chunks. */
static void write_transposes(struct script *script, const struct kernel_operands *operands,
                             struct piece piece)
{
    const int64_t rows = piece.order, width = min64(piece.width, operands->order / 4);
    const struct view a = view_rows(operands->matrix, 0, rows),
                      panel = corner(operands->spare, rows, width);
    add(script, (struct op){OP_LACPY, .c = panel, view_cols(a, 0, width)});
    add(script, (struct op){OP_LACPY, .c = view_cols(a, width, 2 * width), panel});

    const int64_t cols = min64(width / CHUNKS, MAX_CHUNK_BYTES / (rows * (int64_t)a.type->size));
    const struct view chunk = reshaped(operands->spare, rows, cols);
    for (int64_t j = 2 * width; j < 2 * width + CHUNKS * cols; j += cols) {
        add(script, (struct op){OP_LACPY, .c = chunk, view_cols(a, j, j + cols)});
        add(script, (struct op){OP_LACPY, .c = view_cols(a, j + width, j + width + cols), chunk});
    }
}

/* As in LU, and as in Gauss-Jordan. */
static void write_swaps(struct script *script, const struct kernel_operands *operands,
                        struct piece piece)
{
    const struct view a = view_cols(operands->matrix, 0, piece.order);
    const struct view rows = corner(view_transposed(operands->spare), piece.width, piece.order);
    const struct swaps swaps = swaps_of(operands->device_pivots, 0, piece.width);
    add(script, (struct op){OP_LASWP, .c = a, .swaps = swaps});
    add(script, (struct op){OP_EXTRACT_ROWS, .c = rows, a, .swaps = swaps});
}

/* LU and then the inverse, so that the members stay random however often they are run. */
static void write_batches(struct script *script, const struct kernel_operands *operands,
                          struct piece piece)
{
    const struct scalar *type = operands->matrix.type;
    const struct location at = {PLACE_DEVICE, operands->executor->node->backend->facts[0].gpu};
    const int64_t n = piece.width, count = (piece.order / n) * (piece.order / n);
    const int64_t index_bytes = sizeof(int32_t);
    assert(count * (n + 1) * index_bytes <= view_bytes(operands->spare));
    for (int b = 0; b < 2; b++) {
        struct call *batch = &script->batch[b];
        *batch = call_shaped(b == 0 ? ROUTINE_GETRF : ROUTINE_GETRI, type, n, n, 0);
        call_make_batch(batch, count);
        batch->a.view.data = operands->matrix.data;
        batch->ipiv.view.data = operands->spare.data;
        batch->info.view.data = operands->spare.data + count * n * index_bytes;
        batch->a.at = batch->ipiv.at = batch->info.at = at;
        add(script, (struct op){OP_BATCH, .c = batch->a.view, .batch = batch});
    }
}

static void write_script(struct script *script, const struct kernel_operands *operands,
                         struct piece piece)
{
    script->count = 0;
    if (piece.kernel == KERNEL_GEMM)
        add(script, trailing_update_op(operands, piece.order, piece.width));
    else if (piece.kernel == KERNEL_TRANSPOSE)
        write_transposes(script, operands, piece);
    else if (piece.kernel == KERNEL_SWAPS)
        write_swaps(script, operands, piece);
    else
        write_batches(script, operands, piece);
}

static void use_shapes(const struct kernel_operands *operands, struct launch_shapes shapes)
{
    operands->executor->handle->shapes[0][operands->matrix.type->precision] = shapes;
}

/* Each block column is the panel, turned by a different number of rows. */
static void refill(const struct kernel_operands *operands)
{
    struct queue *queue = operands->device->compute;
    use_shapes(operands, plain_launch_shapes());
    for (int64_t j = 0, turn = 0; j < operands->order; j += operands->panel.cols, turn++) {
        const struct view block = view_cols(operands->matrix, j, j + operands->panel.cols);
        const int64_t rest = operands->order - turn;
        queue_lacpy(queue, UPLO_GENERAL, view_from_row(operands->panel, turn),
                    view_rows(block, 0, rest));
        queue_lacpy(queue, UPLO_GENERAL, view_rows(operands->panel, 0, turn),
                    view_from_row(block, rest));
    }
    queue_lacpy(queue, UPLO_GENERAL, operands->panel, operands->spare);
    queue_finish(queue);
}

static double time_piece(struct kernel_timer *kernel_timer, struct piece piece,
                         const struct launch_shapes *shapes, double least_seconds)
{
    struct timer *timer = (struct timer *)kernel_timer;
    const struct kernel_operands *operands = &timer->operands;
    if (timer->last.order == 0 || timer->last.kernel != piece.kernel ||
        timer->last.width != piece.width)
        refill(operands);
    timer->last = piece;
    struct script script;
    write_script(&script, operands, piece);
    use_shapes(operands, *shapes);
    const double taken =
        time_ops(operands->device->compute, script.op, script.count, least_seconds);
    return kernel_operands_are_valid(operands) ? taken : INFINITY;
}

/* Runs the piece on fresh operands, and downloads all that it could have changed, times a random
 * vector. A GEMM so thin is always the vendor's. */
static void take_checksum(const struct kernel_operands *operands, struct piece piece,
                          struct launch_shapes shapes, struct view checksum)
{
    struct queue *queue = operands->device->compute;
    struct script script;
    write_script(&script, operands, piece);
    refill(operands);
    use_shapes(operands, shapes);
    for (int i = 0; i < script.count; i++)
        queue_submit(queue, &script.op[i]);
    queue_finish(queue);

    const struct view x = view_cols(operands->panel, 0, 1);
    use_shapes(operands, plain_launch_shapes());
    queue_laset(queue, UPLO_GENERAL, 0, 0, operands->vector);
    queue_gemm(queue, -1, operands->matrix, x, 1, operands->vector);
    if (piece.kernel == KERNEL_SWAPS)
        queue_gemm(queue, -1, operands->spare, view_rows(x, 0, operands->spare.cols), 1,
                   operands->vector);
    queue_download(queue, checksum, operands->vector);
    queue_finish(queue);
}

static bool agrees(const struct kernel_operands *operands, struct piece piece,
                   const struct launch_shapes *shapes)
{
    const struct view expected = view_cols(operands->pinned, 0, 1),
                      found = view_cols(operands->pinned, 1, 2);
    take_checksum(operands, piece, plain_launch_shapes(), expected);
    take_checksum(operands, piece, *shapes, found);

    double squares = 0, worst = 0;
    for (int64_t i = 0; i < operands->order; i++) {
        const double complex x = scalar_load(found.type, view_at(expected, i, 0));
        const double error = cabs(x - scalar_load(found.type, view_at(found, i, 0)));
        squares += creal(x * conj(x));
        worst = isnan(error) ? INFINITY : fmax(worst, error);
    }
    const double rounding = found.type->epsilon * sqrt(squares / (double)piece.order) *
                            (sqrt((double)operands->order) + sqrt((double)piece.width));
    return kernel_operands_are_valid(operands) && isnormal(rounding) &&
           worst <= (piece.kernel == KERNEL_GEMM ? TOLERANCE * rounding : 0);
}

/* Also with ragged edges. */
static bool is_right(struct kernel_timer *kernel_timer, struct piece piece,
                     const struct launch_shapes *shapes)
{
    struct timer *timer = (struct timer *)kernel_timer;
    const struct piece ragged = {piece.kernel, piece.order - 5, piece.width - 3};
    timer->last = (struct piece){0};
    return agrees(&timer->operands, piece, shapes) && agrees(&timer->operands, ragged, shapes);
}

static double amount(struct kernel_timer *kernel_timer, struct piece piece)
{
    struct script script;
    write_script(&script, &((struct timer *)kernel_timer)->operands, piece);
    double sum = 0;
    for (const struct op *op = script.op; op < script.op + script.count; op++) {
        /* A swap reads and writes two rows, and an extraction clears one besides. */
        static const double passes[OP_KIND_COUNT] = {
            [OP_GEMM] = 1, [OP_LACPY] = 2, [OP_BATCH] = 2, [OP_LASWP] = 4, [OP_EXTRACT_ROWS] = 5};
        sum += passes[op->kind] * op_amount(op) * (op->batch ? (double)op->batch->count : 1);
    }
    return sum;
}

static int list_gemms(struct kernel_timer *kernel_timer,
                      struct gemm_design designs[MAX_GEMM_DESIGNS], int *pruned)
{
    struct backend_handle *handle = ((struct timer *)kernel_timer)->operands.executor->handle;
    *pruned = 0;
    if (!handle->ops->list_gemms)
        return 0;
    return handle->ops->list_gemms(handle, 0, kernel_timer->type, designs, pruned);
}

static const struct kernel_operands *operands_to_overwrite(struct kernel_timer *kernel_timer)
{
    struct timer *timer = (struct timer *)kernel_timer;
    timer->last = (struct piece){0};
    use_shapes(&timer->operands, plain_launch_shapes());
    return &timer->operands;
}

static void measure_device(struct kernel_timer *kernel_timer, struct device_peaks *peaks)
{
    const struct kernel_operands *operands = operands_to_overwrite(kernel_timer);
    struct backend_handle *handle = operands->executor->handle;
    *peaks = (struct device_peaks){0};
    if (handle->ops->measure_peaks && kernel_operands_are_valid(operands))
        handle->ops->measure_peaks(handle, 0, operands->matrix.data, view_bytes(operands->matrix),
                                   peaks);
}

static double rate_of(struct queue *queue, struct op op, double seconds)
{
    return op_amount(&op) / time_op(queue, &op, seconds);
}

static void measure_links(struct kernel_timer *kernel_timer, double seconds,
                          struct link_peaks *peaks)
{
    const struct kernel_operands *operands = operands_to_overwrite(kernel_timer);
    struct executor *executor = operands->executor;
    *peaks = (struct link_peaks){0};
    struct view there = operands->pinned, before = there;
    for (int d = 0; d < executor->node->own; d++, before = there) {
        struct queue *queue = executor->device[d].transfer;
        there.data =
            d == 0 ? operands->spare.data : arenas_reserve(&executor->arenas, d, view_bytes(there));
        if (!there.data)
            continue;
        peaks->up[d] =
            rate_of(queue, (struct op){OP_UPLOAD, .c = there, operands->pinned}, seconds);
        peaks->down[d] =
            rate_of(queue, (struct op){OP_DOWNLOAD, .c = operands->pinned, there}, seconds);
        if (d > 0 && before.data && executor->handle->ops->connect(executor->handle, d, d - 1))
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

/* As large a GEMM as takes a fraction of the time. A GPU that may lower its clock gets longer. */
static double gpu_gemm_flops(const struct kernel_operands *operands, double seconds)
{
    const struct scalar *type = operands->matrix.type;
    const double guess = operands->executor->node->backend->facts[0].flops[type->precision];
    struct op gemm = trailing_update_op(operands, operands->order, RATED_DEPTH);
    while (gemm.c.rows > RATED_LEAF_COLS && op_amount(&gemm) > guess * seconds)
        gemm = trailing_update_op(operands, gemm.c.rows / 2, RATED_DEPTH);
    return rate_of(operands->device->compute, gemm, SUSTAINED_TRIALS * seconds);
}

static void measure_work(struct kernel_timer *kernel_timer, double seconds,
                         struct work_peaks *peaks)
{
    const struct kernel_operands *operands = operands_to_overwrite(kernel_timer);
    refill(operands);
    const int64_t rows =
        min64(operands->order, operands->executor->node->backend->facts[0].leaf_rows);
    peaks->cpu_gemm_flops = time_cpu_gemm(operands, seconds);
    peaks->cpu_panel_flops = cpu_panel_flops(operands, seconds);
    pool_rest(operands->executor->pool);
    peaks->gpu_column_seconds =
        time_gpu_leaf(operands, max64(rows, LEAF_MAX_COLS), LEAF_RUNS) / RATED_LEAF_COLS;
    peaks->gpu_gemm_flops = gpu_gemm_flops(operands, seconds);
}

void kernel_timer_lend(struct executor *executor, const struct scalar *type, struct memory_cap cap,
                       int64_t most_order, kernel_timer_user *user, void *context)
{
    struct timer timer = {.kernel_timer = {type, 0, list_gemms, time_piece, is_right, amount,
                                           measure_device, measure_links, measure_work}};
    kernel_operands_set_up(&timer.operands, executor, type, cap, most_order);
    timer.kernel_timer.order = timer.operands.order;
    if (kernel_operands_are_valid(&timer.operands))
        user(&timer.kernel_timer, context);
    kernel_operands_take_down(&timer.operands);
}
