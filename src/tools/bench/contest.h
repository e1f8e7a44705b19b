#ifndef LUGE_TOOLS_BENCH_CONTEST_H
#define LUGE_TOOLS_BENCH_CONTEST_H
#include "tools/bench/options.h"

/* Sets every chosen contender on every chosen problem, and reports. False if any failed. */
bool hold_contest(const struct options *options);
#endif
