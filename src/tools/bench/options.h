/* The options of `luge bench`. */
#ifndef LUGE_TOOLS_BENCH_OPTIONS_H
#define LUGE_TOOLS_BENCH_OPTIONS_H
#include "backend/sim/prediction.h"
#include "tools/bench/implementation.h"
#include "tools/values.h"

enum mode {
    MODE_DENSE,
    MODE_OVERHEAD,
    MODE_SIMULATE,
    MODE_STEPS,
    MODE_BATCH,
    MODE_GEMM,
    MODE_CALLERS
};

enum { LEAST_GEMM_ORDER = 2048, MOST_GEMM_ORDER = 16384 };

struct options {
    enum mode mode;
    struct list tasks, precisions; /* of enum task and enum precision */
    struct list sizes;             /* empty: the mode chooses */
    struct list implementations;   /* places in the mode's list; empty: all that can run */
    int variant_count;
    const char *variants[MAX_LIST];
    char varied[4096]; /* empty without --vary; else it holds the variants, one after another */
    int64_t nrhs, extra_ld, repeats, openblas_limit, callers;
    bool has_repeats; /* --repeats was given */
    bool skips_warm_up, skips_memory, is_csv;

    struct list counts; /* of members in a batch; empty: one that suits the machine */
    bool is_round_trip;
    int64_t family; /* enum family */

    struct server server; /* to simulate, but for its number of GPUs */
    struct list gpus;     /* those numbers; empty: the mode chooses */
    int64_t measure_limit;
    int64_t slowdown;             /* of the simulated GPUs; 0 if it was not given */
    const char *simulator_option; /* the last of these that was given, or null */
};

/* Ends the program after --help, or a complaint. */
void options_parse(int argc, char **argv, struct options *options);

/* Refuses those that do not go together. The lists must not have their defaults yet. */
void options_check(const struct options *);

/* The server is the one that is simulated by default. */
_Noreturn void print_bench_help(const struct server *);

const struct implementation *const *implementations_in(enum mode);

/* What --routines and --contenders take in a mode. */
struct names {
    const char *task[TASK_COUNT + 1], *implementation[MOST_IMPLEMENTATIONS + 1];
};
struct names names_in(enum mode);
#endif
