#ifndef LUGE_TOOLS_BENCH_OPTIONS_H
#define LUGE_TOOLS_BENCH_OPTIONS_H
#include "backend/sim/prediction.h"
#include "tools/values.h"

enum mode { MODE_CONTEST, MODE_OVERHEAD, MODE_SIMULATE, MODE_STEPS, MODE_BATCH, MODE_GEMM };

struct options {
    enum mode mode;
    struct list tasks, precisions; /* of the mode's kind of task, and of enum precision */
    struct list sizes;             /* empty: those that suit the machine */
    struct list contenders; /* places in contenders[] or entrants[]; empty: all that can run */
    int variant_count;
    const char *variants[MAX_LIST];
    char varied[4096]; /* empty without --vary; else it holds the variants, one after another */
    int64_t nrhs, extra_ld, repeats, openblas_limit;
    bool has_repeats; /* --repeats was given */
    bool warms_up, watches_memory, is_csv;

    struct list counts; /* of members in a batch; empty: one that suits the machine */
    bool is_round_trip;
    int64_t family; /* enum family */

    struct server server; /* to simulate, but for its number of GPUs */
    struct list gpus;     /* those numbers; empty: the usual ones */
    int64_t measure_limit;
    int64_t slowdown;             /* of the simulated GPUs; 0 if it was not given */
    const char *simulator_option; /* the last of these that was given, or null */
};

/* Ends the program after --help, or a complaint. */
void options_parse(int argc, char **argv, struct options *options);

const struct list *simulated_sizes(const struct options *options);
#endif
