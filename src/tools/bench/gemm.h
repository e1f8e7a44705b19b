/* luge bench --gemm: the best generated GEMM that a search finds, beside cuBLAS's. */
#ifndef LUGE_TOOLS_BENCH_GEMM_H
#define LUGE_TOOLS_BENCH_GEMM_H
#include "tools/bench/options.h"

enum { LEAST_GEMM_ORDER = 2048, MOST_GEMM_ORDER = 16384 };

/* False if a design was wrong, or none could run. */
bool report_gemms(const struct options *);
#endif
