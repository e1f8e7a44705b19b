#include "engine/node_start.h"

#include "node/gpu_assignment.h"

static struct queue *open_queue(struct backend *backend, int d, enum duty duty, const char *name)
{
    struct queue *queue = backend->ops->open_queue(backend, d, duty);
    if (queue)
        queue->name = name;
    return queue;
}

static void open_queues(struct node *node, int d)
{
    struct device *device = &node->device[d];
    device->compute = open_queue(node->backend, d, DUTY_UPDATES, "compute");
    device->panel = open_queue(node->backend, d, DUTY_PANELS, "panel");
    device->transfer = open_queue(node->backend, d, DUTY_MOVES, "transfer");
    device->copier = open_queue(node->backend, d, DUTY_MOVES, "copier");
    for (int lane = 0; lane < LANE_COUNT; lane++)
        device->lane[lane] = staging_lane(node->staging, d, (enum lane)lane);
}

/* A GPU that refuses a context says why in `refusal`. Later failures are the node's. */
static void start(struct node *node, int d, struct monitor *refusal)
{
    struct backend *backend = node->backend;
    if (node->state[d] != DEVICE_UNTRIED || node->monitor.status != STATUS_OK)
        return;
    if (backend->ops->start && !backend->ops->start(backend, d, refusal)) {
        node->state[d] = DEVICE_REFUSED;
        return;
    }
    node->state[d] = DEVICE_STARTED;
    staging_start(node->staging, node->pool, d);
    if (node->monitor.status == STATUS_OK)
        open_queues(node, d);
    node->is_half_started = node->monitor.status != STATUS_OK;
}

static bool has_started(const struct node *node, int gpu)
{
    for (int d = 0; d < node->backend->devices; d++)
        if (node_may_use(node, d, gpu) && node->state[d] == DEVICE_STARTED)
            return true;
    return false;
}

static void forgive(struct node *node, int d)
{
    if (node->state[d] == DEVICE_REFUSED)
        node->state[d] = DEVICE_UNTRIED;
}

bool node_start_own(struct node *node)
{
    for (int d = 0; d < node->own; d++) {
        forgive(node, d);
        start(node, d, &node->monitor);
    }
    return node->monitor.status == STATUS_OK;
}

bool node_start_one(struct node *node, int gpu)
{
    struct monitor refusal = {0};
    for (int d = 0; d < node->backend->devices && !has_started(node, gpu); d++) {
        if (node_may_reach(node, d, gpu)) {
            forgive(node, d);
            start(node, d, &refusal);
        }
    }
    /* What is wrong with one call's GPU must not be held against later calls. */
    if (refusal.status != STATUS_OK && !has_started(node, gpu))
        monitor_fail(&node->monitor, gpu < 0 ? refusal.status : STATUS_NO_MEMORY, "%s",
                     refusal.detail);
    return node->monitor.status == STATUS_OK;
}

/* Only a context can tell how much of a GPU is free. An untried one is taken to have a byte less
 * than the best that runs, so that plans prefer those; or, with hope, to be empty. */
static bool find_room(struct node *node, int gpu, struct memory_cap cap, bool has_hope,
                      int64_t room[MAX_DEVICES])
{
    int64_t best = 1;
    for (int d = 0; d < node->backend->devices; d++) {
        const bool runs = node_may_use(node, d, gpu) && node->state[d] == DEVICE_STARTED;
        room[d] = runs ? arenas_allowance(&node->arenas, d, cap) : 0;
        best = max64(best, room[d]);
    }
    bool has_untried = false;
    for (int d = 0; d < node->backend->devices; d++) {
        if (!node_may_use(node, d, gpu) || node->state[d] != DEVICE_UNTRIED)
            continue;
        const int64_t total = node->backend->facts[d].total_bytes;
        const int64_t empty = min64(memory_cap_bytes(cap, total) - 1,
                                    assign_memory(total, total, node->arenas.ranks[d]));
        room[d] = has_hope ? empty : min64(empty, best - 1);
        has_untried = true;
    }
    return has_untried;
}

/* False if all were started already. */
static bool start_chosen(struct node *node, struct choice choice)
{
    bool has_tried = false;
    for (int i = 0; i < choice.devices; i++) {
        has_tried |= node->state[choice.device[i]] == DEVICE_UNTRIED;
        start(node, choice.device[i], &(struct monitor){0});
    }
    return has_tried;
}

bool node_plan(struct node *node, int gpu, struct memory_cap cap, planner *plan, void *context)
{
    for (bool has_hope = false;;) {
        int64_t room[MAX_DEVICES];
        const bool has_untried = find_room(node, gpu, cap, has_hope, room);
        const struct choice choice = plan(context, room);
        has_hope = has_untried && !has_hope && choice.is_cramped;
        if (!has_hope && !start_chosen(node, choice))
            return choice.fits;
        if (node->monitor.status != STATUS_OK)
            return false;
    }
}
