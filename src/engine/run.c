#include "engine/run.h"

#include "backend/host/backend.h"
#include "cpu/blas/dense.h"
#include "cpu/blas/threaded.h"
#include "linalg/algorithms.h"
#include "routine/arguments.h"

#include <inttypes.h>
#include <string.h>

struct reservation {
    struct executor *executor;
    const struct call *call;
    struct settings settings;
    int64_t most; /* room on any device; -1 if none may be used */
    struct plan plan;
    struct machine machine;
    char *memory[MAX_DEVICES], *pinned;
};

void refuse_gpu(struct monitor *monitor, int gpu)
{
    monitor_fail(monitor, STATUS_OTHER_GPU,
                 "the arrays are on GPU %d, which is not in LUGE_DEVICES", gpu);
}

/* Calls side by side that need one device each take different ones, of the planned one's kind. */
static void prefer_own_device(const struct executor *executor, struct plan *plan,
                              const int64_t *room)
{
    const struct node *node = executor->node;
    const int own = (executor->side - 1) % node->own;
    if (plan->devices == 1 && room[own] >= plan->layout.bytes &&
        strcmp(node->backend->facts[own].name, node->backend->facts[plan->device[0]].name) == 0 &&
        node->backend->facts[own].leaf_rows >= plan->leaf_rows)
        plan->device[0] = own;
}

static struct choice plan_call(void *context, const int64_t *room)
{
    struct reservation *held = context;
    const struct node *node = held->executor->node;
    struct candidate candidate[MAX_DEVICES];
    held->most = -1;
    for (int d = 0; d < node->backend->devices; d++) {
        candidate[d] =
            (struct candidate){room[d], node_gemm_flops(node, d, held->call->type->precision),
                               node->backend->facts[d].leaf_rows, &node->tuning[d]};
        if (node_may_use(node, d, call_gpu(held->call)))
            held->most = max64(held->most, room[d]);
    }
    struct plan *plan = &held->plan;
    if (!plan_make(plan, held->call, &held->settings, candidate, node->backend->devices) ||
        (held->executor->side && layout_slabs(&plan->layout) > 1))
        return (struct choice){.is_cramped = true};
    if (held->executor->side) {
        int64_t least = INT64_MAX;
        prefer_own_device(held->executor, plan, room);
        for (int d = 0; d < plan->devices; d++)
            least = min64(least, room[plan->device[d]]);
        layout_widen_chunks(&plan->layout, least); /* such calls wait in line for CUDA's lock */
    }
    return (struct choice){true, layout_slabs(&plan->layout) > 1, plan->devices, plan->device};
}

static bool take_memory(void *context)
{
    struct reservation *held = context;
    struct executor *executor = held->executor;
    const struct plan *plan = &held->plan;
    held->machine = executor_machine(executor, plan, &held->settings);
    for (int d = 0; d < plan->devices; d++) {
        held->memory[d] = arenas_reserve(&executor->arenas, plan->device[d], plan->layout.bytes);
        if (!held->memory[d])
            return false;
        staging_use_memory(executor->staging, plan->device[d],
                           held->memory[d] + plan->layout.chunks, plan->layout.chunk_bytes);
    }
    held->pinned = arenas_reserve(&executor->arenas, PINNED_MEMORY,
                                  workspace_pinned_bytes(&held->machine, plan, held->call));
    return held->pinned != NULL;
}

static const char *panels_used(const struct workspace *work)
{
    static const char *const names[2][2] = {{"none", "gpu"}, {"cpu", "both"}};
    return names[work->cpu_panels > 0][work->gpu_panels > 0];
}

static struct method run_at_pace(struct executor *executor, const struct call *call,
                                 enum green green, struct workspace *work, struct outcome *outcome)
{
    if (green == GREEN_OFF)
        return algorithm_run(work, call);
    struct pacer pacer;
    /* A CPU that steals has been given as much work as it has time for. */
    pacer_open(&pacer, green, work->plan->steal == 0, work->machine, executor->pool,
               executor->node->topology);
    work->pacer = &pacer;
    const struct method method = algorithm_run(work, call);
    work->pacer = NULL;
    outcome->green = pacer.throttle.cpufreq ? "frequency" : "threads";
    outcome->cpu_speed = pacer_mean_speed(&pacer);
    pacer_close(&pacer);
    return method;
}

static struct view pivots_in(const struct workspace *work)
{
    return indices_as_view(work->pivots, (struct range){0, work->order});
}

/* Returns the INFO that refuses pivots on a GPU which no factorisation can have made, or 0. */
static int64_t take_pivots(struct workspace *work, const struct call *call)
{
    struct queue *queue = work->machine->device[0].transfer;
    if (!(call->ipiv.access & ACCESS_READ))
        return 0;
    if (call->ipiv.at.place != PLACE_DEVICE) {
        dense_copy(pivots_in(work), call->ipiv.view);
        return 0;
    }
    queue_download(queue, pivots_in(work), call->ipiv.view);
    const bool is_refused =
        queue_finish(queue) == STATUS_OK && !pivots_are_regular(pivots_in(work), call->uplo);
    return is_refused ? -call_pivots_position(call) : 0;
}

static void give_pivots(const struct workspace *work, const struct call *call)
{
    struct queue *queue = work->machine->device[0].transfer;
    if (!(call->ipiv.access & ACCESS_WRITE) || work->machine->monitor->status != STATUS_OK)
        return;
    if (call->ipiv.at.place != PLACE_DEVICE) {
        dense_copy(call->ipiv.view, pivots_in(work));
        return;
    }
    queue_upload(queue, call->ipiv.view, pivots_in(work));
    queue_finish(queue);
}

static void run_reserved(struct executor *executor, const struct call *call,
                         const struct settings *settings, struct workspace *work,
                         struct outcome *outcome)
{
    const struct plan *plan = work->plan;
    outcome_take_devices(outcome, executor, plan->device, plan->devices);
    outcome->block = plan->block;
    outcome->slabs = layout_slabs(&plan->layout);
    outcome->device_bytes = plan->layout.bytes;
    outcome->steal = plan->steal;

    if (call_gpu(call) >= 0 && executor->handle->ops->await_program)
        executor->handle->ops->await_program(executor->handle, plan->device[0], call->stream);
    outcome->info = take_pivots(work, call);
    if (outcome->info != 0 || executor->monitor.status != STATUS_OK)
        return;
    staging_use_call(executor->staging, call);
    work->undo = &executor->undo;
    work->b_is_identity = call_row(call)->looks_for_identity && !work->b.is_resident &&
                          !call->b.fill && scan_is_identity(executor->pool, call->b.view);

    const struct method method = run_at_pace(executor, call, settings->green, work, outcome);

    staging_use_call(executor->staging, &(struct call){0});
    give_pivots(work, call);
    if (call_row(call)->is_all_or_nothing && work->info != 0)
        undo_end(&executor->undo, true);
    outcome->info = work->info;
    outcome->declines = work->declines;
    outcome->panel = panels_used(work);
    outcome->method = method.name;
    outcome->guard = method.guard;
}

void run_prepared(struct executor *executor, const struct call *call,
                  const struct settings *settings, struct outcome *outcome)
{
    const struct call form = algorithm_form(call);
    struct reservation held = {executor, &form, *settings, .most = -1};
    held.settings.threads = executor->team;
    if (!executor_reserve(executor, call_gpu(call), settings->memory, plan_call, take_memory,
                          &held)) {
        if (held.most < 0)
            refuse_gpu(&executor->monitor, call_gpu(call));
        else
            monitor_fail(&executor->monitor, STATUS_NO_MEMORY,
                         "%" PRId64 " bytes on a device cannot hold %s", held.most,
                         call_row(call)->product    ? "a tile"
                         : call_is_indefinite(call) ? "the whole matrix"
                                                    : "three block columns");
        return;
    }
    struct workspace work;
    if (workspace_open(&work, &held.machine, &held.plan, &form, held.memory, held.pinned))
        run_reserved(executor, call, settings, &work, outcome);
    else
        monitor_lacks_memory(&executor->monitor);
    workspace_close(&work);
}

void outcome_take_devices(struct outcome *outcome, const struct executor *executor,
                          const int *device, int devices)
{
    outcome->devices = devices;
    outcome->gpus = executor->node->list.kind == DEVICES_HOST ? 0 : devices;
    for (int g = 0; g < outcome->gpus; g++)
        outcome->gpu[g] = executor->node->backend->facts[device[g]].gpu;
}

void outcome_take_verdict(struct outcome *outcome, const struct monitor *monitor)
{
    outcome->status = monitor->status;
    outcome->committed = monitor->committed;
    memcpy(outcome->detail, monitor->detail, sizeof outcome->detail);
}

bool run_begin(struct executor *executor, const struct call *call, const struct settings *settings,
               struct outcome *outcome)
{
    const int gpu = call_gpu(call);
    *outcome = (struct outcome){.backend = "none", .panel = "none", .method = "none"};
    if (!executor_prepare(executor, settings, gpu) || !executor_start_one(executor, gpu)) {
        outcome_take_verdict(outcome, &executor->monitor);
        return false;
    }
    outcome->backend = executor->node->backend->name;
    outcome->tuning = executor->node->tuning_source.path;
    if (settings->devices.kind == DEVICES_HOST)
        host_backend_seed(executor->handle, (uint64_t)settings->schedule);
    monitor_begin_range(&executor->monitor, call_row(call)->name);
    return true;
}

/* cuBLAS loads kernels in mid-call, and reports a lack of room for them as a failure. A device that
 * is really lost cannot say how much memory is free. This takes the monitor over. */
static bool has_full_gpu(struct executor *executor)
{
    executor->monitor.status = STATUS_OK;
    bool is_full = false;
    for (int d = 0; d < executor->node->backend->devices; d++)
        is_full |= executor->node->state[d] == DEVICE_STARTED &&
                   executor->handle->ops->available_bytes(executor->handle, d) == 0;
    return is_full && executor->monitor.status == STATUS_OK;
}

void run_list_overwritten(const struct call *call, struct region arrays[UNDO_ARRAYS])
{
    memset(arrays, 0, UNDO_ARRAYS * sizeof *arrays);
    for (int name = 0, kept = 0; name < MATRIX_OPERANDS; name++) {
        const struct operand *x = &call->operand[name];
        /* If beta is 0, whoever finishes the product overwrites all of C. */
        const bool is_wanted =
            call_row(call)->product ? x->access == ACCESS_UPDATE : x->access & ACCESS_WRITE;
        if (is_wanted && x->at.place != PLACE_DEVICE && !x->is_scratch)
            arrays[kept++] = region_as_stored(operand_region(x));
    }
}

bool run_keep_input(struct executor *executor, const struct call *call)
{
    struct region arrays[UNDO_ARRAYS];
    run_list_overwritten(call, arrays);
    if (undo_begin(&executor->undo, arrays))
        return true;
    monitor_lacks_undo(&executor->monitor);
    return false;
}

void run_end(struct executor *executor, struct outcome *outcome)
{
    monitor_end_range(&executor->monitor);
    pool_rest(executor->pool);
    if (executor->handle->ops->settle_stamps)
        executor->handle->ops->settle_stamps(executor->handle);
    outcome_take_verdict(outcome, &executor->monitor); /* once: an exit can fail it at any time */
    undo_end(&executor->undo, outcome->status != STATUS_OK);
    if (outcome->status != STATUS_DEVICE_FAILED)
        return;
    if (has_full_gpu(executor))
        outcome->status = STATUS_NO_MEMORY;
    executor->monitor.status = STATUS_DEVICE_FAILED;
    executor_close(executor);
}

void run_call(struct executor *executor, const struct call *call, const struct settings *settings,
              struct outcome *outcome)
{
    if (!run_begin(executor, call, settings, outcome))
        return;
    if (run_keep_input(executor, call))
        run_prepared(executor, call, settings, outcome);
    run_end(executor, outcome);
}
