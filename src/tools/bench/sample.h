/* What is checked of a batch's result, in host memory: a few members, and every member's INFO. */
#ifndef LUGE_TOOLS_BENCH_SAMPLE_H
#define LUGE_TOOLS_BENCH_SAMPLE_H
#include "tools/bench/implementation.h"

enum { MOST_SAMPLED = 12 };

struct batch_sample {
    struct problem members;
    int64_t index[MOST_SAMPLED]; /* in the result: the first, the last, and random ones between */
    int32_t *infos;
    char *passed; /* the last members that did, or null. Others with the same bits need no check */
    double ratio; /* the worst so far */
};

/* Without memory. */
struct problem sample_shape(const struct problem *batch);

/* For a sample that is new, with null pointers, or was chosen for another count before. */
void sample_choose(struct batch_sample *, const struct problem *batch);
void sample_free(const struct batch_sample *);

/* Copies the sample's members from the run's result into `to`, which has the sample's shape. */
bool sample_copy(const struct batch_sample *, struct run *, const struct problem *to,
                 bool (*copy)(struct run *, void *to, const void *from, size_t bytes));

/* Stops the run if the sample is wrong. */
bool sample_check(struct batch_sample *, struct run *);
#endif
