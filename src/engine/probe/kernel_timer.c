#include "engine/probe/kernel_timer.h"

#include "engine/probe/peaks.h"

#include <complex.h>
#include <math.h>

static_assert((int)MOST_PIECE_WIDTH <= (int)RATED_DEPTH, "the rig's panels hold any block");

enum { CHUNKS = 4, MOST_OPS = 2 + 2 * CHUNKS };

/* Of the rounding that a sum of random terms can expect. */
static const double TOLERANCE = 8;

struct bench {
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
    const struct location at = {PLACE_DEVICE, operands->node->backend->facts[0].gpu};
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
    operands->node->backend->shapes[0][operands->matrix.type->precision] = shapes;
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

static double seconds(struct kernel_timer *kernel_timer, struct piece piece,
                      const struct launch_shapes *shapes, double least_seconds)
{
    struct bench *bench = (struct bench *)kernel_timer;
    const struct kernel_operands *operands = &bench->operands;
    if (bench->last.order == 0 || bench->last.kernel != piece.kernel ||
        bench->last.width != piece.width)
        refill(operands);
    bench->last = piece;
    struct script script;
    write_script(&script, operands, piece);
    use_shapes(operands, *shapes);
    const double taken =
        time_ops(operands->device->compute, script.op, script.count, least_seconds);
    return kernel_operands_are_valid(operands) ? taken : INFINITY;
}

/* Runs the piece on fresh operands, and brings home all that it could have changed, times a random
 * vector. A product so thin is always the vendor's. */
static void take_print(const struct kernel_operands *operands, struct piece piece,
                       struct launch_shapes shapes, struct view print)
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
    queue_download(queue, print, operands->vector);
    queue_finish(queue);
}

static bool agrees(const struct kernel_operands *operands, struct piece piece,
                   const struct launch_shapes *shapes)
{
    const struct view expected = view_cols(operands->pinned, 0, 1),
                      found = view_cols(operands->pinned, 1, 2);
    take_print(operands, piece, plain_launch_shapes(), expected);
    take_print(operands, piece, *shapes, found);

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
    struct bench *bench = (struct bench *)kernel_timer;
    const struct piece ragged = {piece.kernel, piece.order - 5, piece.width - 3};
    bench->last = (struct piece){0};
    return agrees(&bench->operands, piece, shapes) && agrees(&bench->operands, ragged, shapes);
}

static double amount(struct kernel_timer *kernel_timer, struct piece piece)
{
    struct script script;
    write_script(&script, &((struct bench *)kernel_timer)->operands, piece);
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
    struct backend *backend = ((struct bench *)kernel_timer)->operands.node->backend;
    *pruned = 0;
    if (!backend->ops->list_gemms)
        return 0;
    return backend->ops->list_gemms(backend, 0, kernel_timer->type, designs, pruned);
}

static const struct kernel_operands *rig_to_spoil(struct kernel_timer *kernel_timer)
{
    struct bench *bench = (struct bench *)kernel_timer;
    bench->last = (struct piece){0};
    use_shapes(&bench->operands, plain_launch_shapes());
    return &bench->operands;
}

static void measure_device(struct kernel_timer *kernel_timer, struct device_peaks *peaks)
{
    peaks_of_device(rig_to_spoil(kernel_timer), peaks);
}

static void measure_links(struct kernel_timer *kernel_timer, double each, struct link_peaks *peaks)
{
    peaks_of_links(rig_to_spoil(kernel_timer), each, peaks);
}

static void measure_work(struct kernel_timer *kernel_timer, double each, struct work_peaks *peaks)
{
    const struct kernel_operands *operands = rig_to_spoil(kernel_timer);
    refill(operands);
    peaks_of_work(operands, each, peaks);
}

void kernel_timer_lend(struct node *node, const struct scalar *type, struct memory_cap cap,
                       int64_t most_order, kernel_timer_user *user, void *context)
{
    const struct launch_shapes in_force = node->backend->shapes[0][type->precision];
    struct bench bench = {.kernel_timer = {type, 0, list_gemms, seconds, is_right, amount,
                                           measure_device, measure_links, measure_work}};
    kernel_operands_set_up(&bench.operands, node, type, cap, most_order);
    bench.kernel_timer.order = bench.operands.order;
    if (kernel_operands_are_valid(&bench.operands))
        user(&bench.kernel_timer, context);
    node->backend->shapes[0][type->precision] = in_force;
    kernel_operands_take_down(&bench.operands);
}
