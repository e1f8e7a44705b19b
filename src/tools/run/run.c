/* luge run: runs a program with libluge.so preloaded, and sums up its calls. */
#include "front/report/summary.h"
#include "os/clock.h"
#include "settings/settings.h"
#include "tools/commands.h"
#include "tools/inspect/survey.h"
#include "tools/inspect/verdict.h"
#include "tools/message.h"
#include "tools/run/summary_json.h"
#include "tools/run/supervise.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As env's, which keeps them apart from most programs' own. */
enum { EXIT_OWN_FAULT = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

enum { OPTION_NAME_SIZE = 32, NO_SUMMARY = 256, JSON, FIRST_SETTING };

/* Every setting is an option: LUGE_MIN_SIZE is --min-size. */
struct option_table {
    char names[SETTING_COUNT][OPTION_NAME_SIZE];
    struct option options[SETTING_COUNT + 4];
};

static void list_options(struct option_table *table)
{
    *table = (struct option_table){0};
    for (int i = 0; i < SETTING_COUNT; i++) {
        char *name = table->names[i];
        snprintf(name, OPTION_NAME_SIZE, "%s", setting_table[i].name + strlen("LUGE_"));
        for (char *letter = name; *letter; letter++)
            *letter = (char)(*letter == '_' ? '-' : tolower(*letter));
        table->options[i] = (struct option){name, required_argument, NULL, FIRST_SETTING + i};
    }
    table->options[SETTING_COUNT] = (struct option){"help", no_argument, NULL, 'h'};
    table->options[SETTING_COUNT + 1] =
        (struct option){"no-summary", no_argument, NULL, NO_SUMMARY};
    table->options[SETTING_COUNT + 2] = (struct option){"json", optional_argument, NULL, JSON};
}

static void print_help(const struct option_table *table)
{
    puts(
        "Usage: luge run [--no-summary | --json[=FILE]] [--SETTING=VALUE...] [--] PROGRAM "
        "[ARGUMENT...]\n\n"
        "Runs PROGRAM with libluge.so first in LD_PRELOAD. When it has ended, a summary on stderr\n"
        "says where the calls of all its processes on this node went, and how long they took; or\n"
        "why no call reached luge. In an MPI job, ranks other than 0 print one line each.\n\n"
        "  --no-summary Print none, and become PROGRAM instead of waiting for it\n"
        "  --json       Give it as one line of JSON, which --json=FILE appends to that file\n\n"
        "Each other option sets the variable of the same name: --min-size=500 sets "
        "LUGE_MIN_SIZE.\n");
    for (int i = 0; i < SETTING_COUNT; i++)
        printf("  --%-10s %s\n%15s%s\n", table->names[i], setting_table[i].meaning, "",
               setting_table[i].accepted);
    puts("\nThe exit status is PROGRAM's; or 125 if luge run itself fails, 126 if PROGRAM cannot\n"
         "be run, and 127 if it is not found.");
}

static bool export_setting(const struct setting *setting, const char *option, const char *value)
{
    struct settings scratch = {0};
    if (!setting_parse(setting, value, &scratch)) {
        warnx("--%s=%s: expected %s", option, shown(value).text, setting->accepted);
        return false;
    }
    if (setenv(setting->name, value, 1) == 0)
        return true;
    warn("%s", setting->name);
    return false;
}

/* So that a child in another directory means the same files. */
static void export_absolute_paths(void)
{
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT;
         setting++) {
        struct settings scratch = {0};
        const char *given = getenv(setting->name);
        if (!setting->path || !given || !setting_parse(setting, given, &scratch))
            continue;
        char value[SETTING_VALUE_SIZE];
        setting_format(setting, &scratch, value, sizeof value);
        if (value[0] == '/' && setenv(setting->name, value, 1) != 0)
            warn("%s", setting->name);
    }
}

static int become(char **program)
{
    execvp(program[0], program);
    const int error = errno;
    warnx("%s: %s", shown(program[0]).text, strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

struct summary_form {
    bool is_wanted, is_json;
    const char *json_path;
};

static void sum_up(const struct stats_shm *shm, double seconds, char **command,
                   struct summary_form form)
{
    struct digest digest;
    digest_take(&digest, shm, seconds);
    const char *program = survey_past_wrappers(command);
    if (form.is_json)
        summary_write_json(&digest, program, form.json_path);
    else
        summary_print(&digest, verdict_append_cause, program);
}

static int run_and_sum_up(char **program, struct summary_form form)
{
    const double started = clock_seconds();
    struct stats_shm *shm = stats_shm_create();
    int ending = 0;
    const pid_t child = shm ? supervised_fork(program, &ending) : -1;
    if (child < 0) {
        warn("there will be no summary");
        return become(program);
    }
    if (child == 0) {
        const int status = become(program);
        stats_shm_close(shm);
        return status;
    }
    if (stats_shm_is_open(shm)) {
        stats_shm_close(shm);
        sum_up(shm, clock_seconds() - started, program, form);
    }
    end_likewise(ending);
}

int command_run(int argc, char **argv)
{
    struct option_table table;
    list_options(&table);
    struct summary_form form = {.is_wanted = true};
    for (int key; (key = getopt_long(argc, argv, "+h", table.options, NULL)) != -1;) {
        if (key == 'h') {
            print_help(&table);
            return EXIT_SUCCESS;
        }
        if (key == NO_SUMMARY || key == JSON) {
            form = (struct summary_form){key == JSON, key == JSON, key == JSON ? optarg : NULL};
            continue;
        }
        const int i = key - FIRST_SETTING;
        if (i < 0 || !export_setting(&setting_table[i], table.names[i], optarg))
            return suggest_help(EXIT_OWN_FAULT);
    }
    if (optind == argc) {
        warnx("expected a program to run");
        return suggest_help(EXIT_OWN_FAULT);
    }
    export_absolute_paths();
    /* Under another luge run, that one's summary covers these calls. */
    const bool sums_up = form.is_wanted && !stats_shm_inherited();
    if ((sums_up && !preload_timer()) || !preload_luge())
        return EXIT_OWN_FAULT;
    return sums_up ? run_and_sum_up(argv + optind, form) : become(argv + optind);
}
