/* One call with all that can vary about it, drawn from a seed. */
#ifndef LUGE_TESTING_ROUTINES_PROPERTIES_SAMPLE_H
#define LUGE_TESTING_ROUTINES_PROPERTIES_SAMPLE_H
#include "testing/support/route.h"

/* The settings that can change without the engine opening its devices anew. */
struct tuning {
    int64_t block, cap; /* 0: luge's choice */
    const char *panel, *peer, *steal;
    int64_t schedule;
};

struct bounds {
    int64_t least_order, most_order;
    int64_t most_blocks;   /* in a row of A; each costs several launches */
    int64_t most_elements; /* in a batch */
    int percent_on_gpu;    /* of native calls, whose arrays are then in pinned or device memory */
    struct tuning environment; /* what LAPACK's names run under */
};

struct sample {
    enum entry entry;
    struct shape shape; /* a single call has one member */
    struct tuning tuning;
    struct placement placement;
    uint64_t seed; /* of the matrices */
};

/* The seed of case `number` in the run with this seed. */
uint64_t case_seed(int64_t run_seed, int64_t number);

/* For matrices of up to this size. A cap leaves room for a few block columns. */
struct tuning tuning_draw(const struct scalar *type, int64_t order, int64_t most_blocks,
                          uint64_t *state);

/* For LAPACK's names, before luge is loaded. A null `threads` is luge's choice. */
void export_settings(const char *devices, const char *threads, const struct tuning *tuning);

struct sample sample_draw(const struct bounds *bounds, uint64_t seed);

/* The same problem with what must not matter drawn again: storage, schedule and peer copies. */
struct sample sample_twin(struct sample sample);

/* Names the sample in this thread's complaints, after the command that repeats it. For
 * problem_free. */
struct problem sample_pose(const struct sample *sample, const char *command);

/* One call, on the environment's devices, whose result it returns as new arrays. Any number of
 * threads may do this at once, so the log is left to the caller. */
struct arrays sample_call(const struct sample *sample, const struct problem *problem);

/* Frees the problem and the result. */
void sample_verify(const struct sample *sample, struct problem problem, struct arrays result);
#endif
