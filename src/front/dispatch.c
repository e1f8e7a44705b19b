#include "front/dispatch.h"

#include "cpu/batch/batch_pool.h"
#include "cpu/lapack/algorithms.h"
#include "front/decision.h"
#include "front/device_cache.h"
#include "front/engine_loader.h"
#include "front/queued_work.h"
#include "front/report/stats.h"
#include "front/startup.h"
#include "luge.h"
#include "os/exit_watch.h"
#include "os/loader.h"
#include "os/loading.h"
#include "os/quota.h"
#include "os/thread.h"
#include "routine/arguments.h"

#include <math.h>
#include <string.h>

static int gpu_of(const struct call_record *record)
{
    return call_gpu(record->call);
}

static bool is_resident(const struct call_record *record)
{
    return record->call->is_batch && call_is_resident(record->call);
}

bool dispatch_decide(struct call_record *record)
{
    const struct device_list *devices = &record->settings->devices;
    const int gpu = gpu_of(record);
    record->is_for_devices = gpu >= 0;
    if (call_is_empty(record->call) && gpu < 0) { /* empty members' INFO may be on a GPU */
        record->reason = REASON_EMPTY;
    } else if (devices->kind == DEVICES_NONE) {
        record->reason = REASON_DISABLED;
        if (gpu >= 0)
            record_failure(record, LUGE_ERROR_NOT_OFFLOADED);
        else if (stats_is_kept())
            decision_weigh_for_summary(record);
    } else if (gpu < 0) {
        decision_weigh(record);
    } else if (devices->kind == DEVICES_HOST) {
        dispatch_give_up(record, REASON_NO_DEVICE, "host devices cannot reach arrays on a GPU");
    }
    return record->reason == REASON_NONE;
}

void dispatch_fail(struct call_record *record, int error)
{
    /* Every other error promises that nothing has changed. */
    if (record->outcome.finished > 0)
        error = LUGE_ERROR_DEVICE_LOST;
    const struct call *call = record->call;
    if (error == LUGE_ERROR_DEVICE_LOST && call->is_batch && call->info.at.place != PLACE_DEVICE) {
        const struct call rest = batch_part(call, record->outcome.finished, call->count);
        batch_set_info(&rest, error);
    }
    record_failure(record, error);
}

void dispatch_give_up(struct call_record *record, enum reason reason, const char *detail)
{
    record->reason = reason;
    record->detail = detail;
    if (record->settings->strict || gpu_of(record) >= 0) /* the CPU cannot reach those */
        dispatch_fail(record, LUGE_ERROR_NOT_OFFLOADED);
}

static enum reason reason_for(enum status status)
{
    switch (status) {
    case STATUS_NO_DEVICE:
        return REASON_NO_DEVICE;
    case STATUS_NO_MEMORY:
        return REASON_NO_MEMORY;
    case STATUS_NO_THREADS:
        return REASON_NO_THREADS;
    case STATUS_OTHER_GPU:
        return REASON_OTHER_GPU;
    case STATUS_LOADER_BUSY:
        return REASON_LOADER_BUSY;
    default:
        return REASON_DEVICE_FAILED;
    }
}

/* A CUDA error sticks to the process. Shortages pass, and host devices start afresh. With arrays on
 * a GPU the fault may be the program's stream; if it is not, the next call meets it again. */
static void remember_if_lasting(const struct call_record *record)
{
    const struct settings *settings = record->settings;
    const struct outcome *failure = &record->outcome;
    const struct device_list *devices = &settings->devices;
    const bool sticks = failure->status == STATUS_DEVICE_FAILED && devices->kind != DEVICES_HOST &&
                        gpu_of(record) < 0;
    if (failure->status != STATUS_NO_DEVICE && !sticks)
        return;
    struct device_cache_entry entry = {*devices, failure->status, "", *device_cache_rates(devices)};
    memcpy(entry.detail, failure->detail, sizeof entry.detail);
    device_cache_keep(&entry);
}

static void handle_failure(struct call_record *record)
{
    const struct outcome *outcome = &record->outcome;
    if (!is_resident(record))
        remember_if_lasting(record);
    if (!outcome->committed) {
        dispatch_give_up(record, reason_for(outcome->status), outcome->detail);
        return;
    }
    record->reason = reason_for(outcome->status);
    record->detail = outcome->detail;
    dispatch_fail(record, LUGE_ERROR_DEVICE_LOST);
}

static enum urgency urgency_of(const struct call_record *record)
{
    return record->settings->strict || gpu_of(record) >= 0 ? URGENCY_HIGH : URGENCY_LOW;
}

/* Opens devices not tried before, and decides again now that their speed is known. */
static bool open_devices(const struct engine *engine, struct call_record *record)
{
    const struct settings *settings = record->settings;
    struct node_report node = {0};
    const bool has_next = !record->only_starts && !call_runs_as_batch(record->call);
    startup_open_devices(engine, settings, gpu_of(record), has_next ? record->call : NULL,
                         urgency_of(record), &node);
    if (node.status != STATUS_OK) {
        record->outcome.status = node.status;
        memcpy(record->outcome.detail, node.detail, sizeof node.detail);
        handle_failure(record);
        return false;
    }
    device_cache_learn(&settings->devices, &node);
    return record->insists || (dispatch_decide(record) && record->is_for_devices);
}

static void run_on_engine(const struct engine *engine, struct call_record *record,
                          bool knows_devices)
{
    if ((!knows_devices && !open_devices(engine, record)) || record->only_starts)
        return;
    engine->run(record->call, record->settings, &record->outcome);
    if (record->outcome.status != STATUS_OK) {
        handle_failure(record);
        return;
    }
    if (record->outcome.declines) {
        record->reason = REASON_NOT_FINITE;
        return;
    }
    const int64_t info =
        call_runs_as_batch(record->call) ? record->single_info : record->outcome.info;
    const bool was_refused = info < 0; /* only the engine sees pivots on a GPU */
    record->route = was_refused ? ROUTE_FAILED : ROUTE_DEVICE;
    record->reason = was_refused ? REASON_BAD_PIVOTS : REASON_NONE;
    record_result(record, info);
}

/* How long the call can wait for the engine and still gain. */
static double patience(const struct call_record *record, const struct offload_rates *rates)
{
    const struct settings *settings = record->settings;
    const bool is_forced = offload_is_preset(settings) || settings->strict || gpu_of(record) >= 0;
    return is_forced ? INFINITY : offload_saving(record->call, record->baseline, settings, rates);
}

static void run_unless_busy(const struct engine *engine, struct call_record *record,
                            bool knows_devices)
{
    const struct offload_rates rates = decision_rates(record);
    const double seconds = (knows_devices ? 0 : offload_startup_seconds) +
                           offload_device_seconds(record->call, record->settings, &rates) /
                               engine->calls_at_once(record->call, record->settings);
    if (!queued_work_add(seconds, patience(record, &rates))) {
        record->reason = REASON_BUSY;
        return;
    }
    run_on_engine(engine, record, knows_devices);
    queued_work_remove(seconds);
}

/* hwloc and CUDA may use the loader at any time, on threads that the caller waits for. */
static const char *loader_obstacle(const struct call_record *record)
{
    const bool runs_on_this_thread = is_resident(record);
    if (!runs_on_this_thread && loader_is_held_by_caller())
        return "luge's threads cannot work inside dlopen or dlclose";
    if (!runs_on_this_thread && !loading_await(urgency_of(record)))
        return LOADING_IS_BLOCKED;
    return startup_load_engine(urgency_of(record)) ? NULL : LOADING_IS_BLOCKED;
}

static void load_and_run(struct call_record *record, bool knows_devices)
{
    const char *obstacle = loader_obstacle(record);
    if (obstacle) {
        dispatch_give_up(record, REASON_LOADER_BUSY, obstacle);
        return;
    }
    const char *problem = NULL;
    const struct engine *engine = engine_load(&problem);
    startup_note_over();
    if (!engine)
        dispatch_give_up(record, REASON_NO_ENGINE, problem);
    else if (is_resident(record)) /* it runs beside other calls */
        run_on_engine(engine, record, true);
    else
        run_unless_busy(engine, record, knows_devices);
}

/* A resident batch allocates nothing on the host, and is too quick for a look at the limits. */
static void run_within_limits(struct call_record *record, bool knows_devices)
{
    struct headroom headroom = {0};
    if (is_resident(record) ||
        headroom_hold(&headroom, !knows_devices, decision_rates(record).cores))
        load_and_run(record, knows_devices);
    else
        dispatch_give_up(record, REASON_NO_MEMORY,
                         "too close to a ulimit or to the job's memory limit");
    headroom_give_back(&headroom);
}

static void note_if_missed(struct call_record *record)
{
    const bool lacks_gpu = record->reason == REASON_NO_DEVICE || record->reason == REASON_NO_ENGINE;
    if (stats_is_kept() && lacks_gpu && record->route == ROUTE_FORWARDED)
        stats_miss(record);
}

static void run_on_threads(struct call_record *record)
{
#define ENTRY(routine, function) [routine] = (function),
    static cpu_algorithm *const algorithms[ROUTINE_COUNT] = {EACH_CPU_ALGORITHM(ENTRY)};
    const struct offload_rates rates = decision_rates(record);
    if (call_row(record->call)->solves && batch_pool_is_reserved()) { /* alone it gains nothing */
        record->reason = REASON_BUSY;
        return;
    }
    /* A handler that jumped out would leave the other threads working in a dead frame. */
    const sigset_t signals = signals_block_asynchronous();
    const struct cpu_result result = algorithms[record->call->routine](
        record->call, offload_cpu_threads(record->settings, &rates));
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    if (result.threads == 0) {
        record->reason =
            call_row(record->call)->estimates_condition ? REASON_NOT_FINITE : REASON_NO_MEMORY;
        return;
    }
    record->route = ROUTE_CPU;
    record->threads = result.threads;
    record_result(record, result.info);
}

static void run_on_devices(struct call_record *record)
{
    const struct device_cache_entry *entry = device_cache_find(&record->settings->devices);
    if (entry && entry->status != STATUS_OK) {
        dispatch_give_up(record, reason_for(entry->status), entry->detail);
        note_if_missed(record);
    } else if (engine_is_inherited()) {
        dispatch_give_up(record, REASON_FORKED, NULL);
    } else if (is_before_main()) {
        dispatch_give_up(record, REASON_BEFORE_MAIN, "main has not begun");
    } else if (!exit_watch_enter()) {
        dispatch_give_up(record, REASON_NO_DEVICE, EXIT_WATCH_IS_EXITING);
    } else {
        run_within_limits(record, entry != NULL);
        exit_watch_leave();
        note_if_missed(record);
    }
}

void dispatch_run(struct call_record *record)
{
    if (record->is_for_devices)
        run_on_devices(record);
    if (record->route == ROUTE_FORWARDED && record->gains_on_threads &&
        record->reason != REASON_NOT_FINITE)
        run_on_threads(record);
}
