#include "engine/workbench.h"

#include "engine/peaks.h"

#include <complex.h>
#include <math.h>

static_assert((int)MOST_PIECE_WIDTH <= (int)RATED_DEPTH, "the rig's panels hold any block");

enum { CHUNKS = 4, MOST_OPS = 2 + 2 * CHUNKS };

/* Of the rounding that a sum of random terms can expect. */
static const double TOLERANCE = 8;

struct bench {
    struct workbench workbench;
    struct rig rig;
    struct piece last; /* whose timing has left the matrix as it is; all zero if unknown */
};

/* A piece as operations, which point into it. */
struct script {
    int count;
    struct op op[MOST_OPS];
    struct batch batch[2];
};

static void add(struct script *script, struct op op)
{
    script->op[script->count++] = op;
}

/* A panel leaves the matrix and comes back, and so do some of staging's narrow chunks. */
static void write_transposes(struct script *script, const struct rig *rig, struct piece piece)
{
    const int64_t rows = piece.order, width = min64(piece.width, rig->order / 4);
    const struct view a = view_rows(rig->matrix, 0, rows), panel = corner(rig->spare, rows, width);
    add(script, (struct op){OP_COPY, .to = panel, view_cols(a, 0, width)});
    add(script, (struct op){OP_COPY, .to = view_cols(a, width, 2 * width), panel});

    const int64_t cols = min64(width / CHUNKS, MAX_CHUNK_BYTES / (rows * (int64_t)a.type->size));
    const struct view chunk = reshaped(rig->spare, rows, cols);
    for (int64_t j = 2 * width; j < 2 * width + CHUNKS * cols; j += cols) {
        add(script, (struct op){OP_COPY, .to = chunk, view_cols(a, j, j + cols)});
        add(script, (struct op){OP_COPY, .to = view_cols(a, j + width, j + width + cols), chunk});
    }
}

/* As in LU, and as in Gauss-Jordan. */
static void write_swaps(struct script *script, const struct rig *rig, struct piece piece)
{
    const struct view a = view_cols(rig->matrix, 0, piece.order);
    const struct view rows = corner(view_transposed(rig->spare), piece.width, piece.order);
    const struct swaps swaps = swaps_of(rig->device_pivots, 0, piece.width);
    add(script, (struct op){OP_SWAP_ROWS, .to = a, .swaps = swaps});
    add(script, (struct op){OP_EXTRACT_ROWS, .to = rows, a, .swaps = swaps});
}

/* LU and then the inverse, so that the members stay random however often they are run. */
static void write_batches(struct script *script, const struct rig *rig, struct piece piece)
{
    const struct scalar *type = rig->matrix.type;
    const struct location at = {PLACE_DEVICE, rig->node->backend->facts[0].card};
    const int64_t n = piece.width, count = (piece.order / n) * (piece.order / n);
    const int64_t index_bytes = sizeof(int32_t);
    assert(count * (n + 1) * index_bytes <= view_bytes(rig->spare));
    for (int b = 0; b < 2; b++) {
        struct batch *batch = &script->batch[b];
        *batch = (struct batch){
            b == 0 ? ROUTINE_GETRF : ROUTINE_GETRI,
            .type = type,
            .count = count,
            .rows = n,
            .cols = n,
            .a = {rig->matrix.data, n, n * n * (int64_t)type->size, .at = at},
            .row_pivots = {rig->spare.data, .stride = n * index_bytes, .at = at},
            .info = {rig->spare.data + count * n * index_bytes, .stride = index_bytes, .at = at},
        };
        add(script, (struct op){OP_BATCH, .to = batch_shape(batch).a, .batch = batch});
    }
}

static void write_script(struct script *script, const struct rig *rig, struct piece piece)
{
    script->count = 0;
    if (piece.kernel == KERNEL_GEMM)
        add(script, rig_product(rig, piece.order, piece.width));
    else if (piece.kernel == KERNEL_TRANSPOSE)
        write_transposes(script, rig, piece);
    else if (piece.kernel == KERNEL_SWAPS)
        write_swaps(script, rig, piece);
    else
        write_batches(script, rig, piece);
}

static void use_shapes(const struct rig *rig, struct launch_shapes shapes)
{
    rig->node->backend->shapes[0][rig->matrix.type->precision] = shapes;
}

/* Each block column is the panel, turned by a different number of rows. */
static void refill(const struct rig *rig)
{
    struct queue *queue = rig->device->compute;
    use_shapes(rig, plain_launch_shapes());
    for (int64_t j = 0, turn = 0; j < rig->order; j += rig->panel.cols, turn++) {
        const struct view block = view_cols(rig->matrix, j, j + rig->panel.cols);
        const int64_t rest = rig->order - turn;
        queue_copy(queue, view_rows(block, 0, rest), view_from_row(rig->panel, turn));
        queue_copy(queue, view_from_row(block, rest), view_rows(rig->panel, 0, turn));
    }
    queue_copy(queue, rig->spare, rig->panel);
    queue_finish(queue);
}

static double seconds(struct workbench *workbench, struct piece piece,
                      const struct launch_shapes *shapes, double least_seconds)
{
    struct bench *bench = (struct bench *)workbench;
    const struct rig *rig = &bench->rig;
    if (bench->last.order == 0 || bench->last.kernel != piece.kernel ||
        bench->last.width != piece.width)
        refill(rig);
    bench->last = piece;
    struct script script;
    write_script(&script, rig, piece);
    use_shapes(rig, *shapes);
    const double taken = time_ops(rig->device->compute, script.op, script.count, least_seconds);
    return rig_is_working(rig) ? taken : INFINITY;
}

/* Runs the piece on fresh operands, and brings home all that it could have changed, times a random
 * vector. A product so thin is always the vendor's. */
static void take_print(const struct rig *rig, struct piece piece, struct launch_shapes shapes,
                       struct view print)
{
    struct queue *queue = rig->device->compute;
    struct script script;
    write_script(&script, rig, piece);
    refill(rig);
    use_shapes(rig, shapes);
    for (int i = 0; i < script.count; i++)
        queue_submit(queue, &script.op[i]);
    queue_finish(queue);

    const struct view x = view_cols(rig->panel, 0, 1);
    use_shapes(rig, plain_launch_shapes());
    queue_fill(queue, rig->vector, 0);
    queue_subtract_product(queue, rig->vector, rig->matrix, x);
    if (piece.kernel == KERNEL_SWAPS)
        queue_subtract_product(queue, rig->vector, rig->spare, view_rows(x, 0, rig->spare.cols));
    queue_download(queue, print, rig->vector);
    queue_finish(queue);
}

static bool agrees(const struct rig *rig, struct piece piece, const struct launch_shapes *shapes)
{
    const struct view expected = view_cols(rig->pinned, 0, 1), found = view_cols(rig->pinned, 1, 2);
    take_print(rig, piece, plain_launch_shapes(), expected);
    take_print(rig, piece, *shapes, found);

    double squares = 0, worst = 0;
    for (int64_t i = 0; i < rig->order; i++) {
        const double complex x = scalar_load(found.type, view_at(expected, i, 0));
        const double error = cabs(x - scalar_load(found.type, view_at(found, i, 0)));
        squares += creal(x * conj(x));
        worst = isnan(error) ? INFINITY : fmax(worst, error);
    }
    const double rounding = found.type->epsilon * sqrt(squares / (double)piece.order) *
                            (sqrt((double)rig->order) + sqrt((double)piece.width));
    return rig_is_working(rig) && isnormal(rounding) &&
           worst <= (piece.kernel == KERNEL_GEMM ? TOLERANCE * rounding : 0);
}

/* Also with ragged edges. */
static bool is_right(struct workbench *workbench, struct piece piece,
                     const struct launch_shapes *shapes)
{
    struct bench *bench = (struct bench *)workbench;
    const struct piece ragged = {piece.kernel, piece.order - 5, piece.width - 3};
    bench->last = (struct piece){0};
    return agrees(&bench->rig, piece, shapes) && agrees(&bench->rig, ragged, shapes);
}

static double amount(struct workbench *workbench, struct piece piece)
{
    struct script script;
    write_script(&script, &((struct bench *)workbench)->rig, piece);
    double sum = 0;
    for (const struct op *op = script.op; op < script.op + script.count; op++) {
        /* A swap reads and writes two rows, and an extraction clears one besides. */
        static const double passes[OP_KIND_COUNT] = {[OP_SUBTRACT_PRODUCT] = 1,
                                                     [OP_COPY] = 2,
                                                     [OP_BATCH] = 2,
                                                     [OP_SWAP_ROWS] = 4,
                                                     [OP_EXTRACT_ROWS] = 5};
        sum += passes[op->kind] * op_amount(op) * (op->batch ? (double)op->batch->count : 1);
    }
    return sum;
}

static int list_gemms(struct workbench *workbench, struct gemm_design designs[MAX_GEMM_DESIGNS],
                      int *pruned)
{
    struct backend *backend = ((struct bench *)workbench)->rig.node->backend;
    *pruned = 0;
    if (!backend->ops->list_gemms)
        return 0;
    return backend->ops->list_gemms(backend, 0, workbench->type, designs, pruned);
}

static const struct rig *rig_to_spoil(struct workbench *workbench)
{
    struct bench *bench = (struct bench *)workbench;
    bench->last = (struct piece){0};
    use_shapes(&bench->rig, plain_launch_shapes());
    return &bench->rig;
}

static void measure_device(struct workbench *workbench, struct device_peaks *peaks)
{
    peaks_of_device(rig_to_spoil(workbench), peaks);
}

static void measure_links(struct workbench *workbench, double each, struct link_peaks *peaks)
{
    peaks_of_links(rig_to_spoil(workbench), each, peaks);
}

static void measure_work(struct workbench *workbench, double each, struct work_peaks *peaks)
{
    const struct rig *rig = rig_to_spoil(workbench);
    refill(rig);
    peaks_of_work(rig, each, peaks);
}

void workbench_lend(struct node *node, const struct scalar *type, struct memory_cap cap,
                    int64_t most_order, workbench_user *user, void *context)
{
    const struct launch_shapes in_force = node->backend->shapes[0][type->precision];
    struct bench bench = {.workbench = {type, 0, list_gemms, seconds, is_right, amount,
                                        measure_device, measure_links, measure_work}};
    rig_set_up(&bench.rig, node, type, cap, most_order);
    bench.workbench.order = bench.rig.order;
    if (rig_is_working(&bench.rig))
        user(&bench.workbench, context);
    node->backend->shapes[0][type->precision] = in_force;
    rig_take_down(&bench.rig);
}
