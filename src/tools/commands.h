/* The subcommands. Each is a main function, whose argv[0] is "luge run" and so on. */
#ifndef LUGE_TOOLS_COMMANDS_H
#define LUGE_TOOLS_COMMANDS_H
#include <stdbool.h>

int command_run(int argc, char **argv);
int command_info(int argc, char **argv);
int command_check(int argc, char **argv);
int command_bench(int argc, char **argv);
int command_tune(int argc, char **argv);

/* Puts this command's libluge.so first in LD_PRELOAD, for the programs that it starts. If it
 * cannot, it says why on stderr. */
bool preload_luge(void);

/* Comes before that, and likewise adds the names that the summary times. */
bool preload_timer(void);
#endif
