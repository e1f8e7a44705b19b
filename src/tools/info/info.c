/* luge info: what luge would use on this machine, and for which calls; or what it can do for a
 * program. */
#include "luge.h"
#include "tools/commands.h"
#include "tools/info/facts.h"
#include "tools/info/share.h"
#include "tools/inspect/verdict.h"
#include "tools/message.h"
#include "tools/values.h"

#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static void print_thresholds(const struct threshold *thresholds)
{
    printf(
        "\nThe least order n that is offloaded (cold: the call must also start the engine)\n%18s",
        "");
    for (int column = 0; column < 2 * PRECISION_COUNT; column++)
        printf("  %s %c", column < PRECISION_COUNT ? "cold" : "warm",
               scalars[column % PRECISION_COUNT].letter);
    for (int i = 0; i < THRESHOLD_COUNT; i++) {
        printf("\n  %-16s", thresholds[i].label);
        for (int p = 0; p < PRECISION_COUNT; p++)
            print_order(thresholds[i].cold[p]);
        for (int p = 0; p < PRECISION_COUNT; p++)
            print_order(thresholds[i].warm[p]);
    }
    puts("\nThese assume a fast LAPACK. Over a slow one, smaller calls are offloaded too.");
}

static void print_facts(const struct facts *facts)
{
    const struct settings *settings = &facts->settings;
    printf("luge %s\nLibrary: %s\n", luge_version(), facts->library ? facts->library : "removed");
    print_rank();
    if (facts->why_none)
        printf("Devices: none (%s)\n  Every call stays on the CPU.%s\n", facts->why_none,
               settings->devices.kind == DEVICES_NONE ? "" : " The thresholds assume one GPU.");
    else
        print_devices(settings, &facts->node);
    print_threads(settings, facts->threads);
    if (!facts->why_none)
        print_tuning(&facts->node);
    print_settings(settings);
    print_thresholds(facts->thresholds);
    puts("\nNothing was run. `luge check` tests that the devices work.");
}

int command_info(int argc, char **argv)
{
    bool wants_help = false, as_json = false;
    const struct option_rule rules[] = {
        {"help", 'h', .flag = &wants_help}, {"json", .flag = &as_json}, {0}};
    for (const struct option_rule *rule; (rule = next_option(argc, argv, rules));)
        take_option(rule, NULL);
    if (wants_help) {
        puts(
            "Usage: luge info [--json] [PROGRAM]\n\n"
            "Shows the devices and CPU threads that luge would use under the current LUGE_\n"
            "variables, the tuning file in force, each setting's value, and the least size at\n"
            "which calls are offloaded.\n\n"
            "With PROGRAM, it says instead whether luge can intercept its calls, which of luge's\n"
            "routines it and its libraries import, and which LAPACK it uses. PROGRAM is not run. "
            "It\n"
            "is a path or a name on PATH, and may be a script, a shared library or a Python\n"
            "extension. The exit status is 1 if it cannot be read, is damaged or is no program.\n\n"
            "  --json  Print the same as one line of JSON");
        return EXIT_SUCCESS;
    }
    if (optind + 1 < argc) {
        warnx("unexpected argument '%s'", shown(argv[optind + 1]).text);
        return suggest_help(EXIT_USAGE);
    }
    if (optind < argc)
        return verdict_print(argv[optind], as_json) ? EXIT_SUCCESS : EXIT_FAILURE;
    struct facts facts;
    facts_find(&facts);
    (as_json ? facts_print_json : print_facts)(&facts);
    free(facts.library);
    return EXIT_SUCCESS;
}
