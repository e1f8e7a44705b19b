/* What libluge-engine.so exports. */
#include "config.h"
#include "device/trace.h"
#include "engine/driver.h"
#include "engine/run.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

struct request {
    const struct call *call;
    const struct settings *settings;
    struct outcome *outcome;
    struct node_report *report;
};

static void describe_node(struct node *node, void *context)
{
    const struct request *request = context;
    struct node_report *report = request->report;
    if (node_open(node, request->settings)) {
        report->backend = node->backend->name;
        report->devices = node->backend->devices;
    }
    for (int d = 0; d < report->devices; d++) {
        const struct device_facts *facts = &node->backend->facts[d];
        struct device_report *device = &report->device[d];
        *device = (struct device_report){.ordinal = facts->card,
                                         .total_bytes = facts->total_bytes,
                                         .free_bytes =
                                             node->backend->ops->available_bytes(node->backend, d)};
        memcpy(device->name, facts->name, sizeof device->name);
        memcpy(device->flops, facts->flops, sizeof device->flops);
    }
    report->threads = node_threads(node, request->settings);
    report->status = node->monitor.status;
    memcpy(report->detail, node->monitor.detail, sizeof report->detail);
}

static void describe(const struct settings *settings, struct node_report *report)
{
    *report = (struct node_report){.backend = "none"};
    const enum status status = driver_run(
        describe_node, &(struct request){.settings = settings, .report = report}, report->detail);
    if (status != STATUS_OK)
        report->status = status;
}

/* A timeline that cannot be written costs one warning, not the call. */
static void give_up_tracing(struct node *node)
{
    char cause[STATUS_DETAIL_SIZE];
    dprintf(2, "luge: cannot write the file in LUGE_TRACE: %s\n",
            strerror_r(errno, cause, sizeof cause));
    trace_close(node->monitor.trace);
    node->monitor.trace = NULL;
}

static void trace_to(struct node *node, const char *path)
{
    static char current[SETTING_PATH_SIZE];
    if (strcmp(path, current) == 0)
        return;
    snprintf(current, sizeof current, "%s", path);
    trace_close(node->monitor.trace);
    node->monitor.trace = path[0] ? trace_open(path) : NULL;
    if (path[0] && !node->monitor.trace)
        give_up_tracing(node);
}

static void run_on_node(struct node *node, void *context)
{
    const struct request *request = context;
    trace_to(node, request->settings->trace);
    run_call(node, request->call, request->settings, request->outcome);
    if (node->monitor.trace && !trace_flush(node->monitor.trace))
        give_up_tracing(node);
}

static void run(const struct call *call, const struct settings *settings, struct outcome *outcome)
{
    *outcome = (struct outcome){.backend = "none", .panel = "none", .method = "none"};
    const enum status status = driver_run(
        run_on_node, &(struct request){call, settings, .outcome = outcome}, outcome->detail);
    if (status != STATUS_OK)
        outcome->status = status;
}

__attribute__((visibility("default")))
const struct engine luge_engine = {ENGINE_ABI, PACKAGE_VERSION, describe, run};
