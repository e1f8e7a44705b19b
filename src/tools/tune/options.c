#include "tools/tune/options.h"

#include "tools/message.h"
#include "tools/values.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum { USUAL_SECONDS = 120, KEY_FROM = 256, KEY_EXHAUSTIVE };

static const struct option long_options[] = {
    {"time", required_argument, NULL, 't'},
    {"precisions", required_argument, NULL, 'p'},
    {"groups", required_argument, NULL, 'g'},
    {"output", required_argument, NULL, 'o'},
    {"from", required_argument, NULL, KEY_FROM},
    {"exhaustive", no_argument, NULL, KEY_EXHAUSTIVE},
    {"help", no_argument, NULL, 'h'},
    {0},
};

struct given {
    struct list precisions, groups;
    int64_t seconds, start;
    bool has_output;
    bool is_for_tuning; /* some option means nothing to --exhaustive */
};

const char *const group_names[GROUP_COUNT + 1] = {
    "transpose", "swaps", "gemm", "batch", "staging", "leaves", "sweeps", "steal", "offload"};

static const char *const start_names[] = {"built-in", "poor", NULL};

static void print_help(void)
{
    char groups[LINE_SIZE];
    join_names(group_names, groups);
    printf(
        "Usage: luge tune [OPTION...]\n\n"
        "Measures this node's peaks, searches for the quickest kernels and plans that give\n"
        "right results, and stores them for later calls. Run it while the node is idle.\n"
        "A LIST has commas between its items. Defaults are in brackets.\n\n"
        "  -t, --time=SECONDS     The time that it may take [%d]\n"
        "  -p, --precisions=LIST  s, d, c, z; the first gets the most time [d,s,z,c]\n"
        "  -g, --groups=LIST      What to search [all]:\n"
        "                         %s\n"
        "  -o, --output=PLACE     user, site, none, or a file or directory\n"
        "                         [what LUGE_TUNING says, or else user]\n"
        "      --from=START       built-in; or poor, which tests the search, and stores nothing\n"
        "                         without --output [built-in]\n"
        "      --exhaustive       Compare instead the search for one GEMM with trying every\n"
        "                         design, and store nothing\n\n"
        "The exit status is 1 if it cannot tune or store, or meets a wrong result in the end;\n"
        "and 2 after a bad option.\n",
        USUAL_SECONDS, groups);
}

static bool parse_output(const char *text, struct settings *settings)
{
    const struct word word = word_trimmed(text);
    const char *value = word_is(word, "user")   ? "auto"
                        : word_is(word, "site") ? LUGE_SYSCONFDIR "/luge/"
                                                : text;
    if (!word_is_empty(word) && setting_parse(setting_named("LUGE_TUNING"), value, settings))
        return true;
    warnx("--output: expected user, site, none, or a path under %d bytes", SETTING_PATH_SIZE);
    return false;
}

static bool take_option(int key, const char *value, struct given *given,
                        struct tune_options *options)
{
    given->is_for_tuning |= key != 'p' && key != KEY_EXHAUSTIVE;
    switch (key) {
    case 't':
        return parse_number("time", value, 1, &given->seconds);
    case 'p':
        return parse_list("precisions", value, precision_names, &given->precisions);
    case 'g':
        return parse_list("groups", value, group_names, &given->groups);
    case 'o':
        given->has_output = true;
        return parse_output(value, &options->settings);
    case KEY_FROM:
        return parse_name("from", value, start_names, &given->start);
    case KEY_EXHAUSTIVE:
        options->is_exhaustive = true;
        return true;
    case 'h':
        print_help();
        flush_output();
        exit(EXIT_SUCCESS);
    default:
        return false; /* getopt has complained */
    }
}

static bool is_consistent(const struct given *given, const struct tune_options *options)
{
    if (options->is_exhaustive && given->is_for_tuning)
        warnx("--exhaustive takes no other option than --precisions");
    else if (options->settings.devices.kind == DEVICES_NONE)
        warnx("LUGE_DEVICES is none, so there is nothing to tune");
    else
        return true;
    return false;
}

static void take_precisions(const struct list *given, struct tune_options *options)
{
    static const struct list all = {4, {PRECISION_D, PRECISION_S, PRECISION_Z, PRECISION_C}};
    const struct list *list = given->count > 0 ? given : &all;
    const int count = given->count == 0 && options->is_exhaustive ? 1 : list->count;
    bool is_taken[PRECISION_COUNT] = {false};
    for (int i = 0; i < count; i++) {
        if (!is_taken[list->item[i]])
            options->precision[options->precisions++] = (enum precision)list->item[i];
        is_taken[list->item[i]] = true;
    }
}

void tune_options_parse(int argc, char **argv, struct tune_options *options)
{
    struct given given = {.seconds = USUAL_SECONDS};
    *options = (struct tune_options){0};
    settings_from_environment(&options->settings);
    for (int key; (key = getopt_long(argc, argv, "t:p:g:o:h", long_options, NULL)) != -1;)
        if (!take_option(key, optarg, &given, options))
            exit(suggest_help(EXIT_USAGE));
    if (optind < argc)
        warnx("unexpected argument '%s'", argv[optind]);
    if (optind < argc || !is_consistent(&given, options))
        exit(suggest_help(EXIT_USAGE));

    options->seconds = (double)given.seconds;
    options->starts_poor = given.start > 0;
    options->settings.is_untuned |= options->starts_poor && !given.has_output;
    take_precisions(&given.precisions, options);
    for (int group = 0; group < GROUP_COUNT; group++)
        options->has_group[group] = given.groups.count == 0 || list_has(&given.groups, group);
}
