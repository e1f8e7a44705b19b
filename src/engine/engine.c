/* What libluge-engine.so exports. */
#include "config.h"
#include "engine/probe/simulation.h"
#include "engine/probe/tuning_entries.h"
#include "engine/run.h"
#include "os/descriptors.h"
#include "os/thread.h"

struct request {
    const struct call *call;
    const struct settings *settings;
    struct outcome *outcome;
    struct node_report *report;
    bool starts; /* a device, for the report */
    int gpu;
    bool was_beside; /* it ran on a side executor */
};

__attribute__((constructor)) static void prepare_for_cuda(void)
{
    thread_widen_default_stack();
}

static void describe_device(const struct executor *executor, int d, struct device_report *device)
{
    const struct node *node = executor->node;
    const struct device_facts *facts = &node->backend->facts[d];
    struct backend_handle *handle = executor->handle;
    const bool runs = node->state[d] == DEVICE_STARTED;
    *device =
        (struct device_report){.ordinal = facts->gpu,
                               .total_bytes = facts->total_bytes,
                               .free_bytes = runs ? handle->ops->available_bytes(handle, d) : -1,
                               .ranks = node->ranks[d],
                               .is_near = topology_is_near(node->topology, 0, 1, facts->address)};
    memcpy(device->name, facts->name, sizeof device->name);
}

static void serve_describe(struct executor *executor, void *context)
{
    const struct request *request = context;
    struct node *node = executor->node;
    struct node_report *report = request->report;
    struct region overwritten[UNDO_ARRAYS];
    if (request->call) {
        run_list_overwritten(request->call, overwritten);
        executor->expected = overwritten;
    }
    const bool is_open =
        executor_prepare(executor, request->settings, request->gpu) &&
        (request->starts
             ? request->gpu == START_NO_DEVICE || executor_start_one(executor, request->gpu)
             : !node->backend->load_libraries || node->backend->load_libraries(&executor->monitor));
    executor->expected = NULL;
    pthread_mutex_lock(&node->lock);
    if (is_open) {
        report->backend = node->backend->name;
        report->devices = node->own;
        report->gpus_seen = node->gpus_seen;
        report->ranks_sharing = node->ranks_sharing;
        for (int d = 0; d < report->devices; d++)
            describe_device(executor, d, &report->device[d]);
        node_report_tuning(node, report);
    }
    report->threads = node_threads(node, request->settings, executor->thread_limit);
    pthread_mutex_unlock(&node->lock);
    report->status = executor->monitor.status;
    memcpy(report->detail, executor->monitor.detail, sizeof report->detail);
}

static void report_on_driver(struct request request)
{
    *request.report = (struct node_report){.backend = "none"};
    const enum status status = driver_run(serve_describe, &request, request.report->detail);
    if (status != STATUS_OK)
        request.report->status = status;
}

static void describe(const struct settings *settings, struct node_report *report)
{
    report_on_driver((struct request){.settings = settings, .report = report, .gpu = -1});
}

static void open_devices(const struct settings *settings, int gpu, const struct call *next,
                         struct node_report *report)
{
    report_on_driver(
        (struct request){next, settings, .report = report, .starts = true, .gpu = gpu});
}

static void serve_run(struct executor *executor, void *context)
{
    struct request *request = context;
    request->was_beside = executor->side;
    executor_begin_trace(executor, request->settings);
    if (call_runs_as_batch(request->call))
        run_batch(executor, request->call, request->settings, request->outcome);
    else
        run_call(executor, request->call, request->settings, request->outcome);
    executor_end_trace(executor);
}

/* A resident batch needs no thread of ours. */
static bool run_on_this_thread(const struct call *batch, const struct settings *settings,
                               struct outcome *outcome)
{
    RESERVE_STANDARD_DESCRIPTORS();
    int cancellation = 0; /* CUDA is not written for it */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const bool has_run = run_batch_directly(batch, settings, outcome);
    pthread_setcancelstate(cancellation, &cancellation);
    return has_run;
}

static void run(const struct call *call, const struct settings *settings, struct outcome *outcome)
{
    if (call->is_batch && run_on_this_thread(call, settings, outcome))
        return;
    *outcome = (struct outcome){.backend = "none", .panel = "none", .method = "none"};
    struct request request = {.call = call, .settings = settings, .outcome = outcome};
    enum status status = driver_run_beside(driver_calls_at_once(call, settings), serve_run,
                                           &request, outcome->detail);
    /* Another call may hold the memory or the threads that it lacked to begin. */
    if (status == STATUS_OK && request.was_beside && outcome->devices == 0 &&
        (outcome->status == STATUS_NO_MEMORY || outcome->status == STATUS_NO_THREADS))
        status = driver_run_beside(1, serve_run, &request, outcome->detail);
    if (status != STATUS_OK)
        outcome->status = status;
}

struct calibration {
    const struct scalar *type;
    struct memory_cap cap;
    struct rates *rates;
};

static void serve_calibrate(struct executor *executor, void *context)
{
    const struct calibration *request = context;
    calibrate(executor, request->type, request->cap, request->rates);
}

static enum status measure_rates(const struct settings *settings, const struct scalar *type,
                                 struct rates *rates, char detail[STATUS_DETAIL_SIZE])
{
    struct calibration request = {type, settings->memory, rates};
    return driver_run_when_open(settings, serve_calibrate, &request, detail);
}

struct prediction_request {
    const struct call *call;
    bool b_is_identity;
    const struct settings *settings;
    const struct scenario *scenario;
    struct prediction *prediction;
};

/* On the driver only because the timeline is its executor's. */
static void serve_predict(struct executor *executor, void *context)
{
    const struct prediction_request *request = context;
    const bool is_traced = !request->scenario->is_resident;
    executor_begin_trace(executor, request->settings);
    *request->prediction = predict(request->call, request->b_is_identity, request->settings,
                                   request->scenario, is_traced ? executor->monitor.trace : NULL);
    executor_end_trace(executor);
}

static void simulate(const struct call *call, bool b_is_identity, const struct settings *settings,
                     const struct scenario *scenario, struct prediction *prediction)
{
    char detail[STATUS_DETAIL_SIZE];
    struct prediction_request request = {call, b_is_identity, settings, scenario, prediction};
    const enum status status = driver_run(serve_predict, &request, detail);
    if (status != STATUS_OK)
        *prediction = (struct prediction){.status = status};
}

__attribute__((visibility("default"))) const struct engine luge_engine = {
    .abi = ENGINE_ABI,
    .version = PACKAGE_VERSION,
    .describe = describe,
    .open_devices = open_devices,
    .run = run,
    .calls_at_once = driver_calls_at_once,
    .calibrate = measure_rates,
    .reference_rates = &reference_rates,
    .predict = simulate,
    .tuning = &tuning_entries,
    .stop_at_exit = driver_stop_at_exit,
    .share_descriptors = descriptors_share,
};
