/* A batch as a test holds it: packed, in host memory. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_BATCH_MEMBERS_H
#define LUGE_TESTING_ROUTINES_CONTRACT_BATCH_MEMBERS_H
#include "routine/call.h"

enum task {
    TASK_GETRF,
    TASK_GETRF_FULL,
    TASK_GETC2,
    TASK_GETRS,
    TASK_GETRS_FULL,
    TASK_GETRI,
    TASK_GEINV,
    TASK_COUNT
};

enum part { PART_A, PART_B, PART_IPIV, PART_JPIV, PART_INFO, PART_COUNT };

struct shape {
    enum task task;
    const struct scalar *type;
    int64_t rows, cols, count;
    int64_t nrhs; /* this and `op` are for the solves */
    enum trans op;
};

/* Each part has the members side by side. Integers are as wide as floats, and are held as such. */
struct members {
    struct shape shape;
    struct view parts[PART_COUNT];
};

const char *task_name(enum task task);
const char *part_name(enum part part);
bool task_has(enum task task, enum part part);
bool task_writes(enum task task, enum part part);

static inline bool task_factors(enum task task)
{
    return task_writes(task, PART_IPIV);
}

static inline bool task_is_square(enum task task)
{
    return task != TASK_GETRF && task != TASK_GETRF_FULL;
}

/* The matrices are zero, and the integers have a value that no routine gives them. */
struct members members_create(struct shape shape);
void members_free(const struct members *members);

/* Empty if the task has no such part. */
struct view member_part(const struct members *members, enum part part, int64_t k);
int32_t *member_integers(const struct members *members, enum part part, int64_t k);

void member_copy(const struct members *to, int64_t k, const struct members *from, int64_t j);

/* The name of the first part in which any bit differs, or null. */
const char *member_difference(const struct members *x, int64_t k, const struct members *y,
                              int64_t j);

/* Makes member k the task's input for the matrix A: A itself, or its factors and some B. */
void member_pose(const struct members *members, int64_t k, struct view a, uint64_t seed);
#endif
