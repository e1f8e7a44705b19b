/* luge bench --simulate --slowdown: what the CPU's share gains beside slower GPUs. */
#ifndef LUGE_TOOLS_BENCH_STEALING_H
#define LUGE_TOOLS_BENCH_STEALING_H
#include "tools/bench/options.h"

/* False if a call could not be simulated. */
bool report_stealing(const struct options *options);
#endif
