#include "engine/node.h"

#include "backend/cuda/backend.h"
#include "backend/host/backend.h"
#include "config.h"
#include "node/rank_placement.h"
#include "os/loader.h"
#include "os/thread_budget.h"
#include "os/thread_limit.h"

/* More threads than this only make a panel's meetings longer; more devices need more to stage. */
enum { USEFUL_THREADS = 32, THREADS_PER_DEVICE = 8 };

int node_useful_threads(int cores, int devices)
{
    return (int)min64(cores, max64(USEFUL_THREADS, (int64_t)THREADS_PER_DEVICE * devices));
}

int node_threads(const struct node *node, const struct settings *settings, int limit)
{
    if (settings->threads > 0 || !node->topology)
        return (int)settings->threads;
    const int cores = threads_within_quota(topology_cores(node->topology));
    return node_useful_threads(threads_within(cores, limit), node->backend ? node->own : 0);
}

static void set_ranks(struct node *node, int ranks_sharing)
{
    node->ranks_sharing = ranks_sharing;
    for (int d = 0; d < MAX_DEVICES; d++)
        node->ranks[d] = ranks_sharing;
}

#ifdef LUGE_WITH_CUDA
static void add_gpu(struct node *node, struct device_list *list, int gpu, int ranks)
{
    node->ranks[list->count] = ranks;
    list->ordinal[list->count++] = gpu;
}

/* Its own GPUs, those beside its cores first; and then those of other ranks that it visits. */
static struct device_list choose_gpus(struct node *node, const struct device_facts *seen)
{
    struct gpu_location location[MAX_DEVICES];
    for (int c = 0; c < node->gpus_seen; c++)
        location[c] = (struct gpu_location){topology_first_core(node->topology, seen[c].address),
                                            seen[c].address};
    const struct gpu_assignment assignment =
        assign_gpus(rank_of_process(), node->ranks_sharing, topology_binding(node->topology),
                    location, node->gpus_seen);
    struct device_list list = {DEVICES_CUDA, .count = 0};
    for (int near = 1; near >= 0; near--)
        for (const int *c = assignment.gpu; c < assignment.gpu + assignment.own; c++)
            if (topology_is_near(node->topology, 0, 1, seen[*c].address) == near)
                add_gpu(node, &list, seen[*c].gpu, assignment.ranks[*c]);
    node->own = list.count;
    for (int c = 0; c < node->gpus_seen; c++)
        if (device_list_has(&node->visited, seen[c].gpu) && !device_list_has(&list, seen[c].gpu))
            add_gpu(node, &list, seen[c].gpu, assignment.ranks[c] + 1);
    return list;
}

static struct backend *open_gpus(struct node *node, const struct settings *settings,
                                 struct monitor *monitor)
{
    struct device_facts seen[MAX_DEVICES];
    node->gpus_seen = cuda_survey(monitor, seen);
    if (node->gpus_seen == 0)
        return NULL;
    set_ranks(node, ranks_sharing_gpus(rank_of_process(), settings->ranks, node->gpus_seen));
    const struct device_list list =
        settings->devices.kind == DEVICES_AUTO ? choose_gpus(node, seen) : settings->devices;
    return cuda_backend_open(monitor, &list);
}
#else
static struct backend *open_gpus(struct node *node, const struct settings *settings,
                                 struct monitor *monitor)
{
    (void)node;
    (void)settings;
    monitor_fail(monitor, STATUS_NO_DEVICE, "this luge was built without CUDA");
    return NULL;
}
#endif

/* A call of more bytes than this keeps the link to the host busy by itself. */
static const int64_t MOST_SIDE_BYTES = INT64_C(512) << 20;
enum { SIDE_CALLS_PER_DEVICE = 8, CORES_PER_SIDE_CALL = 2, SIDE_MEMORY_PARTS = 64 };

static void limit_side_calls(struct node *node, const struct settings *settings)
{
    int64_t bytes = MOST_SIDE_BYTES;
    for (int d = 0; d < node->own; d++)
        bytes =
            min64(bytes, node->backend->facts[d].total_bytes / node->ranks[d] / SIDE_MEMORY_PARTS);
    node->side_bytes = bytes;
    node->side_calls =
        (int)min64(min64(MOST_SIDE_CALLS, (int64_t)SIDE_CALLS_PER_DEVICE * node->own),
                   node_threads(node, settings, 0) / CORES_PER_SIDE_CALL);
}

void node_open(struct node *node, const struct settings *settings, struct monitor *monitor)
{
    node->list = settings->devices;
    node->own = settings->devices.count;
    node->threads_asked = settings->threads;
    node->ranks_asked = settings->ranks;
    node->tuning_threads = 0;
    node->is_stale = false;
    memset(node->state, 0, sizeof node->state);
    memset(node->link, 0, sizeof node->link);
    if (!node->topology) {
        loader_enter(); /* hwloc loads libraries */
        node->topology = topology_open();
        loader_leave();
    }
    if (!node->topology) {
        monitor_fail(monitor, STATUS_NO_THREADS, "hwloc cannot describe this machine");
    } else if (settings->devices.kind == DEVICES_HOST) {
        const int locals = rank_of_process()->locals;
        set_ranks(node, settings->ranks > 0 ? (int)min64(settings->ranks, locals) : locals);
        node->backend = host_backend_open(monitor, settings->devices.count);
    } else {
        node->backend = open_gpus(node, settings, monitor);
    }
    if (node->backend)
        limit_side_calls(node, settings);
}

/* A reset is looked for first, since closing must know of it. */
bool node_is_open_for(const struct node *node, const struct settings *settings)
{
    return node->backend && backend_is_intact(node->backend) && !node->is_stale &&
           node->threads_asked == settings->threads && node->ranks_asked == settings->ranks &&
           device_lists_match(&node->list, &settings->devices);
}

void node_note_visit(struct node *node, const struct settings *settings, int gpu)
{
    struct device_list *visited = &node->visited;
    if (gpu < 0 || settings->devices.kind != DEVICES_AUTO || device_list_has(visited, gpu) ||
        visited->count == MAX_DEVICES)
        return;
    visited->ordinal[visited->count++] = gpu;
    for (int d = 0; node->backend && d < node->backend->devices; d++)
        if (node->backend->facts[d].gpu == gpu)
            return;
    node->is_stale = true;
}
