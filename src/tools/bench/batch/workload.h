/* What --batch times: a strided batch of square members, with all its arrays in one block. */
#ifndef LUGE_TOOLS_BENCH_BATCH_WORKLOAD_H
#define LUGE_TOOLS_BENCH_BATCH_WORKLOAD_H
#include "routine/batch.h"

enum batch_task {
    BATCH_GETRF,
    BATCH_GETRF_FULL,
    BATCH_GETC2,
    BATCH_GEINV,
    BATCH_GETRI,
    BATCH_GETRS,
    BATCH_TASK_COUNT
};

/* As --routines and luge.h spell it. Null after the last. */
const char *batch_task_name(int task);

/* It has neither members nor memory yet. Only BATCH_GETRS uses `nrhs`. For the peers' sake, geinv
 * has pivots too. */
struct batch workload_of(enum batch_task, const struct scalar *type, int64_t n, int64_t nrhs,
                         int64_t extra_ld);
struct batch workload_resized(const struct batch *, int64_t count);

/* An array that the routine lacks has a stride of 0. */
enum { ARRAY_A, ARRAY_B, ARRAY_ROW_PIVOTS, ARRAY_COL_PIVOTS, ARRAY_INFO, ARRAY_COUNT };
struct series workload_array(const struct batch *, int array);

/* A double, since options can ask for more than any integer holds. */
double workload_bytes(const struct batch *);

/* Returns the end of the arrays. Each starts a multiple of 256 bytes into the block. */
char *workload_place(struct batch *, char *block);

static inline int32_t *member_integers(const struct series *series, int64_t index)
{
    return (int32_t *)series_member(series, index);
}
#endif
