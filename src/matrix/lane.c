#include "matrix/lane.h"

#include "os/clock.h"
#include "os/thread.h"

#include <stdlib.h>

/* A chunk this wide still moves whole cache lines when the device transposes it. */
enum { MIN_CHUNK_COLS = 64 };

/* Asking a GPU about a fence takes a lock that launches need too. */
static const double POLL_SECONDS = 2e-5;
static const double SPIN_SECONDS = 2e-4;

/* With no chunks, it only holds back what follows until `awaited` passes. */
struct transfer {
    struct transfer *next;
    struct staging_lane *lane;
    struct fence awaited;
    struct chunk whole;
    int64_t chunk_rows, chunk_cols;
    int64_t chunks, taken, finished;
};

/* Tickets count transfers. */
struct staging_lane {
    struct queue queue;
    struct transfer_queues *queues;
    struct transfer *oldest, *current, *last; /* `current` is the first not wholly taken */
    struct fence last_awaited;
    uint64_t added;
    _Atomic uint64_t done;
    struct transfer spare;
};

struct transfer_queues {
    struct engine_pool *pool;
    int64_t chunk_bytes;
    atomic_int untaken;       /* transfers, so that idle threads need no lock to see none */
    _Atomic double next_poll; /* until then, all of them are taken to be held up still */
    pthread_mutex_t lock;     /* guards the lanes' lists */
    pthread_cond_t progress;
    struct staging_lane lane[LANE_COUNT];
};

static void append(struct staging_lane *lane, struct transfer contents)
{
    struct transfer *transfer = malloc(sizeof *transfer);
    if (!transfer) { /* waiting costs less than failing the call */
        queue_finish(&lane->queue);
        transfer = &lane->spare;
    }
    *transfer = contents;
    transfer->lane = lane;
    pthread_mutex_lock(&lane->queues->lock);
    *(lane->oldest ? &lane->last->next : &lane->oldest) = transfer;
    lane->last = transfer;
    if (!lane->current) {
        lane->current = transfer;
        lane->queues->next_poll = 0;
    }
    lane->added++;
    lane->queues->untaken++;
    pthread_mutex_unlock(&lane->queues->lock);
    pool_wake(lane->queues->pool);
}

static void submit(struct queue *queue, const struct op *op)
{
    struct staging_lane *lane = (struct staging_lane *)queue;
    const bool up = op->kind == OP_UPLOAD;
    struct chunk whole = {.kind = op->kind,
                          .device = up ? op->c : op->a,
                          .host = up ? op->a : op->c,
                          .mask = op->mask,
                          .columns = op->columns};
    if (whole.host.by_rows) {
        whole.host = view_transposed(whole.host);
        whole.device = view_transposed(whole.device);
        whole.mask = mask_transposed(whole.mask);
    }
    const struct view a = whole.device;
    const int64_t elements = lane->queues->chunk_bytes / (int64_t)a.type->size;
    const int64_t rows = min64(a.rows, max64(1, elements / min64(a.cols, MIN_CHUNK_COLS)));
    const int64_t cols = min64(a.cols, elements / rows);
    append(lane, (struct transfer){.whole = whole,
                                   .chunk_rows = rows,
                                   .chunk_cols = cols,
                                   .chunks = ceil_div(a.rows, rows) * ceil_div(a.cols, cols)});
}

static struct fence mark(struct queue *queue)
{
    return (struct fence){queue, ((struct staging_lane *)queue)->added};
}

static bool passed(struct fence fence)
{
    return ((struct staging_lane *)fence.queue)->done >= fence.ticket;
}

static bool after(struct queue *queue, struct fence fence)
{
    struct staging_lane *lane = (struct staging_lane *)queue;
    const bool repeated =
        fence.queue == lane->last_awaited.queue && fence.ticket <= lane->last_awaited.ticket;
    if (!repeated && !fence_passed(fence)) {
        append(lane, (struct transfer){.awaited = fence});
        lane->last_awaited = fence;
    }
    return true;
}

static void wait_for(struct fence fence)
{
    if (passed(fence))
        return;
    const double patience = fence.queue->monitor->saves_energy ? 0 : clock_seconds() + SPIN_SECONDS;
    for (unsigned turns = 0; !passed(fence) && clock_seconds() < patience;)
        thread_spin(&turns);

    struct transfer_queues *queues = ((struct staging_lane *)fence.queue)->queues;
    pthread_mutex_lock(&queues->lock);
    while (!passed(fence))
        pthread_cond_wait(&queues->progress, &queues->lock);
    pthread_mutex_unlock(&queues->lock);
}

static void retire_finished(struct staging_lane *lane)
{
    const uint64_t before = lane->done;
    while (lane->oldest != lane->current && lane->oldest->finished == lane->oldest->chunks) {
        struct transfer *transfer = lane->oldest;
        lane->oldest = transfer->next;
        if (transfer != &lane->spare)
            free(transfer);
        lane->done++;
    }
    if (lane->done != before)
        pthread_cond_broadcast(&lane->queues->progress);
}

static void advance(struct staging_lane *lane)
{
    lane->current = lane->current->next;
    lane->queues->untaken--;
}

/* True if a transfer with chunks left is then current. */
static bool skip_passed_waits(struct staging_lane *lane)
{
    while (lane->current && lane->current->chunks == 0) {
        if (!fence_passed(lane->current->awaited))
            return false;
        advance(lane);
        retire_finished(lane);
        pool_wake(lane->queues->pool);
    }
    return lane->current != NULL;
}

static struct chunk cut_chunk(struct transfer *transfer)
{
    struct chunk chunk = transfer->whole;
    const int64_t index = transfer->taken++,
                  down = ceil_div(chunk.device.rows, transfer->chunk_rows);
    const int64_t top = index % down * transfer->chunk_rows,
                  left = index / down * transfer->chunk_cols;
    const int64_t bottom = min64(chunk.device.rows, top + transfer->chunk_rows);
    const int64_t right = min64(chunk.device.cols, left + transfer->chunk_cols);
    chunk.transfer = transfer;
    chunk.device = view_cols(view_rows(chunk.device, top, bottom), left, right);
    chunk.host = view_rows(chunk.host, top, bottom);
    chunk.mask.edge += left - top;
    if (chunk.columns)
        chunk.columns += left;
    else
        chunk.host = view_cols(chunk.host, left, right);
    return chunk;
}

enum task_result transfer_queues_take(struct transfer_queues *queues, struct chunk *chunk)
{
    if (queues->untaken == 0)
        return TASK_NONE;
    if (clock_seconds() < queues->next_poll || pthread_mutex_trylock(&queues->lock) != 0)
        return TASK_BLOCKED;
    enum task_result result = TASK_BLOCKED;
    for (int l = 0; l < LANE_COUNT && result != TASK_DONE; l++) {
        struct staging_lane *lane = &queues->lane[l];
        if (skip_passed_waits(lane)) {
            *chunk = cut_chunk(lane->current);
            if (lane->current->taken == lane->current->chunks)
                advance(lane);
            result = TASK_DONE;
        }
    }
    if (result == TASK_BLOCKED)
        queues->next_poll = clock_seconds() + POLL_SECONDS;
    pthread_mutex_unlock(&queues->lock);
    return result;
}

void transfer_queues_give_back(struct transfer_queues *queues, const struct chunk *chunk)
{
    pthread_mutex_lock(&queues->lock);
    chunk->transfer->finished++;
    retire_finished(chunk->transfer->lane);
    pthread_mutex_unlock(&queues->lock);
}

struct transfer_queues *transfer_queues_open(struct monitor *monitor, struct engine_pool *pool,
                                             int device)
{
    static const struct queue_ops ops = {submit, mark, after, passed, .wait = wait_for};
    struct transfer_queues *queues = calloc(1, sizeof *queues);
    if (!queues)
        return NULL;
    queues->pool = pool;
    pthread_mutex_init(&queues->lock, NULL);
    pthread_cond_init(&queues->progress, NULL);
    for (int l = 0; l < LANE_COUNT; l++) {
        queues->lane[l].queue = (struct queue){&ops, monitor, .device = device};
        queues->lane[l].queues = queues;
    }
    return queues;
}

void transfer_queues_close(struct transfer_queues *queues)
{
    if (!queues)
        return;
    pthread_cond_destroy(&queues->progress);
    pthread_mutex_destroy(&queues->lock);
    free(queues);
}

struct queue *transfer_queues_lane(struct transfer_queues *queues, enum lane lane)
{
    return &queues->lane[lane].queue;
}

void transfer_queues_set_chunk_bytes(struct transfer_queues *queues, int64_t bytes)
{
    queues->chunk_bytes = bytes;
}
