/* luge bench --help. */
#ifndef LUGE_TOOLS_BENCH_HELP_H
#define LUGE_TOOLS_BENCH_HELP_H
#include "tools/bench/options.h"

/* The server is the one that is simulated by default. */
void print_bench_help(const struct server *);
#endif
