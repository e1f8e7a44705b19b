#include "matrix/staging.h"

#include "cpu/blas/dense.h"
#include "cpu/fill.h"
#include "device/trace.h"
#include "matrix/lane.h"
#include "os/clock.h"
#include "plan/layout.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MIN_DIRECT_BYTES = 16 << 10, CACHED_BYTES = 128 << 10 };

/* Threads share a few queues, as a GPU has only eight in hardware and further ones wait on each
 * other. Order within the queue is what keeps its scratch memory from being reused too soon. */
struct channel {
    pthread_mutex_t lock; /* held while a chunk's operations are queued */
    struct queue *queue;
    char *scratch;
};

struct device_channels {
    struct transfer_queues *queues;
    atomic_uint turn;
    int count;
    struct channel channel[STAGING_CHANNELS];
};

/* A pinned buffer, and the chunk that is passing through it. */
struct bounce_buffer {
    char *pinned;
    struct device_channels *channels; /* null while it is empty */
    struct chunk chunk;
    bool is_direct; /* the chunk is in pinned memory already, and goes past the buffer */
    struct fence moved;
};

/* A worker fills or empties one bounce buffer while the link is busy with the other. */
struct staging_worker {
    struct bounce_buffer bounce[2];
    int next;
    int order[MAX_DEVICES]; /* its own device, then others on its NUMA node, then the rest */
    char name[16];
};

struct staging {
    struct backend_handle *handle;
    const struct topology *topology;
    struct undo *undo;
    int threads;
    bool is_equipped; /* with pinned buffers */
    atomic_int thread_limit;
    struct view pinned_array[MATRIX_OPERANDS]; /* those of the caller's that are, or empty */
    struct fill *fill[MATRIX_OPERANDS];
    struct device_channels channels[MAX_DEVICES];
    struct staging_worker worker[];
};

static struct view packed(const struct bounce_buffer *bounce, char *memory)
{
    const struct view shape = bounce->chunk.device;
    return view_of(shape.type, memory, shape.rows, shape.cols, shape.rows);
}

static struct view host_column(const struct chunk *chunk, int64_t j)
{
    const int64_t col = chunk->columns ? chunk->columns[j] : j;
    return view_cols(chunk->host, col, col + 1);
}

static void fill_chunk(const struct staging *staging, const struct chunk *chunk)
{
    for (int name = 0; name < MATRIX_OPERANDS; name++) {
        struct fill *fill = staging->fill[name];
        if (fill && !chunk->columns)
            fill_part(fill, chunk->host);
        for (int64_t j = 0; fill && chunk->columns && j < chunk->device.cols; j++)
            fill_part(fill, host_column(chunk, j));
    }
}

/* Without room to save what it overwrites, the call fails. */
static void prepare_write(const struct staging *staging, const struct chunk *chunk)
{
    bool may_write = chunk->columns || undo_allow_write(staging->undo, chunk->host);
    for (int64_t j = 0; chunk->columns && may_write && j < chunk->device.cols; j++)
        may_write = undo_allow_write(staging->undo, host_column(chunk, j));
    if (!may_write)
        monitor_lacks_undo(staging->handle->monitor);
}

static bool is_masked(const struct chunk *chunk)
{
    const struct view a = chunk->host;
    return range_length(mask_rows(chunk->mask, a, 0)) < a.rows ||
           range_length(mask_rows(chunk->mask, a, a.cols - 1)) < a.rows;
}

/* A few columns at a time, so that saving them brings them into the cache for the copy. */
static void pack(const struct staging *staging, const struct chunk *chunk, struct view pinned)
{
    const struct view host = chunk->host;
    const int64_t width =
        is_masked(chunk) ? 1 : ceil_div(CACHED_BYTES, view_bytes(view_cols(host, 0, 1)));
    for (int64_t left = 0; left < host.cols; left += width) {
        const int64_t right = min64(host.cols, left + width);
        const struct range rows = mask_rows(chunk->mask, host, left);
        const struct view part = view_rows(view_cols(host, left, right), rows.begin, rows.end);
        undo_save(staging->undo, part);
        dense_copy(view_rows(view_cols(pinned, left, right), rows.begin, rows.end), part);
    }
}

static void unpack(const struct chunk *chunk, struct view pinned)
{
    for (int64_t j = 0; j < pinned.cols; j++) {
        const struct view column = host_column(chunk, j);
        const struct range rows = mask_rows(chunk->mask, pinned, j);
        stream_copy(view_at(column, rows.begin, 0), view_at(pinned, rows.begin, j),
                    (size_t)range_length(rows) * column.type->size,
                    view_at(pinned, rows.begin, j + 1));
    }
    stream_copy_finish();
}

static void copy_on_host(const struct staging *staging, const struct staging_worker *worker,
                         const struct bounce_buffer *bounce)
{
    const struct monitor *monitor = staging->handle->monitor;
    const struct chunk *chunk = &bounce->chunk;
    const struct view pinned = packed(bounce, bounce->pinned);
    const double begin = clock_seconds();
    if (chunk->kind == OP_UPLOAD)
        pack(staging, chunk, pinned);
    else
        unpack(chunk, pinned);
    struct span *span =
        trace_add(monitor->trace, -1, worker->name, &(struct op){chunk->kind, .c = pinned});
    if (span)
        *span = (struct span){begin, clock_seconds()};
}

/* A copy engine cannot transpose, so a chunk of a matrix stored by rows stops over in scratch. */
static void queue_on_device(struct bounce_buffer *bounce)
{
    struct channel *channel =
        &bounce->channels->channel[bounce->channels->turn++ % (unsigned)bounce->channels->count];
    const struct view device = bounce->chunk.device;
    const struct view pinned =
        bounce->is_direct ? bounce->chunk.host : packed(bounce, bounce->pinned);
    const struct view landing = device.by_rows ? packed(bounce, channel->scratch) : device;

    pthread_mutex_lock(&channel->lock);
    if (bounce->chunk.kind == OP_UPLOAD) {
        queue_upload(channel->queue, landing, pinned);
        if (device.by_rows)
            queue_lacpy(channel->queue, UPLO_GENERAL, landing, device);
    } else {
        if (device.by_rows)
            queue_lacpy(channel->queue, UPLO_GENERAL, device, landing);
        queue_download(channel->queue, pinned, landing);
    }
    bounce->moved = queue_mark(channel->queue);
    pthread_mutex_unlock(&channel->lock);
}

static bool lies_within(struct view part, struct view a)
{
    return !view_is_empty(a) && (uintptr_t)part.data >= (uintptr_t)a.data &&
           (uintptr_t)part.data <= (uintptr_t)view_at(a, a.rows - 1, a.cols - 1);
}

/* Scattered columns and short pieces of columns are quicker to copy than to transfer one by one,
 * and a copy engine's step from column to column is 31 bits wide. */
static bool can_go_directly(const struct staging *staging, const struct chunk *chunk)
{
    const struct view host = chunk->host;
    const int64_t size = (int64_t)host.type->size;
    if (chunk->columns || host.ld * size > INT32_MAX || is_masked(chunk))
        return false;
    for (int array = 0; array < MATRIX_OPERANDS; array++) {
        const struct view pinned = staging->pinned_array[array];
        if (lies_within(host, pinned))
            return host.rows == pinned.rows || host.rows * size >= MIN_DIRECT_BYTES;
    }
    return false;
}

static void send_chunk(const struct staging *staging, const struct staging_worker *worker,
                       struct bounce_buffer *bounce)
{
    const bool is_wanted = staging->handle->monitor->status == STATUS_OK;
    const bool goes_up = bounce->chunk.kind == OP_UPLOAD;
    if (is_wanted)
        fill_chunk(staging, &bounce->chunk);
    if (is_wanted && !goes_up)
        prepare_write(staging, &bounce->chunk);
    else if (is_wanted && !bounce->is_direct)
        copy_on_host(staging, worker, bounce);
    queue_on_device(bounce);
    if (is_wanted && goes_up && bounce->is_direct)
        undo_save(staging->undo, bounce->chunk.host);
}

static enum task_result start_chunk(struct staging *staging, struct staging_worker *worker,
                                    struct bounce_buffer *bounce)
{
    enum task_result result = TASK_NONE;
    for (int rank = 0; rank < staging->handle->backend->devices; rank++) {
        struct device_channels *channels = &staging->channels[worker->order[rank]];
        const enum task_result here = transfer_queues_take(channels->queues, &bounce->chunk);
        if (here == TASK_BLOCKED)
            result = here;
        if (here != TASK_DONE)
            continue;
        bounce->channels = channels;
        bounce->is_direct = can_go_directly(staging, &bounce->chunk);
        send_chunk(staging, worker, bounce);
        return TASK_DONE;
    }
    return result;
}

static void finish_chunk(struct staging *staging, struct staging_worker *worker,
                         struct bounce_buffer *bounce)
{
    struct monitor *monitor = staging->handle->monitor;
    const struct chunk *chunk = &bounce->chunk;
    fence_wait(bounce->moved);
    if (chunk->kind == OP_DOWNLOAD && !bounce->is_direct && monitor->status == STATUS_OK)
        copy_on_host(staging, worker, bounce);
    transfer_queues_give_back(bounce->channels->queues, chunk);
    bounce->channels = NULL;
}

static enum task_result carry(void *context, int thread)
{
    struct staging *staging = context;
    struct staging_worker *worker = &staging->worker[thread];
    enum task_result result = TASK_NONE;
    const bool may_start = staging->thread_limit == 0 || thread <= staging->thread_limit;
    if (may_start)
        result = start_chunk(staging, worker, &worker->bounce[worker->next]);
    worker->next = !worker->next;
    if (worker->bounce[worker->next].channels) {
        finish_chunk(staging, worker, &worker->bounce[worker->next]);
        result = TASK_DONE;
    }
    if (result != TASK_DONE && may_start && undo_save_ahead(staging->undo))
        result = TASK_DONE;
    return result;
}

static void rank_devices(const struct staging *staging, int thread, int *order)
{
    const struct backend *backend = staging->handle->backend;
    int near[MAX_DEVICES], nears = 0, last = backend->devices;
    for (int d = 0; d < backend->devices; d++) {
        if (topology_is_near(staging->topology, thread, staging->threads,
                             backend->facts[d].address))
            near[nears++] = d;
        else
            order[--last] = d;
    }
    for (int rank = 0; rank < nears; rank++)
        order[rank] = near[(thread + rank) % nears];
}

/* Runs on the worker itself, so that its buffers land on its NUMA node. */
static void equip_worker(void *context, int thread, int threads)
{
    (void)threads;
    struct staging *staging = context;
    struct staging_worker *worker = &staging->worker[thread];
    if (thread == 0)
        return;
    snprintf(worker->name, sizeof worker->name, "staging %d", thread);
    rank_devices(staging, thread, worker->order);
    char *pinned = staging->handle->ops->allocate(staging->handle, PINNED_MEMORY,
                                                  INT64_C(2) * MAX_CHUNK_BYTES);
    if (!pinned) {
        monitor_fail(staging->handle->monitor, STATUS_NO_MEMORY, "no pinned memory for staging");
        return;
    }
    worker->bounce[0].pinned = pinned;
    worker->bounce[1].pinned = pinned + MAX_CHUNK_BYTES;
}

struct staging *staging_open(struct backend_handle *handle, struct engine_pool *pool,
                             const struct topology *topology, struct undo *undo)
{
    const int threads = pool_threads(pool);
    struct staging *staging =
        calloc(1, sizeof *staging + (size_t)threads * sizeof(struct staging_worker));
    if (!staging) {
        monitor_lacks_memory(handle->monitor);
        return NULL;
    }
    staging->handle = handle;
    staging->topology = topology;
    staging->undo = undo;
    staging->threads = threads;
    for (int d = 0; d < handle->backend->devices; d++) {
        staging->channels[d].queues = transfer_queues_open(handle->monitor, pool, d);
        if (!staging->channels[d].queues)
            monitor_lacks_memory(handle->monitor);
    }
    return staging;
}

void staging_start(struct staging *staging, struct engine_pool *pool, int device, int channels)
{
    struct backend_handle *handle = staging->handle;
    staging->channels[device].count = channels;
    for (int c = 0; c < channels; c++) {
        struct channel *channel = &staging->channels[device].channel[c];
        channel->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        channel->queue = handle->ops->open_queue(handle, device, DUTY_MOVES);
    }
    if (staging->is_equipped)
        return;
    staging->is_equipped = true;
    pool_run(pool, staging->threads, equip_worker, staging);
    if (handle->monitor->status == STATUS_OK)
        pool_set_task(pool, carry, staging);
}

void staging_close(struct staging *staging)
{
    if (!staging)
        return;
    for (int thread = 0; thread < staging->threads; thread++)
        staging->handle->ops->release(staging->handle, PINNED_MEMORY,
                                      staging->worker[thread].bounce[0].pinned);
    for (int d = 0; d < staging->handle->backend->devices; d++)
        transfer_queues_close(staging->channels[d].queues);
    free(staging);
}

struct queue *staging_lane(const struct staging *staging, int device, enum lane lane)
{
    return transfer_queues_lane(staging->channels[device].queues, lane);
}

void staging_limit_threads(struct staging *staging, int workers)
{
    staging->thread_limit = workers;
}

void staging_use_memory(struct staging *staging, int device, char *chunks, int64_t chunk_bytes)
{
    struct device_channels *channels = &staging->channels[device];
    transfer_queues_set_chunk_bytes(channels->queues, chunk_bytes);
    for (int c = 0; c < STAGING_CHANNELS; c++)
        channels->channel[c].scratch = chunks ? chunks + c * chunk_bytes : NULL;
}

void staging_use_call(struct staging *staging, const struct call *call)
{
    for (int name = 0; name < MATRIX_OPERANDS; name++) {
        const struct operand *x = &call->operand[name];
        staging->pinned_array[name] =
            x->at.place == PLACE_PINNED ? view_as_stored(x->view) : (struct view){0};
        staging->fill[name] = x->fill;
    }
}
