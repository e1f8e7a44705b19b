/* luge run: becomes a program, with libluge.so preloaded. */
#include "base/settings.h"
#include "tools/commands.h"
#include "tools/message.h"
#include "tools/preload.h"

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

enum { OPTION_NAME_SIZE = 32, FIRST_SETTING = 256 };

/* Every setting is an option: LUGE_MIN_SIZE is --min-size. */
struct option_table {
    char names[SETTING_COUNT][OPTION_NAME_SIZE];
    struct option options[SETTING_COUNT + 2];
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
}

static void print_help(const struct option_table *table)
{
    puts("Usage: luge run [--SETTING=VALUE...] [--] PROGRAM [ARGUMENT...]\n\n"
         "Runs PROGRAM with libluge.so first in LD_PRELOAD. Each option sets the variable of the\n"
         "same name for it: --min-size=500 sets LUGE_MIN_SIZE.\n");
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
        warnx("--%s=%s: expected %s", option, value, setting->accepted);
        return false;
    }
    if (setenv(setting->name, value, 1) == 0)
        return true;
    warn("%s", setting->name);
    return false;
}

int command_run(int argc, char **argv)
{
    struct option_table table;
    list_options(&table);
    for (int key; (key = getopt_long(argc, argv, "+h", table.options, NULL)) != -1;) {
        if (key == 'h') {
            print_help(&table);
            return EXIT_SUCCESS;
        }
        const int i = key - FIRST_SETTING;
        if (i < 0 || !export_setting(&setting_table[i], table.names[i], optarg))
            return suggest_help(EXIT_OWN_FAULT);
    }
    if (optind == argc) {
        warnx("expected a program to run");
        return suggest_help(EXIT_OWN_FAULT);
    }
    if (!preload_luge())
        return EXIT_OWN_FAULT;
    execvp(argv[optind], argv + optind);
    const int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    warn("%s", argv[optind]);
    return status;
}
