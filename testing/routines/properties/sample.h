/* One call with all that can vary about it, drawn from a seed. */
#ifndef LUGE_TESTING_ROUTINES_PROPERTIES_SAMPLE_H
#define LUGE_TESTING_ROUTINES_PROPERTIES_SAMPLE_H
#include "testing/routines/contract/batch/house.h"

enum way { WAY_LAPACK, WAY_NATIVE, WAY_BATCH, WAY_COUNT };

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
    enum way way;
    struct shape shape; /* a single call has one member */
    bool is_gesv;       /* with TASK_GETRS */
    struct tuning tuning;
    enum memory_kind place;
    enum arrangement arrangement;
    int64_t extra_ld;
    uint64_t seed; /* of the matrices */
};

/* The seed of case `number` in the run with this seed. */
uint64_t case_seed(int64_t run_seed, int64_t number);

/* For matrices of up to this size. A cap leaves room for a few block columns. */
struct tuning tuning_draw(const struct scalar *type, int64_t order, int64_t most_blocks,
                          uint64_t *state);

/* Passes each setting to `set`, by its variable's name. */
void tuning_apply(const struct tuning *tuning,
                  void (*set)(void *target, const char *name, const char *value), void *target);

/* For LAPACK's names, before luge is loaded. A null `threads` is luge's choice. */
void export_settings(const char *devices, const char *threads, const struct tuning *tuning);

struct sample sample_draw(const struct bounds *bounds, uint64_t seed);

/* The same problem with what must not matter drawn again: layout, schedule and peer copies. */
struct sample sample_twin(struct sample sample);

/* Names the sample in this thread's complaints, after the command that repeats it. */
void expect_about_sample(const struct sample *sample, const char *command);
#endif
