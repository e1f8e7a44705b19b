#include "matrix/staging.h"

#include "base/clock.h"
#include "cpu/dense.h"
#include "cpu/stream_copy.h"
#include "device/trace.h"
#include "matrix/lane.h"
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

struct port {
    struct dock *dock;
    atomic_uint turn;
    struct channel channel[STAGING_CHANNELS];
};

/* A pinned buffer, and the chunk that is passing through it. */
struct tray {
    char *pinned;
    struct port *port; /* null while it is empty */
    struct chunk chunk;
    bool is_direct; /* the chunk is in pinned memory already, and goes past the buffer */
    struct fence moved;
};

/* A worker fills or empties one tray while the link is busy with the other. */
struct porter {
    struct tray tray[2];
    int next;
    int order[MAX_DEVICES]; /* its own device, then others on its NUMA node, then the rest */
    char name[16];
};

struct staging {
    struct backend *backend;
    const struct topology *topology;
    struct undo *undo;
    int threads;
    bool is_equipped; /* with pinned buffers */
    atomic_int thread_limit;
    struct view pinned_array[2]; /* the caller's A and B, or empty */
    struct port port[MAX_DEVICES];
    struct porter porter[];
};

static struct view packed(const struct tray *tray, char *memory)
{
    const struct view shape = tray->chunk.device;
    return view_of(shape.type, memory, shape.rows, shape.cols, shape.rows);
}

static struct view host_column(const struct chunk *chunk, int64_t j)
{
    const int64_t col = chunk->columns ? chunk->columns[j] : j;
    return view_cols(chunk->host, col, col + 1);
}

/* Without room to save what it overwrites, the call fails. */
static void prepare_write(const struct staging *staging, const struct chunk *chunk)
{
    bool may_write = chunk->columns || undo_allow_write(staging->undo, chunk->host);
    for (int64_t j = 0; chunk->columns && may_write && j < chunk->device.cols; j++)
        may_write = undo_allow_write(staging->undo, host_column(chunk, j));
    if (!may_write)
        monitor_lacks_undo(staging->backend->monitor);
}

/* A few columns at a time, so that saving them brings them into the cache for the copy. */
static void pack(const struct staging *staging, struct view pinned, struct view host)
{
    const int64_t width = ceil_div(CACHED_BYTES, view_bytes(view_cols(host, 0, 1)));
    for (int64_t left = 0; left < host.cols; left += width) {
        const int64_t right = min64(host.cols, left + width);
        undo_save(staging->undo, view_cols(host, left, right));
        dense_copy(view_cols(pinned, left, right), view_cols(host, left, right));
    }
}

static void unpack(const struct chunk *chunk, struct view pinned)
{
    const size_t bytes = (size_t)view_bytes(view_cols(pinned, 0, 1));
    for (int64_t j = 0; j < pinned.cols; j++)
        stream_copy(host_column(chunk, j).data, view_at(pinned, 0, j), bytes,
                    view_at(pinned, 0, j + 1));
    stream_copy_finish();
}

static void copy_on_host(const struct staging *staging, const struct porter *porter,
                         const struct tray *tray)
{
    const struct monitor *monitor = staging->backend->monitor;
    const struct chunk *chunk = &tray->chunk;
    const struct view pinned = packed(tray, tray->pinned);
    const double begin = clock_seconds();
    if (chunk->kind == OP_UPLOAD)
        pack(staging, pinned, chunk->host);
    else
        unpack(chunk, pinned);
    struct span *span =
        trace_add(monitor->trace, -1, porter->name, &(struct op){chunk->kind, .to = pinned});
    if (span)
        *span = (struct span){begin, clock_seconds()};
}

/* A copy engine cannot transpose, so a chunk of a matrix stored by rows stops over in scratch. */
static void queue_on_device(struct tray *tray)
{
    struct channel *channel = &tray->port->channel[tray->port->turn++ % STAGING_CHANNELS];
    const struct view device = tray->chunk.device;
    const struct view pinned = tray->is_direct ? tray->chunk.host : packed(tray, tray->pinned);
    const struct view landing = device.by_rows ? packed(tray, channel->scratch) : device;

    pthread_mutex_lock(&channel->lock);
    if (tray->chunk.kind == OP_UPLOAD) {
        queue_upload(channel->queue, landing, pinned);
        if (device.by_rows)
            queue_copy(channel->queue, device, landing);
    } else {
        if (device.by_rows)
            queue_copy(channel->queue, landing, device);
        queue_download(channel->queue, pinned, landing);
    }
    tray->moved = queue_mark(channel->queue);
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
    if (chunk->columns || host.ld * size > INT32_MAX)
        return false;
    for (int array = 0; array < 2; array++) {
        const struct view pinned = staging->pinned_array[array];
        if (lies_within(host, pinned))
            return host.rows == pinned.rows || host.rows * size >= MIN_DIRECT_BYTES;
    }
    return false;
}

static void send_chunk(const struct staging *staging, const struct porter *porter,
                       struct tray *tray)
{
    const bool is_wanted = staging->backend->monitor->status == STATUS_OK;
    const bool goes_up = tray->chunk.kind == OP_UPLOAD;
    if (is_wanted && !goes_up)
        prepare_write(staging, &tray->chunk);
    else if (is_wanted && !tray->is_direct)
        copy_on_host(staging, porter, tray);
    queue_on_device(tray);
    if (is_wanted && goes_up && tray->is_direct)
        undo_save(staging->undo, tray->chunk.host);
}

static enum chore_result start_chunk(struct staging *staging, struct porter *porter,
                                     struct tray *tray)
{
    enum chore_result result = CHORE_NONE;
    for (int rank = 0; rank < staging->backend->devices; rank++) {
        struct port *port = &staging->port[porter->order[rank]];
        const enum chore_result here = dock_take(port->dock, &tray->chunk);
        if (here == CHORE_BLOCKED)
            result = here;
        if (here != CHORE_DONE)
            continue;
        tray->port = port;
        tray->is_direct = can_go_directly(staging, &tray->chunk);
        send_chunk(staging, porter, tray);
        return CHORE_DONE;
    }
    return result;
}

static void finish_chunk(struct staging *staging, struct porter *porter, struct tray *tray)
{
    struct monitor *monitor = staging->backend->monitor;
    const struct chunk *chunk = &tray->chunk;
    fence_wait(tray->moved);
    if (chunk->kind == OP_DOWNLOAD && !tray->is_direct && monitor->status == STATUS_OK)
        copy_on_host(staging, porter, tray);
    dock_give_back(tray->port->dock, chunk);
    tray->port = NULL;
}

static enum chore_result carry(void *context, int thread)
{
    struct staging *staging = context;
    struct porter *porter = &staging->porter[thread];
    enum chore_result result = CHORE_NONE;
    const bool may_start = staging->thread_limit == 0 || thread <= staging->thread_limit;
    if (may_start)
        result = start_chunk(staging, porter, &porter->tray[porter->next]);
    porter->next = !porter->next;
    if (porter->tray[porter->next].port) {
        finish_chunk(staging, porter, &porter->tray[porter->next]);
        result = CHORE_DONE;
    }
    if (result != CHORE_DONE && may_start && undo_save_ahead(staging->undo))
        result = CHORE_DONE;
    return result;
}

static void rank_devices(const struct staging *staging, int thread, int *order)
{
    const struct backend *backend = staging->backend;
    int near[MAX_DEVICES], nears = 0, last = backend->devices;
    for (int d = 0; d < backend->devices; d++) {
        if (topology_is_near(staging->topology, thread, staging->threads,
                             backend->facts[d].numa_node))
            near[nears++] = d;
        else
            order[--last] = d;
    }
    for (int rank = 0; rank < nears; rank++)
        order[rank] = near[(thread + rank) % nears];
}

/* Runs on the worker itself, so that its buffers land on its NUMA node. */
static void equip_porter(void *context, int thread, int threads)
{
    (void)threads;
    struct staging *staging = context;
    struct porter *porter = &staging->porter[thread];
    if (thread == 0)
        return;
    snprintf(porter->name, sizeof porter->name, "staging %d", thread);
    rank_devices(staging, thread, porter->order);
    char *pinned =
        staging->backend->ops->allocate_pinned(staging->backend, INT64_C(2) * MAX_CHUNK_BYTES);
    if (!pinned) {
        monitor_fail(staging->backend->monitor, STATUS_NO_MEMORY, "no pinned memory for staging");
        return;
    }
    porter->tray[0].pinned = pinned;
    porter->tray[1].pinned = pinned + MAX_CHUNK_BYTES;
}

struct staging *staging_open(struct backend *backend, struct pool *pool,
                             const struct topology *topology, struct undo *undo)
{
    const int threads = pool_threads(pool);
    struct staging *staging = calloc(1, sizeof *staging + (size_t)threads * sizeof(struct porter));
    if (!staging) {
        monitor_fail(backend->monitor, STATUS_NO_MEMORY, "out of host memory");
        return NULL;
    }
    staging->backend = backend;
    staging->topology = topology;
    staging->undo = undo;
    staging->threads = threads;
    for (int d = 0; d < backend->devices; d++) {
        staging->port[d].dock = dock_open(backend->monitor, pool, d);
        if (!staging->port[d].dock)
            monitor_fail(backend->monitor, STATUS_NO_MEMORY, "out of host memory");
    }
    return staging;
}

void staging_start(struct staging *staging, struct pool *pool, int device)
{
    struct backend *backend = staging->backend;
    for (int c = 0; c < STAGING_CHANNELS; c++) {
        struct channel *channel = &staging->port[device].channel[c];
        channel->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        channel->queue = backend->ops->open_queue(backend, device, DUTY_MOVES);
    }
    if (staging->is_equipped)
        return;
    staging->is_equipped = true;
    pool_run(pool, staging->threads, equip_porter, staging);
    if (backend->monitor->status == STATUS_OK)
        pool_set_chore(pool, carry, staging);
}

void staging_close(struct staging *staging)
{
    if (!staging)
        return;
    for (int thread = 0; thread < staging->threads; thread++)
        staging->backend->ops->release_pinned(staging->backend,
                                              staging->porter[thread].tray[0].pinned);
    for (int d = 0; d < staging->backend->devices; d++)
        dock_close(staging->port[d].dock);
    free(staging);
}

struct queue *staging_lane(const struct staging *staging, int device, enum lane lane)
{
    return dock_lane(staging->port[device].dock, lane);
}

void staging_limit_threads(struct staging *staging, int workers)
{
    staging->thread_limit = workers;
}

void staging_use_memory(struct staging *staging, int device, char *chunks, int64_t chunk_bytes)
{
    struct port *port = &staging->port[device];
    dock_set_chunk_bytes(port->dock, chunk_bytes);
    for (int c = 0; c < STAGING_CHANNELS; c++)
        port->channel[c].scratch = chunks ? chunks + c * chunk_bytes : NULL;
}

void staging_use_call(struct staging *staging, const struct call *call)
{
    staging->pinned_array[0] = call->a_at.place == PLACE_PINNED ? call->a : (struct view){0};
    staging->pinned_array[1] = call->b_at.place == PLACE_PINNED ? call->b : (struct view){0};
}
