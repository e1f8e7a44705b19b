#include "testing/unit/cpu/as_batch.h"

#include "testing/support/matrix.h"

struct series as_series(struct view all, int64_t count)
{
    if (all.cols == 0)
        return (struct series){0};
    return (struct series){.data = all.data,
                           .ld = all.ld,
                           .stride = all.cols / count * all.ld * (int64_t)all.type->size};
}

struct batch as_batch(const struct members *members)
{
    static const struct batch kinds[TASK_COUNT] = {
        [TASK_GETRF] = {.routine = ROUTINE_GETRF},
        [TASK_GETRF_FULL] = {.routine = ROUTINE_GETRF, .pivoting = PIVOTING_FULL},
        [TASK_GETC2] = {.routine = ROUTINE_GETRF, .pivoting = PIVOTING_GETC2},
        [TASK_GETRS] = {.routine = ROUTINE_GETRS},
        [TASK_GETRS_FULL] = {.routine = ROUTINE_GETRS, .pivoting = PIVOTING_FULL},
        [TASK_GETRI] = {.routine = ROUTINE_GETRI},
        [TASK_GEINV] = {.routine = ROUTINE_GEINV},
    };
    const struct shape *shape = &members->shape;
    struct batch batch = kinds[shape->task];
    batch.type = shape->type;
    batch.trans = shape->op;
    batch.count = shape->count;
    batch.rows = shape->rows;
    batch.cols = shape->cols;
    batch.nrhs = batch.routine == ROUTINE_GETRS ? shape->nrhs : 0;
    struct series *const series[PART_COUNT] = {&batch.a, &batch.b, &batch.row_pivots,
                                               &batch.col_pivots, &batch.info};
    for (enum part part = 0; part < PART_COUNT; part++)
        *series[part] = as_series(members->parts[part], shape->count);
    return batch;
}

struct members members_clone(const struct members *members)
{
    struct members clone = {.shape = members->shape};
    for (enum part part = 0; part < PART_COUNT; part++)
        clone.parts[part] = matrix_clone(members->parts[part]);
    return clone;
}
