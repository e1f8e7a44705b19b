/* The modes of `luge bench`. Each goes through the problems that the options ask for, and reports.
 */
#ifndef LUGE_TOOLS_BENCH_MODES_MODES_H
#define LUGE_TOOLS_BENCH_MODES_MODES_H
#include "tools/bench/platform.h"
#include "tools/bench/report.h"
#include "tools/bench/timing.h"

struct bench {
    struct options options; /* the mode fills the lists that are empty */
    struct platform platform;
    struct report report;
    struct buffer buffer;
    bool has_failure;
};

void mode_dense(struct bench *);
void mode_batch(struct bench *);
void mode_overhead(struct bench *);
void mode_callers(struct bench *);
void mode_gemm(struct bench *);
void mode_steps(struct bench *);
void mode_simulate(struct bench *);

/* The problems go by precision, then by task, then by size, and then by count. */
int64_t problem_count(const struct options *);
struct problem problem_numbered(const struct options *, int64_t number);
bool begins_precision(const struct options *, int64_t number);

/* Whether the implementation at that place in the mode's list takes part. */
bool is_chosen(const struct bench *, int index);

/* Seconds without luge and with it; NaN if not measured. */
struct pair {
    double without, with;
};

/* One LAPACK call, timed in turns as OpenBLAS's and as luge's with the environment's settings. Ends
 * the command after a wrong result. */
struct pair paired_timing(const struct problem *shape, const struct options *);
#endif
