#include "backend/host/backend.h"

#include "backend/host/deferred_queue.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_QUEUES = 8 * MAX_DEVICES,
    TRSM_ROWS = 8,       /* small, so that small tests go through the recursion */
    LEAF_ROWS = 256,     /* likewise, for leaves of one column */
    RESHUFFLE_ODDS = 48, /* one in this many operations */
    EAGER_ODDS = 4,
    ALIGNMENT = 256,
};

static const double ONE_CORE_FLOPS = 2e10;

struct host_queue {
    struct deferred_queue deferred_queue;
    struct host_handle *host;
    enum duty duty; /* the schedule ignores it, as results must not depend on it */
    uint32_t rank;  /* the highest that is ready runs, so some queues starve for long stretches */
};

struct host_handle {
    struct backend_handle handle;
    pthread_mutex_t lock; /* guards everything below, and is held while an operation runs */
    uint64_t random;
    int64_t until_failure;
    int queues;
    struct host_queue queue[MAX_QUEUES];
};

static uint32_t next_random(struct host_handle *host)
{
    host->random = host->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(host->random >> 33);
}

static void reshuffle(struct host_handle *host)
{
    for (int q = 0; q < host->queues; q++)
        host->queue[q].rank = next_random(host);
}

static bool fails_now(struct host_handle *host)
{
    return host->until_failure > 0 && --host->until_failure == 0;
}

/* A download that fails has written garbage to some of its place. */
static void break_off(const struct op *op)
{
    const struct view to = view_as_stored(op->c);
    for (int64_t j = 0; op->kind == OP_DOWNLOAD && j < ceil_div(to.cols, 2); j++)
        memset(view_at(to, 0, j), 0x55, (size_t)to.rows * to.type->size);
}

/* Runs at most one operation. Waits that have passed are dropped on the way. */
static void step(struct host_handle *host)
{
    if (next_random(host) % RESHUFFLE_ODDS == 0)
        reshuffle(host);
    struct host_queue *chosen = NULL;
    for (int q = 0; q < host->queues; q++) {
        struct host_queue *queue = &host->queue[q];
        if (deferred_queue_is_ready(&queue->deferred_queue) &&
            (!chosen || queue->rank > chosen->rank))
            chosen = queue;
    }
    if (!chosen)
        return;
    struct monitor *monitor = host->handle.monitor;
    if (fails_now(host)) {
        break_off(&chosen->deferred_queue.first->op);
        monitor_fail(monitor, STATUS_DEVICE_FAILED, "injected failure");
    }
    if (monitor->status == STATUS_OK)
        host_execute(&chosen->deferred_queue.first->op, monitor);
    deferred_queue_remove_first(&chosen->deferred_queue);
}

static struct host_handle *lock_host(struct queue *queue)
{
    struct host_handle *host = ((struct host_queue *)queue)->host;
    pthread_mutex_lock(&host->lock);
    return host;
}

/* Short of memory, it makes room by running operations. */
static void add(struct host_handle *host, struct queue *queue, struct entry entry)
{
    while (!deferred_queue_add((struct deferred_queue *)queue, entry))
        step(host);
}

static void submit(struct queue *queue, const struct op *op)
{
    const enum duty duty = ((struct host_queue *)queue)->duty;
    assert((duty != DUTY_MOVES || (op->kind != OP_GEMM && op->kind != OP_TRSM)) &&
           (duty_takes_leaves(duty) || op->kind != OP_GETF2));
    (void)duty;
    struct host_handle *host = lock_host(queue);
    add(host, queue, (struct entry){.op = *op});
    if (next_random(host) % EAGER_ODDS == 0)
        step(host);
    pthread_mutex_unlock(&host->lock);
}

static struct fence mark(struct queue *queue)
{
    struct host_handle *host = lock_host(queue);
    const struct fence fence = {queue, ((struct deferred_queue *)queue)->added};
    pthread_mutex_unlock(&host->lock);
    return fence;
}

static bool after(struct queue *queue, struct fence fence)
{
    if (fence.queue->ops != queue->ops)
        return false;
    struct host_handle *host = lock_host(queue);
    add(host, queue, (struct entry){.awaited = fence});
    pthread_mutex_unlock(&host->lock);
    return true;
}

/* Asking makes progress, as time would on a real device. */
static bool passed(struct fence fence)
{
    struct host_handle *host = lock_host(fence.queue);
    if (!deferred_queue_passed(fence))
        step(host);
    const bool result = deferred_queue_passed(fence);
    pthread_mutex_unlock(&host->lock);
    return result;
}

static void wait_for(struct fence fence)
{
    struct host_handle *host = lock_host(fence.queue);
    while (!deferred_queue_passed(fence))
        step(host);
    pthread_mutex_unlock(&host->lock);
}

static struct queue *open_queue(struct backend_handle *handle, int device, enum duty duty)
{
    static const struct queue_ops ops = {submit, mark, after, passed, .wait = wait_for};
    struct host_handle *host = (struct host_handle *)handle;
    pthread_mutex_lock(&host->lock);
    assert(host->queues < MAX_QUEUES);
    struct host_queue *queue = &host->queue[host->queues++];
    *queue = (struct host_queue){
        .deferred_queue.queue = {&ops, handle->monitor, device, .trsm_rows = TRSM_ROWS},
        .host = host,
        .duty = duty};
    pthread_mutex_unlock(&host->lock);
    return &queue->deferred_queue.queue;
}

static int64_t available_bytes(struct backend_handle *handle, int device)
{
    return handle->backend->facts[device].total_bytes;
}

/* All ones is NaN in every precision, so reading what nothing wrote spoils the result. */
static void *allocate(struct backend_handle *handle, int device, int64_t bytes)
{
    struct host_handle *host = (struct host_handle *)handle;
    pthread_mutex_lock(&host->lock);
    const bool fails = fails_now(host);
    pthread_mutex_unlock(&host->lock);
    void *memory = fails ? NULL : aligned_alloc(ALIGNMENT, (size_t)round_up(bytes, ALIGNMENT));
    return memory && device != PINNED_MEMORY ? memset(memory, 0xff, (size_t)bytes) : memory;
}

static void release(struct backend_handle *handle, int device, void *memory)
{
    (void)handle;
    (void)device;
    free(memory);
}

static bool connect_devices(struct backend_handle *handle, int device, int other)
{
    return device < handle->backend->devices && other < handle->backend->devices;
}

static void close_handle(struct backend_handle *handle)
{
    struct host_handle *host = (struct host_handle *)handle;
    pthread_mutex_destroy(&host->lock);
    free(host);
}

static struct backend_handle *open_handle(struct backend *backend, struct monitor *monitor)
{
    static const struct handle_ops ops = {
        .open_queue = open_queue,
        .available_bytes = available_bytes,
        .allocate = allocate,
        .release = release,
        .connect = connect_devices,
        .close = close_handle,
    };
    struct host_handle *host = calloc(1, sizeof *host);
    if (!host)
        return NULL;
    pthread_mutex_init(&host->lock, NULL);
    host->handle = (struct backend_handle){&ops, backend, .monitor = monitor};
    return &host->handle;
}

struct backend *host_backend_open(struct monitor *monitor, int devices)
{
    struct backend *backend = malloc(sizeof *backend);
    if (!backend) {
        monitor_lacks_memory(monitor);
        return NULL;
    }
    *backend = (struct backend){"host", open_handle, .devices = devices};

    /* Between them the devices may take half of the machine's memory. */
    const int64_t each = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2 / devices;
    for (int d = 0; d < devices; d++) {
        struct device_facts *facts = &backend->facts[d];
        *facts = (struct device_facts){"host back end", .gpu = d, .address = -1,
                                       .total_bytes = each, .leaf_rows = LEAF_ROWS};
        for (int p = 0; p < PRECISION_COUNT; p++) {
            facts->flops[p] = ONE_CORE_FLOPS * (scalars[p].is_double ? 1 : 2) / devices;
            backend->shapes[d][p] = plain_launch_shapes();
        }
    }
    return backend;
}

void host_backend_seed(struct backend_handle *handle, uint64_t seed)
{
    struct host_handle *host = (struct host_handle *)handle;
    pthread_mutex_lock(&host->lock);
    host->random = seed;
    reshuffle(host);
    pthread_mutex_unlock(&host->lock);
}

void host_backend_fail_at(struct backend_handle *handle, int64_t count)
{
    struct host_handle *host = (struct host_handle *)handle;
    pthread_mutex_lock(&host->lock);
    host->until_failure = count;
    pthread_mutex_unlock(&host->lock);
}
