#include "device/queue.h"

#include "device/shapes.h"
#include "device/trace.h"
#include "os/clock.h"
#include "os/thread.h"
#include "settings/settings.h"

#include <stdarg.h>
#include <stdio.h>

void monitor_fail(struct monitor *monitor, enum status status, const char *format, ...)
{
    enum status healthy = STATUS_OK;
    if (!atomic_compare_exchange_strong(&monitor->status, &healthy, status))
        return;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started above */
    vsnprintf(monitor->detail, sizeof monitor->detail, format, arguments);
    va_end(arguments);
}

const char *op_name(enum op_kind kind)
{
    static const char *const names[OP_KIND_COUNT] = {
        [OP_UPLOAD] = "upload",
        [OP_DOWNLOAD] = "download",
        [OP_RECEIVE] = "receive",
        [OP_LACPY] = "copy",
        [OP_LASET] = "fill",
        [OP_FLIP_SIGNS] = "flip signs",
        [OP_LASWP] = "swap rows",
        [OP_EXTRACT_ROWS] = "extract rows",
        [OP_TRSM] = "solve",
        [OP_GEMM] = "gemm",
        [OP_TRACK_NORM] = "track norm",
        [OP_COLUMN_NORMS] = "column norms",
        [OP_GETF2] = "factor",
        [OP_POTF2] = "potf2",
        [OP_LASYF] = "lasyf",
        [OP_SYCONV] = "syconv",
        [OP_DIVIDE_BY_D] = "divide by D",
        [OP_BATCH] = "batch",
        [OP_STAMP] = "stamp",
    };
    return names[kind];
}

double op_amount(const struct op *op)
{
    const struct scalar *type = op->c.type;
    const double elements = (double)op->c.rows * (double)op->c.cols;
    const double flops_each = flops_per_term(type) / 2;
    switch (op->kind) {
    case OP_GEMM:
        return 2 * flops_each * elements * (double)op->a.cols;
    case OP_TRSM:
        return flops_each * elements * (double)op->c.rows;
    case OP_LASWP:
        return (double)op->swaps.count * (double)op->c.cols * (double)type->size;
    case OP_DOWNLOAD: /* a scatter's C is the whole matrix */
        return (double)view_bytes(op->a);
    default:
        return (double)view_bytes(op->c);
    }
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
    assert(!op->c.conjugated && (!op->a.conjugated || op->kind == OP_GEMM));
    if (view_is_empty(op->c))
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

static void submit_move(struct queue *queue, enum op_kind kind, struct view to, struct view from)
{
    assert(to.rows == from.rows && to.cols == from.cols);
    queue_submit(queue, &(struct op){kind, .c = to, .a = from});
}

void queue_upload(struct queue *queue, struct view to, struct view from)
{
    submit_move(queue, OP_UPLOAD, to, from);
}

void queue_download(struct queue *queue, struct view to, struct view from)
{
    submit_move(queue, OP_DOWNLOAD, to, from);
}

void queue_scatter(struct queue *lane, struct view to, const int32_t *columns, struct view from)
{
    assert(to.rows == from.rows && !to.by_rows);
    if (!view_is_empty(from))
        queue_submit(lane, &(struct op){OP_DOWNLOAD, .c = to, .a = from, .columns = columns});
}

void queue_receive(struct queue *queue, struct view to, struct view from)
{
    submit_move(queue, OP_RECEIVE, to, from);
}

/* NOLINTNEXTLINE(misc-no-recursion): once at most */
void queue_lacpy(struct queue *queue, enum uplo uplo, struct view from, struct view to)
{
    assert(to.rows == from.rows && to.cols == from.cols);
    if (uplo == UPLO_LOWER)
        queue_lacpy(queue, UPLO_UPPER, view_transposed(from), view_transposed(to));
    else
        queue_submit(queue, &(struct op){OP_LACPY, .c = to, .a = from, .uplo = uplo});
}

void queue_copy_scattered(struct queue *queue, struct view to, const int32_t *columns,
                          struct view from)
{
    assert(to.rows == from.rows);
    if (!view_is_empty(from))
        queue_submit(queue, &(struct op){OP_LACPY, .c = to, .a = from, .columns = columns});
}

void queue_laset(struct queue *queue, enum uplo uplo, double _Complex alpha, double _Complex beta,
                 struct view a)
{
    queue_submit(queue, &(struct op){OP_LASET, .c = a, .alpha = alpha, .beta = beta, .uplo = uplo});
}

void queue_make_diagonal_real(struct queue *queue, struct view a)
{
    if (a.type->components == 2) {
        struct view imaginary = view_real_parts(view_diagonal(a));
        imaginary.data += imaginary.type->size;
        queue_laset(queue, UPLO_GENERAL, 0, 0, imaginary);
    }
}

void queue_flip_signs(struct queue *queue, struct view a, enum signs signs)
{
    if (signs == SIGNS_NEGATE || a.type->components == 2)
        queue_submit(queue, &(struct op){OP_FLIP_SIGNS, .c = a, .signs = signs});
}

void queue_laswp(struct queue *queue, struct view a, struct swaps swaps)
{
    /* Devices take at most MAX_BLOCK swaps at a time. The CPU takes all, to make one pass. */
    const int64_t most = queue->device < 0 ? max64(1, swaps.count) : MAX_BLOCK;
    const int64_t runs = ceil_div(swaps.count, most);
    for (int64_t run = 0; run < runs; run++) {
        const int64_t begin = most * (swaps.undo ? runs - 1 - run : run);
        const struct swaps part = swaps_part(swaps, begin, min64(swaps.count, begin + most));
        queue_submit(queue, &(struct op){OP_LASWP, .c = view_from_row(a, begin), .swaps = part});
    }
}

void queue_extract_rows(struct queue *queue, struct view rows, struct view a, struct swaps swaps)
{
    assert(rows.rows == swaps.count && rows.cols == a.cols && swaps.count <= MAX_BLOCK);
    queue_submit(queue, &(struct op){OP_EXTRACT_ROWS, .c = rows, .a = a, .swaps = swaps});
}

/* Leaves only small triangles to substitution; the rest of the work becomes GEMM. */
/* NOLINTNEXTLINE(misc-no-recursion): halves the rows each time */
static void submit_trsm(struct queue *queue, const struct op *op)
{
    if (op->c.rows <= queue->trsm_rows) {
        submit_unwatched(queue, op);
        return;
    }
    const struct halves h = trsm_halves(op->uplo, op->a, op->c, queue->trsm_rows);
    submit_trsm(queue, &(struct op){OP_TRSM, h.b1, h.t11, .uplo = op->uplo, .diag = op->diag});
    submit_unwatched(queue, &(struct op){OP_GEMM, h.b2, h.t21, h.b1, .alpha = -1, .beta = 1});
    submit_trsm(queue, &(struct op){OP_TRSM, h.b2, h.t22, .uplo = op->uplo, .diag = op->diag});
}

void queue_trsm(struct queue *queue, enum side side, enum uplo uplo, enum diag diag, struct view t,
                struct view b)
{
    struct op op = {OP_TRSM, .c = b, .a = t, .uplo = uplo, .diag = diag};
    if (side == SIDE_RIGHT) { /* X T = B is T^T X^T = B^T */
        op.c = view_transposed(b);
        op.a = view_transposed(t);
        op.uplo = uplo == UPLO_LOWER ? UPLO_UPPER : UPLO_LOWER;
    }
    assert(uplo != UPLO_GENERAL && t.rows == t.cols && t.rows == op.c.rows);
    submit_watched(queue, &op, submit_trsm);
}

void queue_gemm(struct queue *queue, double _Complex alpha, struct view a, struct view b,
                double _Complex beta, struct view c)
{
    assert(c.rows == a.rows && a.cols == b.rows && b.cols == c.cols);
    assert((!a.conjugated || a.by_rows != c.by_rows) && (!b.conjugated || b.by_rows != c.by_rows));
    if (alpha == 0)
        a.cols = b.rows = 0;
    if (a.cols > 0 || beta != 1)
        queue_submit(queue, &(struct op){OP_GEMM, c, a, b, .alpha = alpha, .beta = beta});
}

void queue_gemmt(struct queue *queue, struct view a, struct view b, struct view c, int64_t strip)
{
    assert(c.cols <= c.rows);
    const struct op op = {OP_GEMM, c, a, b, .alpha = -1, .beta = 1, .uplo = UPLO_LOWER};
    if (c.cols > strip && queue->ops->skips_upper_triangle &&
        queue->ops->skips_upper_triangle(queue, &op)) {
        queue_submit(queue, &op);
        return;
    }
    for (int64_t left = 0; left < c.cols; left += strip) {
        const int64_t right = min64(c.cols, left + strip);
        queue_gemm(queue, -1, view_from_row(a, left), view_cols(b, left, right), 1,
                   view_from_row(view_cols(c, left, right), left));
    }
}

void queue_track_norm(struct queue *queue, double *norm, struct view a)
{
    queue_submit(queue, &(struct op){OP_TRACK_NORM, .c = a, .result = norm});
}

void queue_column_norms(struct queue *queue, double *norms, enum norm norm, struct region a)
{
    assert(norm != NORM_INFINITY);
    queue_submit(queue, &(struct op){OP_COLUMN_NORMS, a.view, .uplo = a.uplo, .diag = a.diag,
                                     .norm = norm, .result = norms});
}

void queue_getf2(struct queue *queue, struct view a, struct swaps swaps, int32_t *info)
{
    assert(!a.by_rows && a.cols <= a.rows && a.cols == swaps.count);
    queue_submit(queue, &(struct op){OP_GETF2, .c = a, .swaps = swaps, .info = info});
}

void queue_getf2_in_panel(struct queue *queue, struct view panel, int64_t left, struct swaps swaps,
                          int32_t *info)
{
    assert(!panel.by_rows && swaps.count <= panel.rows);
    const struct view leaf = view_cols(panel, left, left + swaps.count);
    queue_submit(queue,
                 &(struct op){OP_GETF2, .c = leaf, .a = panel, .swaps = swaps, .info = info});
}

void queue_potf2(struct queue *queue, struct view a, int64_t top, int32_t *info)
{
    assert(!a.by_rows && a.rows >= a.cols && a.cols <= POTF2_MAX_COLS);
    queue_submit(queue, &(struct op){OP_POTF2, .c = a, .steps = {top, top + a.cols}, .info = info});
}

void queue_lasyf(struct queue *queue, const struct ldl *f, struct range steps, struct view l,
                 struct view w)
{
    assert(!f->a.by_rows && l.cols == w.cols && l.cols > range_length(steps) + 1);
    assert(l.cols <= LASYF_MAX_COLS);
    queue_submit(queue, &(struct op){OP_LASYF, f->a, l, w, .uplo = f->uplo, .steps = steps,
                                     .structure = f->structure, .ipiv = f->ipiv, .info = f->info});
}

void queue_syconv(struct queue *queue, const struct ldl *f)
{
    queue_submit(queue, &(struct op){OP_SYCONV, f->a, f->d, .structure = f->structure,
                                     .ipiv = f->ipiv, .swaps = f->swaps});
}

void queue_divide_by_d(struct queue *queue, const struct ldl *f, struct view b)
{
    assert(b.rows == f->d.rows);
    queue_submit(queue, &(struct op){OP_DIVIDE_BY_D, b, f->d, .structure = f->structure});
}

void queue_batch(struct queue *queue, const struct call *batch)
{
    if (batch->count > 0)
        queue_submit(queue, &(struct op){OP_BATCH, .c = batch->a.view, .batch = batch});
}
