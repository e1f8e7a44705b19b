#include "tools/tune/options.h"

#include "tools/message.h"
#include "tools/values.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_SECONDS = 120 };

const char *const group_names[GROUP_COUNT + 1] = {
    "transpose", "swaps", "gemm", "batch", "staging", "leaves", "sweeps", "steal", "offload"};

static const char *const start_names[] = {"built-in", "poor", NULL};

static _Noreturn void print_help(void)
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
    flush_output();
    exit(EXIT_SUCCESS);
}

static void take_output(const char *text, void *settings)
{
    const struct word word = word_trimmed(text);
    const char *value = word_is(word, "user")   ? "auto"
                        : word_is(word, "site") ? LUGE_SYSCONFDIR "/luge/"
                                                : text;
    if (word_is_empty(word) || !setting_parse(setting_named("LUGE_TUNING"), value, settings))
        refuse("--output: expected user, site, none, or a path under %d bytes", SETTING_PATH_SIZE);
}

static void take_precisions(struct list *given, struct tune_options *options)
{
    list_default(given, options->is_exhaustive ? "d" : "d,s,z,c", precision_names);
    bool is_taken[PRECISION_COUNT] = {false};
    for (int i = 0; i < given->count; i++) {
        if (!is_taken[given->item[i]])
            options->precision[options->precisions++] = (enum precision)given->item[i];
        is_taken[given->item[i]] = true;
    }
}

void tune_options_parse(int argc, char **argv, struct tune_options *options)
{
    enum { SUITS_EXHAUSTIVE = 1 };
    struct list precisions = {0}, groups = {0};
    int64_t seconds = USUAL_SECONDS, start = 0;
    bool has_output = false, suits_exhaustive = true;
    const struct option_rule rules[] = {
        {"time", 't', .number = &seconds, .least = 1},
        {"precisions", 'p', SUITS_EXHAUSTIVE, .list = &precisions, .names = precision_names},
        {"groups", 'g', .list = &groups, .names = group_names},
        {"output", 'o', .flag = &has_output, .take = take_output},
        {"from", .number = &start, .names = start_names},
        {"exhaustive", .kind = SUITS_EXHAUSTIVE, .flag = &options->is_exhaustive},
        {"help", .letter = 'h'},
        {0},
    };
    *options = (struct tune_options){0};
    settings_from_environment(&options->settings);
    for (const struct option_rule *rule; (rule = next_option(argc, argv, rules));) {
        if (rule->letter == 'h')
            print_help();
        suits_exhaustive &= rule->kind == SUITS_EXHAUSTIVE;
        take_option(rule, &options->settings);
    }
    refuse_operands(argc, argv);
    if (options->is_exhaustive && !suits_exhaustive)
        refuse("--exhaustive takes no other option than --precisions");
    if (options->settings.devices.kind == DEVICES_NONE)
        refuse("LUGE_DEVICES is none, so there is nothing to tune");

    options->seconds = (double)seconds;
    options->starts_poor = start > 0;
    options->settings.is_untuned |= options->starts_poor && !has_output;
    take_precisions(&precisions, options);
    for (int group = 0; group < GROUP_COUNT; group++)
        options->has_group[group] = groups.count == 0 || list_has(&groups, group);
}
