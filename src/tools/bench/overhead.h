#ifndef LUGE_TOOLS_BENCH_OVERHEAD_H
#define LUGE_TOOLS_BENCH_OVERHEAD_H
#include <stdbool.h>

/* Reports what luge costs a program that it cannot help: per small call, and per process. */
void report_overhead(bool is_csv);
#endif
