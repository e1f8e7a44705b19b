#include "engine/node_gpus.h"

#include "backend/cuda/backend.h"
#include "backend/host/backend.h"
#include "config.h"
#include "node/gpu_assignment.h"

static void share_all_with(struct node *node, int ranks_sharing)
{
    node->ranks_sharing = ranks_sharing;
    for (int d = 0; d < MAX_DEVICES; d++)
        node->arenas.ranks[d] = ranks_sharing;
}

static bool is_listed(const struct device_list *list, int gpu)
{
    for (int d = 0; d < list->count; d++)
        if (list->ordinal[d] == gpu)
            return true;
    return false;
}

#ifdef LUGE_WITH_CUDA
static void add_gpu(struct node *node, struct device_list *list, int gpu, int ranks)
{
    node->arenas.ranks[list->count] = ranks;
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
        if (is_listed(&node->visited, seen[c].gpu) && !is_listed(&list, seen[c].gpu))
            add_gpu(node, &list, seen[c].gpu, assignment.ranks[c] + 1);
    return list;
}

static struct backend *open_gpus(struct node *node, const struct settings *settings)
{
    struct device_facts seen[MAX_DEVICES];
    node->gpus_seen = cuda_survey(&node->monitor, seen);
    if (node->gpus_seen == 0)
        return NULL;
    share_all_with(node, ranks_sharing_gpus(rank_of_process(), settings->ranks, node->gpus_seen));
    const struct device_list list =
        settings->devices.kind == DEVICES_AUTO ? choose_gpus(node, seen) : settings->devices;
    return cuda_backend_open(&node->monitor, &list);
}
#else
static struct backend *open_gpus(struct node *node, const struct settings *settings)
{
    (void)settings;
    monitor_fail(&node->monitor, STATUS_NO_DEVICE, "this luge was built without CUDA");
    return NULL;
}
#endif

void node_open_backend(struct node *node, const struct settings *settings)
{
    node->own = settings->devices.count;
    if (settings->devices.kind != DEVICES_HOST) {
        node->backend = open_gpus(node, settings);
        return;
    }
    const int locals = rank_of_process()->locals;
    share_all_with(node, settings->ranks > 0 ? (int)min64(settings->ranks, locals) : locals);
    node->backend = host_backend_open(&node->monitor, settings->devices.count);
}

bool node_note_visit(struct node *node, const struct settings *settings, int gpu)
{
    struct device_list *visited = &node->visited;
    if (gpu < 0 || settings->devices.kind != DEVICES_AUTO || is_listed(visited, gpu) ||
        visited->count == MAX_DEVICES)
        return false;
    visited->ordinal[visited->count++] = gpu;
    for (int d = 0; node->backend && d < node->backend->devices; d++)
        if (node->backend->facts[d].gpu == gpu)
            return false;
    return true;
}
