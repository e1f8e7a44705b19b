/* luge info: what luge would use on this machine, and for which calls; or what it can do for a
 * program. */
#include "front/engine_loader.h"
#include "luge.h"
#include "model/offload.h"
#include "tools/commands.h"
#include "tools/info/share.h"
#include "tools/inspect/verdict.h"
#include "tools/message.h"

#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_version(void)
{
    char *library = library_path();
    printf("luge %s\nLibrary: %s\n", luge_version(), library ? library : "removed");
    free(library);
}

/* Returns null, or why there is no device. */
static const char *describe_node(const struct settings *settings, struct node_report *node)
{
    const char *problem = "LUGE_DEVICES is none";
    const struct engine *engine =
        settings->devices.kind == DEVICES_NONE ? NULL : engine_load(&problem);
    if (!engine)
        return problem;
    engine->describe(settings, node);
    return node->status == STATUS_OK ? NULL : node->detail;
}

static void print_tuning(const struct node_report *node)
{
    printf("Tuning: %s%s\n", node->tuning ? shown(node->tuning).text : "the built-in model",
           node->tuning && !node->is_tuned_whole ? " (only the card's part)" : "");
}

static void print_settings(const struct settings *settings)
{
    puts("\nSettings");
    for (int i = 0; i < SETTING_COUNT; i++) {
        char value[SETTING_VALUE_SIZE];
        setting_format(&setting_table[i], settings, value, sizeof value);
        printf("  %-14s %-10s %s\n", setting_table[i].name, *value ? shown(value).text : "(unset)",
               setting_table[i].meaning);
    }
}

static void print_order(int64_t order)
{
    if (order == 0)
        printf(" %7s", "never");
    else
        printf(" %7" PRId64, order);
}

static void print_thresholds(const struct settings *settings, const struct offload_rates *assumed,
                             const struct offload_rates *known)
{
    static const struct {
        const char *label;
        enum routine routine;
        int64_t nrhs;
    } calls[] = {
        {"getrf", ROUTINE_GETRF, 0},
        {"getri", ROUTINE_GETRI, 0},
        {"geinv", ROUTINE_GEINV, 0},
        {"gesv, nrhs = 1", ROUTINE_GESV, 1},
        {"gesv, nrhs = n", ROUTINE_GESV, OFFLOAD_SQUARE_RHS},
        {"getrs, nrhs = 1", ROUTINE_GETRS, 1},
        {"getrs, nrhs = n", ROUTINE_GETRS, OFFLOAD_SQUARE_RHS},
        {"trtri", ROUTINE_TRTRI, 0},
        {"trsm", ROUTINE_TRSM, 0},
        {"gemm", ROUTINE_GEMM, OFFLOAD_SQUARE_RHS},
        {"syrk", ROUTINE_SYRK, OFFLOAD_SQUARE_RHS},
        {"getc2", ROUTINE_GETC2, 0},
    };
    printf(
        "\nThe least order n that is offloaded (cold: the call must also start the engine)\n%18s",
        "");
    for (int column = 0; column < 2 * PRECISION_COUNT; column++)
        printf("  %s %c", column < PRECISION_COUNT ? "cold" : "warm",
               scalars[column % PRECISION_COUNT].letter);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        printf("\n  %-16s", calls[i].label);
        for (int p = 0; p < PRECISION_COUNT; p++)
            print_order(offload_threshold(calls[i].routine, &scalars[p], calls[i].nrhs, settings,
                                          assumed, offload_startup_seconds));
        for (int p = 0; p < PRECISION_COUNT; p++)
            print_order(offload_threshold(calls[i].routine, &scalars[p], calls[i].nrhs, settings,
                                          known, 0));
    }
    putchar('\n');
}

static void print_info(void)
{
    struct settings settings;
    settings_from_environment(&settings);
    print_version();
    print_rank();

    struct node_report node = {0};
    const char *why_none = describe_node(&settings, &node);
    const struct offload_rates assumed = offload_rates_assumed();
    struct offload_rates known = assumed;
    if (why_none) {
        printf("Devices: none (%s)\n"
               "  Every call goes to the program's own LAPACK.%s\n",
               why_none,
               settings.devices.kind == DEVICES_NONE ? "" : " The thresholds assume one GPU.");
    } else {
        print_devices(&settings, &node);
        offload_rates_learn(&known, &node);
    }
    print_threads(&settings,
                  node.threads > 0 ? node.threads : offload_cpu_threads(&settings, &assumed));
    if (!why_none)
        print_tuning(&node);
    print_settings(&settings);
    print_thresholds(&settings, &assumed, &known);
}

int command_info(int argc, char **argv)
{
    static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
    const int key = getopt_long(argc, argv, "h", options, NULL);
    if (key == 'h') {
        puts("Usage: luge info [PROGRAM]\n\n"
             "Shows the devices and CPU threads that luge would use under the current LUGE_\n"
             "variables, the tuning file in force, each setting's value, and the least size at\n"
             "which calls are offloaded.\n\n"
             "With PROGRAM, it says instead whether luge can intercept its calls, which of luge's\n"
             "routines it and its libraries import, and which LAPACK it uses. PROGRAM is not run. "
             "It\n"
             "is a path or a name on PATH, and may be a script, a shared library or a Python\n"
             "extension. The exit status is 1 if it cannot be read, is damaged or is no program.");
        return EXIT_SUCCESS;
    }
    if (key != -1)
        return suggest_help(EXIT_USAGE);
    if (optind + 1 < argc) {
        warnx("unexpected argument '%s'", shown(argv[optind + 1]).text);
        return suggest_help(EXIT_USAGE);
    }
    if (optind < argc)
        return verdict_print(argv[optind]) ? EXIT_SUCCESS : EXIT_FAILURE;
    print_info();
    return EXIT_SUCCESS;
}
