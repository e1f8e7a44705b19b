#include "device/queue.h"

#include "device/trace.h"
#include "os/clock.h"
#include "os/thread.h"
#include "settings/settings.h"

const char *op_name(enum op_kind kind)
{
    static const char *const names[OP_KIND_COUNT] = {
        [OP_UPLOAD] = "upload",
        [OP_DOWNLOAD] = "download",
        [OP_RECEIVE] = "receive",
        [OP_COPY] = "copy",
        [OP_LASET] = "fill",
        [OP_FLIP_SIGNS] = "flip signs",
        [OP_LASWP] = "swap rows",
        [OP_EXTRACT_ROWS] = "extract rows",
        [OP_TRSM] = "solve",
        [OP_GEMM] = "gemm",
        [OP_TRACK_NORM] = "track norm",
        [OP_GETF2] = "factor",
        [OP_BATCH] = "batch",
        [OP_STAMP] = "stamp",
    };
    return names[kind];
}

static void submit_unwatched(struct queue *queue, const struct op *op)
{
    if (queue->monitor->status == STATUS_OK)
        queue->ops->submit(queue, op);
}

/* Shows whatever `submit` queues for the operation as one span to a timeline and a profiler. */
static void submit_watched(struct queue *queue, const struct op *op,
                           void (*submit)(struct queue *, const struct op *))
{
    if (view_is_empty(op->to))
        return;
    struct monitor *monitor = queue->monitor;
    struct span *span =
        queue->name ? trace_add(monitor->trace, queue->device, queue->name, op) : NULL;
    monitor_begin_range(monitor, op_name(op->kind));
    if (span)
        submit_unwatched(queue, &(struct op){OP_STAMP, .result = &span->begin});
    submit(queue, op);
    if (span)
        submit_unwatched(queue, &(struct op){OP_STAMP, .result = &span->end});
    monitor_end_range(monitor);
}

void queue_submit(struct queue *queue, const struct op *op)
{
    submit_watched(queue, op, submit_unwatched);
}

struct fence queue_mark(struct queue *queue)
{
    return queue->ops->mark(queue);
}

void queue_after(struct queue *queue, struct fence fence)
{
    if (fence.queue && !queue->ops->after(queue, fence))
        fence_wait(fence);
}

bool fence_passed(struct fence fence)
{
    return !fence.queue || fence.queue->ops->passed(fence);
}

/* A GPU's driver could block instead, but only by flags that are the program's or by events that
 * cost every mark more. */
enum status fence_wait(struct fence fence)
{
    if (fence.queue && fence.queue->wait_spins && fence.queue->monitor->saves_energy)
        for (const double begin = clock_seconds(); !fence_passed(fence);)
            thread_doze(begin);
    return fence_wait_awake(fence);
}

enum status fence_wait_awake(struct fence fence)
{
    if (!fence.queue)
        return STATUS_OK;
    fence.queue->ops->wait(fence);
    return fence.queue->monitor->status;
}

enum status queue_finish(struct queue *queue)
{
    fence_wait(queue_mark(queue));
    return queue->monitor->status;
}

static void submit_move(struct queue *queue, enum op_kind kind, struct view to, struct view from,
                        enum part part)
{
    assert(to.rows == from.rows && to.cols == from.cols);
    queue_submit(queue, &(struct op){kind, .to = to, .from = from, .part = part});
}

void queue_upload(struct queue *queue, struct view to, struct view from)
{
    submit_move(queue, OP_UPLOAD, to, from, PART_ALL);
}

void queue_download(struct queue *queue, struct view to, struct view from)
{
    submit_move(queue, OP_DOWNLOAD, to, from, PART_ALL);
}

void queue_scatter(struct queue *lane, struct view to, const int32_t *columns, struct view from)
{
    assert(to.rows == from.rows && !to.by_rows);
    if (!view_is_empty(from))
        queue_submit(lane, &(struct op){OP_DOWNLOAD, .to = to, .from = from, .columns = columns});
}

void queue_receive(struct queue *queue, struct view to, struct view from)
{
    submit_move(queue, OP_RECEIVE, to, from, PART_ALL);
}

void queue_copy(struct queue *queue, struct view to, struct view from)
{
    submit_move(queue, OP_COPY, to, from, PART_ALL);
}

void queue_copy_upper(struct queue *queue, struct view to, struct view from)
{
    submit_move(queue, OP_COPY, to, from, PART_UPPER);
}

void queue_copy_scattered(struct queue *queue, struct view to, const int32_t *columns,
                          struct view from)
{
    assert(to.rows == from.rows);
    if (!view_is_empty(from))
        queue_submit(queue, &(struct op){OP_COPY, .to = to, .from = from, .columns = columns});
}

void queue_laset(struct queue *queue, struct view a, double diagonal)
{
    queue_submit(queue, &(struct op){OP_LASET, .to = a, .part = PART_ALL, .diagonal = diagonal});
}

void queue_clear_below_diagonal(struct queue *queue, struct view a)
{
    queue_submit(queue, &(struct op){OP_LASET, .to = a, .part = PART_BELOW_DIAGONAL});
}

void queue_flip_signs(struct queue *queue, struct view a, enum signs signs)
{
    if (signs == SIGNS_NEGATE || a.type->components == 2)
        queue_submit(queue, &(struct op){OP_FLIP_SIGNS, .to = a, .signs = signs});
}

void queue_laswp(struct queue *queue, struct view a, struct swaps swaps)
{
    /* Devices take at most MAX_BLOCK swaps at a time. The CPU takes all, to make one pass. */
    const int64_t most = queue->device < 0 ? max64(1, swaps.count) : MAX_BLOCK;
    const int64_t runs = ceil_div(swaps.count, most);
    for (int64_t run = 0; run < runs; run++) {
        const int64_t begin = most * (swaps.undo ? runs - 1 - run : run);
        const struct swaps part = swaps_part(swaps, begin, min64(swaps.count, begin + most));
        queue_submit(queue, &(struct op){OP_LASWP, .to = view_from_row(a, begin), .swaps = part});
    }
}

void queue_extract_rows(struct queue *queue, struct view rows, struct view a, struct swaps swaps)
{
    assert(rows.rows == swaps.count && rows.cols == a.cols && swaps.count <= MAX_BLOCK);
    queue_submit(queue, &(struct op){OP_EXTRACT_ROWS, .to = rows, .from = a, .swaps = swaps});
}

static struct op solve_op(struct view b, struct view t, enum triangle triangle)
{
    return (struct op){OP_TRSM, .to = b, .from = t, .triangle = triangle};
}

/* Leaves only small triangles to substitution; the rest of the work becomes GEMM. */
/* NOLINTNEXTLINE(misc-no-recursion): halves the rows each time */
static void submit_solve(struct queue *queue, const struct op *op)
{
    if (op->to.rows <= queue->trsm_rows) {
        submit_unwatched(queue, op);
        return;
    }
    const struct halves h = triangle_halves(op->to, op->from, op->triangle, queue->trsm_rows);
    const struct op first = solve_op(h.b1, h.t11, op->triangle);
    const struct op second = solve_op(h.b2, h.t22, op->triangle);
    submit_solve(queue, &first);
    submit_unwatched(queue, &(struct op){OP_GEMM, .to = h.b2, .from = h.t21, .by = h.b1});
    submit_solve(queue, &second);
}

void queue_trsm(struct queue *queue, struct view b, struct view t, enum triangle triangle)
{
    assert(t.rows == t.cols && t.rows == b.rows);
    const struct op op = solve_op(b, t, triangle);
    submit_watched(queue, &op, submit_solve);
}

void queue_trsm_right(struct queue *queue, struct view b, struct view t, enum triangle triangle)
{
    queue_trsm(queue, view_transposed(b), view_transposed(t), triangle_transposed(triangle));
}

void queue_gemm(struct queue *queue, struct view c, struct view a, struct view b)
{
    assert(c.rows == a.rows && a.cols == b.rows && b.cols == c.cols);
    if (a.cols > 0)
        queue_submit(queue, &(struct op){OP_GEMM, .to = c, .from = a, .by = b});
}

void queue_track_norm(struct queue *queue, double *norm, struct view a)
{
    queue_submit(queue, &(struct op){OP_TRACK_NORM, .to = a, .result = norm});
}

void queue_getf2(struct queue *queue, struct view a, struct swaps swaps, int32_t *info)
{
    assert(!a.by_rows && a.cols <= a.rows && a.cols == swaps.count);
    queue_submit(queue, &(struct op){OP_GETF2, .to = a, .swaps = swaps, .info = info});
}

void queue_getf2_in_panel(struct queue *queue, struct view panel, int64_t left, struct swaps swaps,
                          int32_t *info)
{
    assert(!panel.by_rows && swaps.count <= panel.rows);
    const struct view leaf = view_cols(panel, left, left + swaps.count);
    queue_submit(queue,
                 &(struct op){OP_GETF2, .to = leaf, .from = panel, .swaps = swaps, .info = info});
}

void queue_batch(struct queue *queue, const struct call *batch)
{
    if (batch->count > 0)
        queue_submit(queue, &(struct op){OP_BATCH, .to = batch->a.view, .batch = batch});
}
