/* The devices that an executor's call gets: starting them, planning for them, and their links. */
#include "engine/executor.h"

#include "matrix/workspace.h"
#include "node/rank_placement.h"

static struct queue *open_queue(struct executor *executor, int d, enum duty duty, const char *name)
{
    struct queue *queue = executor->handle->ops->open_queue(executor->handle, d, duty);
    if (queue)
        queue->name = name;
    return queue;
}

static void open_queues(struct executor *executor, int d)
{
    struct device *device = &executor->device[d];
    device->compute = open_queue(executor, d, DUTY_UPDATES, "compute");
    if (executor->side) { /* a GPU has eight queues in hardware, for all executors */
        device->panel = device->transfer = device->copier = device->compute;
    } else {
        device->panel = open_queue(executor, d, DUTY_PANELS, "panel");
        device->transfer = open_queue(executor, d, DUTY_SOLVES, "transfer");
        device->copier = open_queue(executor, d, DUTY_MOVES, "copier");
    }
    for (int lane = 0; lane < LANE_COUNT; lane++)
        device->lane[lane] = staging_lane(executor->staging, d, (enum lane)lane);
}

struct context_start {
    struct executor *executor;
    int device;
    struct monitor *refusal;
    bool has_succeeded;
    atomic_bool is_over;
};

static void start_or_touch_undo(void *context, int member, int members)
{
    (void)members;
    struct context_start *start = context;
    struct backend_handle *handle = start->executor->handle;
    while (member > 0 && !start->is_over && undo_save_ahead(&start->executor->undo))
        continue;
    if (member > 0)
        return;
    start->has_succeeded =
        !handle->ops->start || handle->ops->start(handle, start->device, start->refusal);
    start->is_over = true;
}

/* A GPU's context takes a tenth of a second, in which half the workers get the undo copy its pages.
 * Threads that the back end starts meanwhile inherit this one's cores, so it takes them all. */
static bool start_context(struct executor *executor, int d, struct monitor *refusal)
{
    struct context_start start = {executor, d, .refusal = refusal};
    const bool touches =
        executor->expected && undo_begin_touching(&executor->undo, executor->expected);
    executor->expected = NULL;
    pool_bind_caller(executor->pool, false);
    pool_run(executor->pool, touches ? 1 + pool_threads(executor->pool) / 2 : 1,
             start_or_touch_undo, &start);
    pool_bind_caller(executor->pool, true);
    if (touches)
        undo_end(&executor->undo, false);
    return start.has_succeeded;
}

/* Under the node's lock. It is tried even if it has refused before. A GPU that refuses a context
 * says why in `refusal`; later failures are the executor's. */
static void start(struct executor *executor, int d, struct monitor *refusal)
{
    struct node *node = executor->node;
    if (executor->device[d].compute || executor->monitor.status != STATUS_OK)
        return;
    const bool runs = node->state[d] == DEVICE_STARTED; /* for another executor */
    const bool starts = start_context(executor, d, runs ? &executor->monitor : refusal);
    node->state[d] = runs || starts ? DEVICE_STARTED : DEVICE_REFUSED;
    if (!starts)
        return;
    staging_start(executor->staging, executor->pool, d, executor->side ? 1 : STAGING_CHANNELS);
    if (executor->monitor.status == STATUS_OK)
        open_queues(executor, d);
    node->is_stale |= executor->monitor.status != STATUS_OK;
}

static bool has_started(const struct executor *executor, int gpu)
{
    for (int d = 0; d < executor->node->backend->devices; d++)
        if (node_may_use(executor->node, d, gpu) && executor->device[d].compute)
            return true;
    return false;
}

bool executor_start_own(struct executor *executor)
{
    pthread_mutex_lock(&executor->node->lock);
    for (int d = 0; d < executor->node->own; d++)
        start(executor, d, &executor->monitor);
    pthread_mutex_unlock(&executor->node->lock);
    return executor->monitor.status == STATUS_OK;
}

bool executor_start_one(struct executor *executor, int gpu)
{
    struct node *node = executor->node;
    struct monitor refusal = {0};
    pthread_mutex_lock(&node->lock);
    for (int d = 0; d < node->backend->devices && !has_started(executor, gpu); d++)
        if (node_may_reach(node, d, gpu))
            start(executor, d, &refusal);
    pthread_mutex_unlock(&node->lock);
    /* What is wrong with one call's GPU must not be held against later calls. */
    if (refusal.status != STATUS_OK && !has_started(executor, gpu))
        monitor_fail(&executor->monitor, gpu < 0 ? refusal.status : STATUS_NO_MEMORY, "%s",
                     refusal.detail);
    return executor->monitor.status == STATUS_OK;
}

/* Only a context can tell how much of a GPU is free. An untried one is taken to have a byte less
 * than the best that runs, so that plans prefer those; or, with hope, to be empty. */
static bool find_room(struct executor *executor, int gpu, struct memory_cap cap, bool has_hope,
                      int64_t room[MAX_DEVICES])
{
    const struct node *node = executor->node;
    int64_t best = 1;
    for (int d = 0; d < node->backend->devices; d++) {
        const bool runs = node_may_use(node, d, gpu) && node->state[d] == DEVICE_STARTED;
        room[d] = runs ? arenas_allowance(&executor->arenas, d, cap) : 0;
        best = max64(best, room[d]);
    }
    bool has_untried = false;
    for (int d = 0; d < node->backend->devices; d++) {
        if (!node_may_use(node, d, gpu) || node->state[d] != DEVICE_UNTRIED)
            continue;
        const int64_t total = node->backend->facts[d].total_bytes;
        const int64_t empty =
            min64(memory_cap_bytes(cap, total) - 1, assign_memory(total, total, node->ranks[d]));
        room[d] = has_hope ? empty : min64(empty, best - 1);
        has_untried = true;
    }
    return has_untried;
}

/* False if all were started already. */
static bool start_chosen(struct executor *executor, struct choice choice)
{
    bool has_tried = false;
    for (int i = 0; i < choice.devices; i++) {
        has_tried |= !executor->device[choice.device[i]].compute;
        start(executor, choice.device[i], &(struct monitor){0});
    }
    return has_tried;
}

static bool plan_for_started(struct executor *executor, int gpu, struct memory_cap cap,
                             planner *plan, void *context)
{
    for (bool has_hope = false;;) {
        int64_t room[MAX_DEVICES];
        pthread_mutex_lock(&executor->node->lock);
        const bool has_untried = find_room(executor, gpu, cap, has_hope, room);
        const struct choice choice = plan(context, room);
        has_hope = has_untried && !has_hope && choice.is_cramped;
        const bool is_final = !has_hope && !start_chosen(executor, choice);
        pthread_mutex_unlock(&executor->node->lock);
        if (is_final)
            return choice.fits;
        if (executor->monitor.status != STATUS_OK)
            return false;
    }
}

static const int64_t PATTERN_BYTES = 1 << 20;

/* No two words are alike, on one link or on two, so stale and misplaced ones show too. */
static void write_pattern(int32_t *words, int64_t count, int to, int from)
{
    for (int64_t i = 0; i < count; i++)
        words[i] = (int32_t)((uint32_t)((i * MAX_DEVICES + to) * MAX_DEVICES + from + 1) *
                             UINT32_C(2654435761));
}

/* Free memory is a racy figure: another process may take some between the plan and its use. */
bool executor_reserve(struct executor *executor, int gpu, struct memory_cap cap, planner *plan,
                      bool (*take_memory)(void *context), void *context)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        if (!plan_for_started(executor, gpu, cap, plan, context))
            return false;
        if (take_memory(context))
            return true;
        arenas_release(&executor->arenas);
    }
    executor_lacks_memory(executor);
    return false;
}

/* Behind an IOMMU, GPUs can claim to be peers and deliver wrong data without any error. */
enum link executor_try_link(struct executor *executor, int to, int from, int64_t bytes)
{
    const struct range all = {0, bytes / (int64_t)sizeof(int32_t)};
    int32_t *sent = (int32_t *)arenas_reserve(&executor->arenas, PINNED_MEMORY, 2 * bytes);
    int32_t *source = (int32_t *)arenas_reserve(&executor->arenas, from, bytes);
    int32_t *target = (int32_t *)arenas_reserve(&executor->arenas, to, bytes);
    if (!sent || !source || !target)
        return LINK_UNTRIED;
    struct queue *sender = executor->device[from].transfer,
                 *receiver = executor->device[to].transfer;
    write_pattern(sent, all.end, to, from);
    queue_upload(sender, indices_as_view(source, all), indices_as_view(sent, all));
    queue_laset(receiver, UPLO_GENERAL, 0, 0, indices_as_view(target, all));
    queue_after(receiver, queue_mark(sender));
    queue_receive(receiver, indices_as_view(target, all), indices_as_view(source, all));
    queue_download(receiver, indices_as_view(sent + all.end, all), indices_as_view(target, all));
    if (queue_finish(receiver) != STATUS_OK)
        return LINK_UNTRIED;
    return memcmp(sent, sent + all.end, (size_t)view_bytes(indices_as_view(sent, all))) == 0
               ? LINK_WORKS
               : LINK_UNUSABLE;
}

static bool link_works(struct executor *executor, int to, int from, int64_t bytes)
{
    _Atomic(enum link) *link = &executor->node->link[to][from];
    if (*link == LINK_UNTRIED)
        *link = executor->handle->ops->connect(executor->handle, to, from)
                    ? executor_try_link(executor, to, from, bytes)
                    : LINK_UNUSABLE;
    return *link == LINK_WORKS;
}

static bool are_peers(struct executor *executor, const struct plan *plan)
{
    const int64_t bytes = min64(PATTERN_BYTES, plan->layout.bytes); /* within LUGE_MEMORY */
    for (int d = 0; d < plan->devices; d++)
        for (int other = 0; other < plan->devices; other++)
            if (other != d && !link_works(executor, plan->device[d], plan->device[other], bytes))
                return false;
    return true;
}

struct machine executor_machine(struct executor *executor, const struct plan *plan,
                                const struct settings *settings)
{
    struct machine machine = {&executor->monitor, plan->devices,
                              .peers = plan->devices == 1 ||
                                       (!settings->avoids_peers && are_peers(executor, plan)),
                              .cpu = executor->cpu, .for_each_device = cpu_queue_for_each_device};
    for (int d = 0; d < plan->devices; d++)
        machine.device[d] = executor->device[plan->device[d]];
    return machine;
}
