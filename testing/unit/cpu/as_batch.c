#include "testing/unit/cpu/as_batch.h"

#include "testing/support/matrix.h"

void place_members(struct operand *operand, struct view all, int64_t count)
{
    if (all.cols == 0)
        return;
    operand->view.data = all.data;
    operand->view.ld = all.ld;
    operand->stride = all.cols / count * all.ld * (int64_t)all.type->size;
}

struct call as_batch(const struct members *members)
{
    static const enum routine routines[TASK_COUNT] = {
        ROUTINE_GETRF,      ROUTINE_GETRF_FULL, ROUTINE_GETC2, ROUTINE_GETRS,
        ROUTINE_GETRS_FULL, ROUTINE_GETRI,      ROUTINE_GEINV};
    const struct shape *shape = &members->shape;
    struct call batch =
        call_shaped(routines[shape->task], shape->type, shape->rows, shape->cols, shape->nrhs);
    batch.trans = shape->op;
    call_make_batch(&batch, shape->count);
    struct operand *const operands[PART_COUNT] = {&batch.a, &batch.b, &batch.ipiv, &batch.jpiv,
                                                  &batch.info};
    for (enum part part = 0; part < PART_COUNT; part++)
        place_members(operands[part], members->parts[part], shape->count);
    return batch;
}

struct members members_clone(const struct members *members)
{
    struct members clone = {.shape = members->shape};
    for (enum part part = 0; part < PART_COUNT; part++)
        clone.parts[part] = matrix_clone(members->parts[part]);
    return clone;
}
