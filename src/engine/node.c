#include "engine/node.h"

#include "device/machine.h"
#include "engine/node_gpus.h"
#include "engine/node_start.h"
#include "engine/node_tuning.h"
#include "engine/peer_links.h"
#include "os/loader.h"
#include "os/thread_budget.h"
#include "os/thread_limit.h"

/* More threads than this only make a panel's meetings longer; more devices need more to stage. */
enum { USEFUL_THREADS = 32, THREADS_PER_DEVICE = 8 };

static bool is_open_for(const struct node *node, const struct settings *settings)
{
    return !node->is_half_started && node->threads_asked == settings->threads &&
           node->ranks_asked == settings->ranks &&
           device_lists_match(&node->list, &settings->devices);
}

int node_useful_threads(int cores, int devices)
{
    return (int)min64(cores, max64(USEFUL_THREADS, (int64_t)THREADS_PER_DEVICE * devices));
}

int node_threads(const struct node *node, const struct settings *settings)
{
    if (settings->threads > 0 || !node->topology)
        return (int)settings->threads;
    const int cores = threads_within_quota(topology_cores(node->topology));
    return node_useful_threads(threads_within(cores, node->thread_limit),
                               node->backend ? node->own : 0);
}

/* False if the pool is too small for it. */
static bool follow_thread_limit(struct node *node, const struct settings *settings)
{
    if (node->pool_limit == node->thread_limit)
        return true;
    node->pool_limit = node->thread_limit;
    const int team = node_threads(node, settings);
    if (team == pool_team_limit(node->pool))
        return true;
    if (!pool_resize(node->pool, (int)max64(2, team), team))
        return false;
    node_load_tuning(node, settings); /* which is for a number of threads */
    return true;
}

static void open_threads(struct node *node, const struct settings *settings)
{
    /* The driver does no staging, so even a team of one needs a worker. */
    const int team = node_threads(node, settings);
    node->pool_limit = node->thread_limit;
    node->pool = pool_open(node->topology, (int)max64(2, team), team);
    if (!node->pool) {
        monitor_fail(&node->monitor, STATUS_NO_THREADS, "cannot start %d threads", team);
        return;
    }
    node->cpu = cpu_queue_open(node->pool, &node->monitor);
    if (!node->cpu)
        monitor_lacks_memory(&node->monitor);
    node->staging = staging_open(node->backend, node->pool, node->topology, &node->undo);
}

bool node_prepare(struct node *node, const struct settings *settings, int gpu)
{
    struct monitor *monitor = &node->monitor;
    const bool lacks_gpu = node_note_visit(node, settings, gpu);
    const bool reusable = node->backend && node->backend->ops->is_intact(node->backend) &&
                          is_open_for(node, settings) && !lacks_gpu &&
                          follow_thread_limit(node, settings);
    if (!reusable)
        node_close(node);
    monitor->status = STATUS_OK;
    monitor->committed = false;
    monitor->detail[0] = '\0';
    if (reusable) {
        node_follow_tuning(node, settings);
        return true;
    }

    node->list = settings->devices;
    node->threads_asked = settings->threads;
    node->ranks_asked = settings->ranks;
    if (!node->topology) {
        loader_enter(); /* hwloc loads libraries */
        node->topology = topology_open();
        loader_leave();
    }
    if (node->topology)
        node_open_backend(node, settings);
    else
        monitor_fail(monitor, STATUS_NO_THREADS, "hwloc cannot describe this machine");
    if (node->backend) {
        node->arenas.backend = node->backend;
        open_threads(node, settings);
        if (settings->devices.kind != DEVICES_AUTO)
            node_start_own(node);
    }
    if (!node->backend || monitor->status != STATUS_OK) {
        node_close(node);
        return false;
    }
    memcpy(node->built_in_shapes, node->backend->shapes, sizeof node->built_in_shapes);
    node_load_tuning(node, settings);
    return true;
}

bool node_open(struct node *node, const struct settings *settings)
{
    if (node_prepare(node, settings, -1) && node_start_own(node))
        return true;
    node_close(node);
    return false;
}

void node_release_memory(struct node *node)
{
    undo_release(&node->undo);
    if (node->backend && node->backend->ops->is_intact(node->backend))
        arenas_release(&node->arenas);
    else
        node_close(node);
}

void node_lacks_memory(struct node *node)
{
    monitor_fail(&node->monitor, STATUS_NO_MEMORY, "cannot allocate device or pinned memory");
}

void node_close(struct node *node)
{
    if (!node->backend)
        return;
    pool_close(node->pool);
    cpu_queue_close(node->cpu);
    staging_close(node->staging);
    undo_release(&node->undo);
    arenas_release(&node->arenas);
    node->backend->ops->close(node->backend);
    node->backend = NULL;
    node->pool = NULL;
    node->cpu = NULL;
    node->staging = NULL;
    node->is_half_started = false;
    memset(node->state, 0, sizeof node->state);
    memset(node->link, 0, sizeof node->link);
}

struct machine node_machine(struct node *node, const struct plan *plan,
                            const struct settings *settings)
{
    struct machine machine = {&node->monitor, plan->devices,
                              .peers = plan->devices == 1 ||
                                       (!settings->avoids_peers && peer_links_work(node, plan)),
                              .cpu = node->cpu, .for_each_device = cpu_queue_for_each_device};
    for (int d = 0; d < plan->devices; d++)
        machine.device[d] = node->device[plan->device[d]];
    return machine;
}
