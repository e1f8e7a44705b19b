#ifndef LUGE_TOOLS_BENCH_OVERHEAD_H
#define LUGE_TOOLS_BENCH_OVERHEAD_H
#include "tools/bench/options.h"

/* Reports what luge costs a program that it cannot help: per small call, and per process. */
void report_overhead(const struct options *);
#endif
