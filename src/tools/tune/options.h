#ifndef LUGE_TOOLS_TUNE_OPTIONS_H
#define LUGE_TOOLS_TUNE_OPTIONS_H
#include "base/scalar.h"
#include "settings/settings.h"

/* In the order in which they are searched: each is timed with the results of those before it. */
enum group {
    GROUP_TRANSPOSE,
    GROUP_SWAPS,
    GROUP_GEMM,
    GROUP_BATCH,
    GROUP_STAGING,
    GROUP_LEAVES,
    GROUP_SWEEPS,
    GROUP_STEAL,
    GROUP_OFFLOAD,
    GROUP_COUNT
};

/* As --groups spells them, and then null. */
extern const char *const group_names[];

struct tune_options {
    double seconds;
    int precisions;
    enum precision precision[PRECISION_COUNT]; /* the most wanted first */
    bool has_group[GROUP_COUNT];
    bool starts_poor, is_exhaustive;
    struct settings settings; /* the environment's, but that `tuning` is where to write */
};

/* Ends the program after --help, or a complaint. */
void tune_options_parse(int argc, char **argv, struct tune_options *);
#endif
