/* The luge command: picks the subcommand. */
#include "front/engine_loader.h"
#include "luge.h"
#include "tools/commands.h"
#include "tools/message.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command {
    const char *name, *summary;
    int (*start)(int argc, char **argv);
} commands[] = {
    {"run", "Run a program with its LU factorisations, solves and inverses on the GPUs",
     command_run},
    {"info", "Show the GPUs, settings and thresholds, or whether a program can be intercepted",
     command_info},
    {"check", "Test that this node's GPUs and the links between them give right results",
     command_check},
    {"bench", "Time luge beside OpenBLAS and cuSOLVER", command_bench},
    {"tune", "Find the quickest kernels and plans for this node, and store them", command_tune},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_help(void)
{
    puts("Usage: luge COMMAND [ARGUMENT...]\n");
    for (int i = 0; i < COMMAND_COUNT; i++)
        printf("  %-10s %s\n", commands[i].name, commands[i].summary);
    puts("\n  --help     Show this text; after a command, that command's options\n"
         "  --library  Show the path of this installation's libluge.so\n"
         "  --version  Show the version");
}

static int print_library(void)
{
    char *path = allocated(library_path());
    puts(path);
    free(path);
    return EXIT_SUCCESS;
}

static int start(const struct command *command, int argc, char **argv)
{
    /* getopt and <err.h> begin their messages with these names. */
    static char name[32];
    snprintf(name, sizeof name, "luge %s", command->name);
    argv[0] = program_invocation_short_name = name;
    optind = 0;
    return command->start(argc, argv);
}

static int dispatch(int argc, char **argv)
{
    static const struct option options[] = {{"help", no_argument, NULL, 'h'},
                                            {"library", no_argument, NULL, 'L'},
                                            {"version", no_argument, NULL, 'V'},
                                            {0}};
    switch (getopt_long(argc, argv, "+hV", options, NULL)) {
    case -1:
        break;
    case 'h':
        print_help();
        return EXIT_SUCCESS;
    case 'L':
        return print_library();
    case 'V':
        printf("luge %s\n", luge_version());
        return EXIT_SUCCESS;
    default:
        return suggest_help(EXIT_USAGE);
    }
    if (optind >= argc)
        refuse("expected a command");
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(argv[optind], commands[i].name) == 0)
            return start(&commands[i], argc - optind, argv + optind);
    refuse("unknown command '%s'", shown(argv[optind]).text);
}

int main(int argc, char **argv)
{
    static char name[] = "luge";
    argv[0] = program_invocation_short_name = name;
    const int status = dispatch(argc, argv);
    flush_output();
    return status;
}
