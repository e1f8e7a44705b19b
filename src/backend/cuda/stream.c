#include "backend/cuda/stream.h"

#include "backend/cuda/check.h"
#include "backend/cuda/context.h"
#include "backend/cuda/cublas_gemm.h"
#include "backend/cuda/gemm/launch.h"
#include "backend/cuda/kernels.h"
#include "os/clock.h"

#include <stdlib.h>

/* Fences reuse events in a ring. A fence that is a whole ring old then stands for a later point
 * in the same stream, already queued, which is safe. Making them delays the start, or in mid-call
 * much more, and moves keep few fences. */
enum { EVENTS = 1024, EVENTS_FOR_MOVES = 128 };

enum { MAX_PITCH_BYTES = INT32_MAX }; /* of a 2-D copy, on every GPU */

struct stamp {
    struct stamp *next;
    cudaEvent_t event;
    double *seconds;
};

struct stream {
    struct queue queue;
    int gpu;
    cudaStream_t stream;
    cublasHandle_t blas;
    const struct launch_shapes *shapes; /* the handle's, by precision */
    void *scratch;                      /* KERNEL_SCRATCH_BYTES on the device */
    struct leaf_state leaves;
    bool unmarked; /* something was queued since the last mark */
    uint64_t marks;
    _Atomic uint64_t passed; /* every ticket up to this one is known to have passed */
    int events;
    cudaEvent_t event[EVENTS];
    struct stamp *stamps;
};

static bool check(const struct stream *stream, cudaError_t error, const char *doing)
{
    return cuda_check(stream->queue.monitor, error, doing);
}

/* The current device belongs to the thread, and any of ours may feed any stream. */
static struct stream *enter(struct queue *queue)
{
    struct stream *stream = (struct stream *)queue;
    context_enter(queue->monitor, stream->gpu);
    return stream;
}

static cudaError_t transfer(cudaStream_t stream, struct view to, struct view from)
{
    assert(to.by_rows == from.by_rows);
    to = view_as_stored(to);
    from = view_as_stored(from);
    const size_t size = to.type->size;
    if (to.cols == 1 || (to.ld == to.rows && from.ld == from.rows))
        return cudaMemcpyAsync(to.data, from.data, (size_t)view_bytes(to), cudaMemcpyDefault,
                               stream);
    if (max64(to.ld, from.ld) <= MAX_PITCH_BYTES / (int64_t)size)
        return cudaMemcpy2DAsync(to.data, (size_t)to.ld * size, from.data, (size_t)from.ld * size,
                                 (size_t)to.rows * size, (size_t)to.cols, cudaMemcpyDefault,
                                 stream);
    cudaError_t error = cudaSuccess;
    for (int64_t j = 0; j < to.cols && error == cudaSuccess; j++)
        error = cudaMemcpyAsync(view_at(to, 0, j), view_at(from, 0, j), (size_t)to.rows * size,
                                cudaMemcpyDefault, stream);
    return error;
}

/* Without memory for it the stamp is dropped, and its span with it. */
static cudaError_t add_stamp(struct stream *stream, double *seconds)
{
    struct stamp *stamp = malloc(sizeof *stamp);
    if (!stamp || cudaEventCreate(&stamp->event) != cudaSuccess) {
        free(stamp);
        return cudaGetLastError();
    }
    stamp->seconds = seconds;
    stamp->next = stream->stamps;
    stream->stamps = stamp;
    return cudaEventRecord(stamp->event, stream->stream);
}

static const struct launch_shapes *shapes_for(const struct stream *stream, const struct op *op)
{
    return &stream->shapes[op->c.type->precision];
}

static bool is_emulated(const struct stream *stream, const struct op *op)
{
    const int least = shapes_for(stream, op)->emulation_size;
    return least > 0 && min64(op->a.cols, min64(op->c.rows, op->c.cols)) >= least;
}

static struct gemm_design design_for(const struct stream *stream, const struct op *op)
{
    const struct launch_shapes *shapes = shapes_for(stream, op);
    const int size = gemm_size_class(op->c.rows * op->c.cols);
    if (op->uplo == UPLO_LOWER)
        return shapes->gemmt;
    return size < 0 ? (struct gemm_design){0} : shapes->gemm[gemm_depth_class(op->a.cols)][size];
}

static bool prepare_generated(const struct stream *stream, const struct op *op,
                              struct gemm_launch *generated)
{
    return !is_emulated(stream, op) && gemm_prepare(generated, op, design_for(stream, op));
}

static bool skips_upper_triangle(struct queue *queue, const struct op *op)
{
    HOLD_FORKS();
    return prepare_generated(enter(queue), op, &(struct gemm_launch){0});
}

static bool open_blas_once(struct stream *stream)
{
    return stream->blas ||
           blas_check(stream->queue.monitor, cublas_open(&stream->blas, stream->stream),
                      "starting cuBLAS");
}

static void submit_gemm(struct stream *stream, const struct op *op)
{
    struct gemm_launch generated;
    if (prepare_generated(stream, op, &generated))
        check(stream, gemm_launch(stream->stream, &generated), "gemm");
    else if (open_blas_once(stream))
        blas_check(stream->queue.monitor, cublas_gemm(stream->blas, op, is_emulated(stream, op)),
                   "gemm");
}

static cudaError_t launch(struct stream *stream, const struct op *op)
{
    switch (op->kind) {
    case OP_UPLOAD:
    case OP_DOWNLOAD:
    case OP_RECEIVE:
        return transfer(stream->stream, op->c, op->a);
    case OP_LACPY:
        return launch_lacpy(stream->stream, op, shapes_for(stream, op));
    case OP_LASET:
    case OP_FLIP_SIGNS:
    case OP_GEMM: /* with no terms: C := beta C */
        return launch_elementwise(stream->stream, op);
    case OP_TRACK_NORM:
    case OP_COLUMN_NORMS:
        return launch_norm(stream->stream, op);
    case OP_LASWP:
    case OP_EXTRACT_ROWS:
        return launch_laswp(stream->stream, op, shapes_for(stream, op), stream->scratch);
    case OP_TRSM:
        return launch_trsm(stream->stream, op);
    case OP_GETF2:
        return launch_getf2(stream->stream, op, &stream->leaves, stream->scratch);
    case OP_POTF2:
        return launch_potf2(stream->stream, op, stream->leaves.arrivals);
    case OP_LASYF:
        return launch_lasyf(stream->stream, op, stream->leaves.max_blocks, stream->scratch);
    case OP_SYCONV:
        return launch_syconv(stream->stream, op);
    case OP_DIVIDE_BY_D:
        return launch_divide_by_d(stream->stream, op);
    case OP_BATCH:
        return launch_batch(stream->stream, op->batch, shapes_for(stream, op), stream->scratch);
    default:
        assert(op->kind == OP_STAMP);
        return add_stamp(stream, op->result);
    }
}

static void submit(struct queue *queue, const struct op *op)
{
    HOLD_FORKS();
    struct stream *stream = (struct stream *)queue;
    if (!context_enter(queue->monitor, stream->gpu))
        return;
    stream->unmarked = true;
    if (op->kind == OP_GEMM && op->a.cols > 0)
        submit_gemm(stream, op);
    else
        check(stream, launch(stream, op), op_name(op->kind));
}

static cudaEvent_t event_of(struct fence fence)
{
    const struct stream *stream = (struct stream *)fence.queue;
    return stream->event[fence.ticket % (unsigned)stream->events];
}

static bool known_to_have_passed(struct fence fence)
{
    return fence.ticket <= ((struct stream *)fence.queue)->passed;
}

static void note_passed(struct fence fence)
{
    struct stream *stream = (struct stream *)fence.queue;
    if (*stream->leaves.gave_up)
        monitor_fail(stream->queue.monitor, STATUS_DEVICE_FAILED, "a panel kernel timed out");
    uint64_t known = stream->passed;
    while (known < fence.ticket &&
           !atomic_compare_exchange_weak(&stream->passed, &known, fence.ticket))
        ;
}

static struct fence mark(struct queue *queue)
{
    HOLD_FORKS();
    struct stream *stream = (struct stream *)queue;
    if (stream->unmarked) {
        enter(queue);
        stream->unmarked = false;
        const struct fence fence = {queue, ++stream->marks};
        check(stream, cudaEventRecord(event_of(fence), stream->stream), "recording an event");
    }
    return (struct fence){queue, stream->marks};
}

static bool after(struct queue *queue, struct fence fence)
{
    HOLD_FORKS();
    if (fence.queue->ops != queue->ops)
        return false;
    if (fence.queue != queue && !known_to_have_passed(fence)) {
        struct stream *stream = enter(queue);
        stream->unmarked = true;
        check(stream, cudaStreamWaitEvent(stream->stream, event_of(fence), 0), "ordering streams");
    }
    return true;
}

static bool passed(struct fence fence)
{
    HOLD_FORKS();
    if (known_to_have_passed(fence))
        return true;
    struct stream *stream = enter(fence.queue);
    const cudaError_t state = cudaEventQuery(event_of(fence));
    if (state == cudaErrorNotReady)
        return false;
    check(stream, state, "running on the GPU");
    note_passed(fence);
    return true;
}

static void wait_for(struct fence fence)
{
    HOLD_FORKS();
    if (known_to_have_passed(fence))
        return;
    struct stream *stream = enter(fence.queue);
    check(stream, cudaEventSynchronize(event_of(fence)), "running on the GPU");
    note_passed(fence);
}

static cudaError_t create_parts(struct stream *stream, enum duty duty)
{
    int lowest = 0, highest = 0;
    cudaError_t error = cudaDeviceGetStreamPriorityRange(&lowest, &highest);
    if (error == cudaSuccess)
        error = cudaStreamCreateWithPriority(&stream->stream, cudaStreamNonBlocking,
                                             duty == DUTY_UPDATES  ? lowest
                                             : duty == DUTY_SOLVES ? (lowest + highest) / 2
                                                                   : highest);
    stream->events = duty == DUTY_MOVES ? EVENTS_FOR_MOVES : EVENTS;
    for (int e = 0; e < stream->events && error == cudaSuccess; e++)
        error = cudaEventCreateWithFlags(&stream->event[e], cudaEventDisableTiming);
    if (error == cudaSuccess)
        error = cudaMalloc(&stream->scratch, KERNEL_SCRATCH_BYTES);
    struct leaf_state *leaves = &stream->leaves;
    if (error != cudaSuccess || !duty_takes_leaves(duty))
        return error;
    error = cudaMalloc(&leaves->mailboxes, LEAF_MAILBOX_BYTES + sizeof *leaves->arrivals);
    if (error != cudaSuccess)
        return error;
    leaves->arrivals = (unsigned *)((char *)leaves->mailboxes + LEAF_MAILBOX_BYTES);
    return cudaMemsetAsync(leaves->arrivals, 0, sizeof *leaves->arrivals, stream->stream);
}

struct queue *stream_open(struct backend_handle *handle, int device, enum duty duty,
                          volatile int *gave_up)
{
    struct monitor *monitor = handle->monitor;
    const struct device_facts *facts = &handle->backend->facts[device];
    static const struct queue_ops ops = {submit, mark,     after,
                                         passed, wait_for, skips_upper_triangle};
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        monitor_lacks_memory(monitor);
        return NULL;
    }
    stream->queue =
        (struct queue){&ops, monitor, device, .trsm_rows = KERNEL_TRSM_ROWS, .wait_spins = true};
    stream->gpu = facts->gpu;
    stream->shapes = handle->shapes[device];
    stream->leaves.max_blocks = (int)(facts->leaf_rows / LEAF_BLOCK_ROWS);
    stream->leaves.gave_up = gave_up;
    if (!context_enter(monitor, stream->gpu)) {
        free(stream);
        return NULL;
    }
    /* Few calls need cuBLAS for other duties, and it takes device memory. */
    if (check(stream, create_parts(stream, duty), "creating a stream") &&
        (!duty_takes_leaves(duty) || open_blas_once(stream)))
        return &stream->queue;
    stream_close(&stream->queue);
    return NULL;
}

void stream_close(struct queue *queue)
{
    struct stream *stream = enter(queue);
    if (stream->blas)
        cublas_close(stream->blas);
    for (int e = 0; e < EVENTS && stream->event[e]; e++)
        cudaEventDestroy(stream->event[e]);
    if (stream->stream)
        cudaStreamDestroy(stream->stream);
    cudaFree(stream->scratch);
    cudaFree(stream->leaves.mailboxes);
    free(stream);
}

void stream_abandon(struct queue *queue)
{
    free(queue);
}

/* Events give only differences, so they are measured back from one that is waited for now. */
void stream_settle_stamps(struct queue *queue)
{
    if (!((struct stream *)queue)->stamps)
        return;
    struct stream *stream = enter(queue);
    cudaEvent_t present = NULL;
    const bool timed = cudaEventCreate(&present) == cudaSuccess &&
                       cudaEventRecord(present, stream->stream) == cudaSuccess &&
                       cudaEventSynchronize(present) == cudaSuccess;
    const double now = clock_seconds();
    while (stream->stamps) {
        struct stamp *stamp = stream->stamps;
        stream->stamps = stamp->next;
        float milliseconds = 0;
        if (timed && cudaEventElapsedTime(&milliseconds, stamp->event, present) == cudaSuccess)
            *stamp->seconds = now - 1e-3 * milliseconds;
        cudaEventDestroy(stamp->event);
        free(stamp);
    }
    if (present)
        cudaEventDestroy(present);
    cudaGetLastError(); /* a lost time must not fail the next launch */
}
