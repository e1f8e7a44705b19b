/* luge bench --simulate: predicted times on several GPUs, and a check of them on one. */
#ifndef LUGE_TOOLS_BENCH_SCALING_H
#define LUGE_TOOLS_BENCH_SCALING_H
#include "tools/bench/options.h"

/* False if a problem could not be simulated, or a real run failed. */
bool report_scaling(const struct options *options);
#endif
