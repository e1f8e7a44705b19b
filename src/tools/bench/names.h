/* What --routines and --contenders take in each mode. */
#ifndef LUGE_TOOLS_BENCH_NAMES_H
#define LUGE_TOOLS_BENCH_NAMES_H
#include "tools/bench/options.h"

name_function *routines_of(enum mode);
name_function *contenders_of(enum mode);
#endif
