#include "engine/run.h"

#include "cpu/scan.h"
#include "host/backend.h"
#include "linalg/routines.h"

#include <inttypes.h>
#include <string.h>

/* Free memory is a racy figure: another process may take some between the plan and its use. */
enum { RESERVATION_ATTEMPTS = 2 };

struct reservation {
    struct plan plan;
    struct machine machine;
    char *memory[MAX_DEVICES], *pinned;
};

static bool make_plan(struct node *node, const struct call *call, const struct settings *settings,
                      struct plan *plan)
{
    struct candidate candidate[MAX_DEVICES];
    int64_t most = 0;
    for (int d = 0; d < node->backend->devices; d++) {
        candidate[d] = (struct candidate){arenas_allowance(&node->arenas, d, settings->memory),
                                          node->backend->facts[d].flops[call->a.type->precision]};
        most = max64(most, candidate[d].bytes);
    }
    if (plan_make(plan, call, settings, candidate, node->backend->devices))
        return true;
    monitor_fail(&node->monitor, STATUS_NO_MEMORY,
                 "%" PRId64 " bytes on a device cannot hold three block columns", most);
    return false;
}

static bool take_memory(struct node *node, const struct call *call, struct reservation *held)
{
    const struct plan *plan = &held->plan;
    for (int d = 0; d < plan->devices; d++) {
        held->memory[d] = arenas_reserve(&node->arenas, plan->device[d], plan->layout.bytes);
        if (!held->memory[d])
            return false;
        staging_use_memory(node->staging, plan->device[d], held->memory[d] + plan->layout.chunks,
                           plan->layout.chunk_bytes);
    }
    held->pinned =
        arenas_reserve_pinned(&node->arenas, workspace_pinned_bytes(&held->machine, plan, call));
    return held->pinned != NULL;
}

static bool reserve(struct node *node, const struct call *call, const struct settings *settings,
                    struct reservation *held)
{
    for (int attempt = 0; attempt < RESERVATION_ATTEMPTS; attempt++) {
        if (!make_plan(node, call, settings, &held->plan))
            return false;
        held->machine = node_machine(node, &held->plan, settings);
        if (take_memory(node, call, held))
            return true;
        arenas_release(&node->arenas);
    }
    monitor_fail(&node->monitor, STATUS_NO_MEMORY, "cannot allocate device or pinned memory");
    return false;
}

static int64_t first_zero_on_diagonal(struct view a)
{
    for (int64_t j = 0; j < a.cols; j++)
        if (scalar_load(a.type, view_at(a, j, j)) == 0)
            return j + 1;
    return 0;
}

static void run_reserved(struct node *node, const struct call *call, struct workspace *work,
                         struct outcome *outcome)
{
    const bool reads_pivots = call->routine == ROUTINE_GETRI || call->routine == ROUTINE_GETRS;
    const size_t pivot_bytes = (size_t)work->order * sizeof(int32_t);
    if (reads_pivots)
        memcpy(work->pivots, call->pivots, pivot_bytes);
    const bool b_is_identity =
        call->routine == ROUTINE_GESV && scan_is_identity(node->pool, call->b);

    const struct method method = routine_run(work, call, b_is_identity);

    if (!reads_pivots && call->pivots && node->monitor.status == STATUS_OK)
        memcpy(call->pivots, work->pivots, pivot_bytes);
    const struct plan *plan = work->plan;
    outcome->info = work->first_zero;
    outcome->devices = plan->devices;
    outcome->block = plan->block;
    outcome->slabs = max64(plan->layout.a.slabs, plan->layout.b.slabs);
    outcome->device_bytes = plan->layout.bytes;
    outcome->panel = reads_pivots ? "none" : "cpu";
    outcome->method = method.name;
    outcome->guard = method.guard;
}

static void run_on_open_node(struct node *node, const struct call *call,
                             const struct settings *settings, struct outcome *outcome)
{
    outcome->backend = node->backend->name;
    if (call->routine == ROUTINE_GETRI)
        outcome->info = first_zero_on_diagonal(call->a);
    if (outcome->info != 0)
        return;
    if (settings->devices.kind == DEVICES_HOST)
        host_backend_seed(node->backend, (uint64_t)settings->schedule);

    struct reservation held;
    if (!reserve(node, call, settings, &held))
        return;
    struct workspace work;
    if (workspace_open(&work, &held.machine, &held.plan, call, held.memory, held.pinned))
        run_reserved(node, call, &work, outcome);
    else
        monitor_fail(&node->monitor, STATUS_NO_MEMORY, "out of host memory");
    workspace_close(&work);
}

void run_call(struct node *node, const struct call *call, const struct settings *settings,
              struct outcome *outcome)
{
    *outcome = (struct outcome){.backend = "none", .panel = "none", .method = "none"};
    if (node_open(node, settings)) {
        monitor_begin_range(&node->monitor, routine_name(call->routine));
        run_on_open_node(node, call, settings, outcome);
        monitor_end_range(&node->monitor);
        pool_rest(node->pool);
        node->backend->ops->settle_stamps(node->backend);
    }
    outcome->status = node->monitor.status;
    outcome->committed = node->monitor.committed;
    memcpy(outcome->detail, node->monitor.detail, sizeof outcome->detail);
    if (outcome->status == STATUS_DEVICE_FAILED)
        node_close(node);
}
