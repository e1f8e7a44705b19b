/* luge bench --steps: Gauss-Jordan inversion, gaining its published techniques one by one. */
#ifndef LUGE_TOOLS_BENCH_STEPS_H
#define LUGE_TOOLS_BENCH_STEPS_H
#include "tools/bench/options.h"

/* False if a run failed or gave a wrong result. */
bool report_steps(const struct options *options);
#endif
