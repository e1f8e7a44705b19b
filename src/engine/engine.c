/* What libluge-engine.so exports. */
#include "config.h"
#include "device/trace.h"
#include "engine/driver.h"
#include "engine/node_start.h"
#include "engine/node_tuning.h"
#include "engine/probe/calibrate.h"
#include "engine/probe/predict.h"
#include "engine/probe/tuning_entries.h"
#include "engine/run_batch.h"
#include "os/descriptors.h"
#include "os/thread.h"
#include "settings/file_name.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

struct request {
    const struct call *call;
    const struct settings *settings;
    struct outcome *outcome;
    struct node_report *report;
    bool starts; /* a device, for the report */
    int gpu;
};

__attribute__((constructor)) static void prepare_for_cuda(void)
{
    thread_widen_default_stack();
}

static void describe_device(const struct node *node, int d, struct device_report *device)
{
    struct backend *backend = node->backend;
    const struct device_facts *facts = &backend->facts[d];
    const bool runs = node->state[d] == DEVICE_STARTED;
    *device =
        (struct device_report){.ordinal = facts->gpu,
                               .total_bytes = facts->total_bytes,
                               .free_bytes = runs ? backend->ops->available_bytes(backend, d) : -1,
                               .ranks = node->arenas.ranks[d],
                               .is_near = topology_is_near(node->topology, 0, 1, facts->address)};
    memcpy(device->name, facts->name, sizeof device->name);
}

static void describe_node(struct node *node, void *context)
{
    const struct request *request = context;
    struct node_report *report = request->report;
    if (node_prepare(node, request->settings, request->gpu) &&
        (!request->starts || node_start_one(node, request->gpu))) {
        report->backend = node->backend->name;
        report->devices = node->own;
        report->gpus_seen = node->gpus_seen;
        report->ranks_sharing = node->ranks_sharing;
    }
    for (int d = 0; d < report->devices; d++)
        describe_device(node, d, &report->device[d]);
    if (report->devices > 0)
        node_report_tuning(node, report);
    report->threads = node_threads(node, request->settings);
    report->status = node->monitor.status;
    memcpy(report->detail, node->monitor.detail, sizeof report->detail);
}

static void report_on_driver(struct request request)
{
    *request.report = (struct node_report){.backend = "none"};
    const enum status status = driver_run(describe_node, &request, request.report->detail);
    if (status != STATUS_OK)
        request.report->status = status;
}

static void describe(const struct settings *settings, struct node_report *report)
{
    report_on_driver((struct request){.settings = settings, .report = report, .gpu = -1});
}

static void open_devices(const struct settings *settings, int gpu, struct node_report *report)
{
    report_on_driver(
        (struct request){.settings = settings, .report = report, .starts = true, .gpu = gpu});
}

/* A timeline that cannot be written costs one warning, not the call. */
static void give_up_tracing(struct node *node, const char *cause)
{
    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    text_append(&line, "luge: cannot write the file in LUGE_TRACE: %s", cause);
    text_write_line(&line, STDERR_FILENO);
    trace_close(node->monitor.trace);
    node->monitor.trace = NULL;
}

static void give_up_on_error(struct node *node)
{
    char cause[STATUS_DETAIL_SIZE];
    give_up_tracing(node, errno == TRACE_NOT_A_TIMELINE
                              ? "it holds something else than a timeline of this version of luge"
                              : strerror_r(errno, cause, sizeof cause));
}

static void trace_to(struct node *node, const struct settings *settings)
{
    static char current[SETTING_PATH_SIZE];
    if (strcmp(settings->trace, current) == 0)
        return;
    memcpy(current, settings->trace, sizeof current);
    trace_close(node->monitor.trace);
    node->monitor.trace = NULL;
    if (!current[0])
        return;
    char buffer[FILE_NAME_SIZE];
    struct text name = text_in(buffer, sizeof buffer);
    file_name_append(&name, current);
    const int descriptor = file_name_descriptor(buffer);
    if (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO ||
        strcmp(current, settings->log) == 0) {
        give_up_tracing(node, "it is also the program's output, or the log");
        return;
    }
    node->monitor.trace = trace_open(buffer);
    if (!node->monitor.trace)
        give_up_on_error(node);
}

static void flush_trace(struct node *node)
{
    if (node->monitor.trace && !trace_flush(node->monitor.trace))
        give_up_on_error(node);
}

static void run_on_node(struct node *node, void *context)
{
    const struct request *request = context;
    trace_to(node, request->settings);
    if (call_runs_as_batch(request->call))
        run_batch(node, request->call, request->settings, request->outcome);
    else
        run_call(node, request->call, request->settings, request->outcome);
    flush_trace(node);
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
    const enum status status = driver_run(run_on_node, &request, outcome->detail);
    if (status != STATUS_OK)
        outcome->status = status;
}

struct calibration {
    const struct scalar *type;
    struct memory_cap cap;
    struct rates *rates;
};

static void calibrate_node(struct node *node, void *context)
{
    const struct calibration *request = context;
    calibrate(node, request->type, request->cap, request->rates);
}

static enum status measure_rates(const struct settings *settings, const struct scalar *type,
                                 struct rates *rates, char detail[STATUS_DETAIL_SIZE])
{
    struct calibration request = {type, settings->memory, rates};
    return driver_run_on_open_node(settings, calibrate_node, &request, detail);
}

struct prediction_request {
    const struct call *call;
    bool b_is_identity;
    const struct settings *settings;
    const struct scenario *scenario;
    struct prediction *prediction;
};

/* On the driver only because the timeline is the node's. */
static void predict_on_node(struct node *node, void *context)
{
    const struct prediction_request *request = context;
    const bool is_traced = !request->scenario->is_resident;
    trace_to(node, request->settings);
    *request->prediction = predict(request->call, request->b_is_identity, request->settings,
                                   request->scenario, is_traced ? node->monitor.trace : NULL);
    flush_trace(node);
}

static void simulate(const struct call *call, bool b_is_identity, const struct settings *settings,
                     const struct scenario *scenario, struct prediction *prediction)
{
    char detail[STATUS_DETAIL_SIZE];
    struct prediction_request request = {call, b_is_identity, settings, scenario, prediction};
    const enum status status = driver_run(predict_on_node, &request, detail);
    if (status != STATUS_OK)
        *prediction = (struct prediction){.status = status};
}

__attribute__((visibility("default"))) const struct engine luge_engine = {
    .abi = ENGINE_ABI,
    .version = PACKAGE_VERSION,
    .describe = describe,
    .open_devices = open_devices,
    .run = run,
    .calibrate = measure_rates,
    .reference_rates = &reference_rates,
    .predict = simulate,
    .tuning = &tuning_entries,
    .share_descriptors = descriptors_share,
};
