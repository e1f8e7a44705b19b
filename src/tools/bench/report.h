/* Results on stdout, as a table or CSV, and progress on stderr. */
#ifndef LUGE_TOOLS_BENCH_REPORT_H
#define LUGE_TOOLS_BENCH_REPORT_H
#include "tools/bench/measure.h"
#include "tools/bench/platform.h"

struct row {
    const struct trial *trial;
    struct figures figures;
    double gemm_rate;    /* flops per second, or NaN */
    double luge_seconds; /* on the same problem; NaN if unknown, and in that row itself */
};

void report_heading(const struct platform *platform, bool is_csv);
void report_gemm_rate(const struct scalar *type, double rate, bool is_csv);
void report_progress(const struct trial *trial, int64_t number, int64_t total);
void report_row(const struct row *row, const struct platform *platform, bool is_csv);
#endif
