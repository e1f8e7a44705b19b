/* luge check: tests each device, all of them together, and each link between two. */
#include "front/engine_loader.h"
#include "os/clock.h"
#include "tools/check/check.h"
#include "tools/commands.h"
#include "tools/measure/lapack.h"
#include "tools/values.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_TIMEOUT = 60, GPU_ORDER = 4096, WEAK_GPU_ORDER = 2048, HOST_ORDER = 64 };
static const double WEAK_GPU_FLOPS = 2e12;

static int64_t order_for(const struct node_report *node, enum device_kind kind)
{
    if (kind == DEVICES_HOST)
        return (int64_t)HOST_ORDER * node->devices;
    int64_t order = GPU_ORDER;
    for (int d = 0; d < node->devices; d++)
        if (node->device[d].flops[PRECISION_D] < WEAK_GPU_FLOPS)
            order = WEAK_GPU_ORDER;
    return node->devices > 1 ? 2 * order : order;
}

/* The devices get all of the work, and there is a block column for each. */
static bool open_subject(struct subject *subject, const struct device_list *devices)
{
    struct settings *settings = &subject->settings;
    settings->devices = *devices;
    settings->panel = PANEL_GPU;
    settings->steal = (struct steal){.is_fixed = true};
    settings->green = GREEN_OFF;
    report_step("opening the devices");
    subject->engine->describe(settings, &subject->node);
    if (subject->node.status != STATUS_OK)
        return report_status(subject->node.status, subject->node.detail);
    subject->order = order_for(&subject->node, devices->kind);
    settings->block = subject->order / MAX_DEVICES;
    return true;
}

static bool check_alone(struct subject subject, const struct device_list *all, int d,
                        struct buffer *buffer)
{
    char name[LINE_SIZE];
    if (all->kind == DEVICES_HOST)
        snprintf(name, sizeof name, "Device %d (host back end, on the CPU)", d);
    else
        snprintf(name, sizeof name, "Device %d (GPU %d, %s)", d, all->ordinal[d],
                 subject.node.device[d].name);
    report_subject(name);
    report_header();
    return open_subject(&subject, &(struct device_list){all->kind, 1, {all->ordinal[d]}}) &&
           check_routines(&subject, buffer) && check_device(&subject);
}

/* The links come last, so that one which a call has found wrong and avoided fails too. */
static bool check_together(struct subject subject, const struct device_list *all,
                           struct buffer *buffer)
{
    report_subject("All devices together");
    report_header();
    if (!open_subject(&subject, all))
        return false;
    bool has_passed = check_routines(&subject, buffer);
    if (subject.settings.avoids_peers) {
        puts("  LUGE_PEER is off, so the links between devices are not tested");
        return has_passed;
    }
    for (int from = 0; from < all->count; from++)
        for (int to = 0; to < all->count; to++)
            has_passed &= to == from || check_peer_link(&subject, to, from);
    return has_passed;
}

static bool check_node(struct buffer *buffer)
{
    struct subject subject = {0};
    settings_from_environment(&subject.settings);
    struct device_list all = subject.settings.devices;
    report_step("loading the engine");
    if (all.kind == DEVICES_NONE)
        return report_fault(FAULT_DISABLED, "LUGE_DEVICES is none");
    const char *problem = NULL;
    subject.engine = engine_load(&problem);
    if (!subject.engine)
        return report_fault(FAULT_NO_ENGINE, "%s", problem);
    if (!open_subject(&subject, &all))
        return false;
    char version[LINE_SIZE];
    openblas_load(version, sizeof version);
    printf("Devices: %d; CPU threads: %d\n", subject.node.devices, subject.node.threads);

    /* Under `auto` a plan would leave out a GPU that is slow or will not start. */
    all = (struct device_list){.kind = all.kind == DEVICES_HOST ? DEVICES_HOST : DEVICES_CUDA};
    bool has_passed = true;
    for (int d = 0; d < subject.node.devices; d++) {
        const int gpu = subject.node.device[d].ordinal;
        const bool is_new = !device_list_has(&all, gpu);
        all.ordinal[all.count++] = gpu;
        has_passed &= !is_new || check_alone(subject, &all, d, buffer);
    }
    return has_passed && (all.count == 1 || check_together(subject, &all, buffer));
}

int command_check(int argc, char **argv)
{
    bool wants_help = false;
    int64_t timeout = DEFAULT_TIMEOUT;
    const struct option_rule rules[] = {
        {"help", 'h', .flag = &wants_help}, {"timeout", .number = &timeout, .least = 1}, {0}};
    for (const struct option_rule *rule; (rule = next_option(argc, argv, rules));)
        take_option(rule, NULL);
    refuse_operands(argc, argv);
    if (wants_help) {
        printf(
            "Usage: luge check [--timeout=SECONDS]\n\n"
            "Runs each family of routines on each GPU that luge would use and on all together,\n"
            "and sends a pattern over each link between two. It checks every result, and prints\n"
            "the rates beside the expected ones. The exit status is 1 if a step fails, and\n"
            "stderr then has the cause and the cure. A slow step does not fail.\n\n"
            "  --timeout  The seconds after which a step counts as hung (default %d)\n",
            DEFAULT_TIMEOUT);
        return EXIT_SUCCESS;
    }
    const double begin = clock_seconds();
    report_set_timeout((unsigned)timeout);
    struct buffer buffer = {0};
    const bool has_passed = check_node(&buffer);
    free(buffer.block);
    report_verdict(has_passed, clock_seconds() - begin);
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
