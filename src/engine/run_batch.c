#include "engine/run.h"

#include "backend/cuda/backend.h"
#include "config.h"
#include "device/batch.h"
#include "linalg/batch/batch_pipeline.h"
#include "matrix/workspace.h"
#include "plan/batch_plan.h"

#include <inttypes.h>
#include <string.h>

enum { QUEUES = 4 }; /* of a device, besides its lanes */

struct job {
    struct executor *executor;
    const struct call *batch;
    const struct settings *settings;
    struct outcome *outcome;
    int near; /* a device on the GPU that holds any of the arrays */
    struct batch_plan plan;
    struct batch_slot ring[MAX_DEVICES * SLOTS_PER_DEVICE];
};

static const char *batch_pipeline_method(const struct call *batch)
{
    return batch_fits_warps(batch) ? "warp" : "block";
}

#ifdef LUGE_WITH_CUDA
bool run_batch_directly(const struct call *batch, const struct settings *settings,
                        struct outcome *outcome)
{
    if (settings->devices.kind == DEVICES_HOST || batch->c.view.data || !call_is_resident(batch) ||
        !(call_is_empty(batch) || batch_suits_pipeline(batch, batch->count)))
        return false;
    struct monitor monitor = {0};
    const int gpu = call_gpu(batch);
    const char *tuning_path = NULL;
    if (settings->devices.kind == DEVICES_AUTO || device_list_has(&settings->devices, gpu)) {
        const struct resident_tuning tuning =
            resident_tuning_for(gpu, batch->type->precision, settings, resident_gpu_name);
        tuning_path = tuning.path;
        resident_batch_run(batch, &tuning.shapes, &monitor);
    } else {
        refuse_gpu(&monitor, gpu);
    }

    *outcome = (struct outcome){.finished = monitor.status == STATUS_OK ? batch->count : 0,
                                .devices = 1,
                                .gpus = 1,
                                .gpu = {gpu},
                                .slabs = 1,
                                .backend = "cuda",
                                .panel = "none",
                                .method = batch_pipeline_method(batch),
                                .tuning = tuning_path};
    outcome_take_verdict(outcome, &monitor);
    return true;
}
#else
bool run_batch_directly(const struct call *batch, const struct settings *settings,
                        struct outcome *outcome)
{
    (void)batch;
    (void)settings;
    (void)outcome;
    return false;
}
#endif

/* Neighbours in the ring are on different devices, and a device's slots on different queues. */
static bool take_memory(void *context)
{
    struct job *job = context;
    struct executor *executor = job->executor;
    const struct batch_plan *plan = &job->plan;
    const int slots = plan->devices * plan->slots;
    char *pinned = arenas_reserve(&executor->arenas, PINNED_MEMORY, slots * plan->slot_bytes);
    for (int s = 0; s < slots; s++) {
        const int d = plan->device[s % plan->devices], turn = s / plan->devices;
        const struct device *device = &executor->device[d];
        struct queue *const queue[QUEUES] = {device->compute, device->panel, device->transfer,
                                             device->copier};
        char *memory = pinned ? arenas_reserve(&executor->arenas, d, plan->bytes) : NULL;
        if (!memory)
            return false;
        job->ring[s] =
            (struct batch_slot){.queue = queue[turn % QUEUES],
                                .at = {PLACE_DEVICE, executor->node->backend->facts[d].gpu},
                                .memory = memory + turn * plan->slot_bytes,
                                .pinned = pinned + s * plan->slot_bytes};
    }
    return true;
}

static struct choice plan_batch(void *context, const int64_t *room)
{
    struct job *job = context;
    if (!batch_plan_make(&job->plan, job->batch, room, job->executor->node->backend->devices))
        return (struct choice){.is_cramped = true};
    return (struct choice){true, false, job->plan.devices, job->plan.device};
}

static bool run_getc2_large(struct job *job, const struct call *member)
{
    struct executor *executor = job->executor;
    const struct batch_plan *plan = &job->plan;
    const struct view room = view_of(member->type, job->ring[0].memory + plan->matrix_offset,
                                     member->m, member->n, plan->matrix_ld);
    struct call call = *member;
    if (member->a.at.place != PLACE_DEVICE)
        call.a.view = operand_member(&member->a, 0);
    if (!run_keep_input(executor, &call))
        return false;
    staging_use_memory(executor->staging, plan->device[0], NULL,
                       layout_chunk_bytes(&call, INT64_MAX));
    staging_use_call(executor->staging, &call);
    const bool is_finished = getc2_large(member, &executor->device[plan->device[0]], room,
                                         &job->ring[0], executor->pool);
    staging_use_call(executor->staging, &(struct call){0});
    return is_finished;
}

/* The log tells of the member that took most memory. */
static bool run_as_call(struct job *job, const struct call *member)
{
    struct outcome own = *job->outcome;
    own.device_bytes = 0;
    const bool is_finished =
        batch_looped_run(job->executor, job->near, member, job->settings, &own);
    own.info = 0;
    if (own.device_bytes >= job->outcome->device_bytes)
        *job->outcome = own;
    return is_finished;
}

static void run_one_at_a_time(struct job *job, bool (*run)(struct job *, const struct call *))
{
    struct monitor *monitor = &job->executor->monitor;
    for (int64_t k = 0; k < job->batch->count && monitor->status == STATUS_OK; k++) {
        const struct call member = batch_part(job->batch, k, k + 1);
        if (!run(job, &member))
            return;
        undo_end(&job->executor->undo, false);
        monitor->committed = false; /* it is about unfinished members */
        job->outcome->finished++;
    }
}

static void run_planned(struct job *job)
{
    const struct batch_plan *plan = &job->plan;
    struct outcome *outcome = job->outcome;
    outcome_take_devices(outcome, job->executor, plan->device, plan->devices);
    outcome->device_bytes = plan->bytes;
    outcome->slabs = plan->chunks;
    switch (plan->way) {
    case WAY_PIPELINE:
        outcome->method = batch_pipeline_method(job->batch);
        outcome->finished = batch_pipeline_run(job->batch, plan->members, job->ring,
                                               plan->devices * plan->slots, job->executor->pool);
        break;
    case WAY_WHOLE_GPU:
        outcome->method = "whole-card";
        run_one_at_a_time(job, run_getc2_large);
        break;
    default:
        run_one_at_a_time(job, run_as_call);
    }
}

static void clear_info(const struct job *job)
{
    const struct call *batch = job->batch;
    if (batch->info.at.place == PLACE_DEVICE) {
        struct queue *queue = job->executor->device[job->near].compute;
        job->executor->monitor.committed = true;
        queue_laset(
            queue, UPLO_GENERAL, 0, 0,
            indices_as_view((int32_t *)batch->info.view.data, (struct range){0, batch->count}));
        if (queue_finish(queue) != STATUS_OK)
            return;
    } else {
        batch_set_info(batch, 0);
    }
    job->outcome->finished = batch->count;
}

static bool has_inverse_apart_on_gpu(const struct call *batch)
{
    return batch->c.view.data &&
           (batch->a.at.place == PLACE_DEVICE || batch->c.at.place == PLACE_DEVICE);
}

static void run_job(struct job *job)
{
    struct executor *executor = job->executor;
    const struct node *node = executor->node;
    const int gpu = call_gpu(job->batch);
    while (job->near < node->backend->devices && !node_may_use(node, job->near, gpu))
        job->near++;
    if (job->near == node->backend->devices)
        refuse_gpu(&executor->monitor, gpu);
    else if (has_inverse_apart_on_gpu(job->batch))
        monitor_fail(&executor->monitor, STATUS_NO_MEMORY,
                     "on a GPU, matrices are only inverted in place");
    else if (gpu >= 0 && executor->handle->ops->await_program)
        executor->handle->ops->await_program(executor->handle, job->near, job->batch->stream);
    if (executor->monitor.status != STATUS_OK)
        return;
    if (call_is_empty(job->batch))
        clear_info(job);
    else if (executor_reserve(executor, gpu, job->settings->memory, plan_batch, take_memory, job))
        run_planned(job);
    else
        monitor_fail(&executor->monitor, STATUS_NO_MEMORY,
                     "full pivoting needs %" PRId64 " bytes on one device", job->plan.bytes);
}

void run_batch(struct executor *executor, const struct call *batch, const struct settings *settings,
               struct outcome *outcome)
{
    if (run_begin(executor, batch, settings, outcome)) {
        struct job job = {executor, batch, settings, .outcome = outcome};
        run_job(&job);
        run_end(executor, outcome);
    }
}
