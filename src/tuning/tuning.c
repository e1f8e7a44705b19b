#include "tuning/tuning.h"

void tuning_built_in(struct tuning *tuning, const struct launch_shapes shapes[PRECISION_COUNT])
{
    memset(tuning, 0, sizeof *tuning);
    for (int p = 0; p < PRECISION_COUNT; p++)
        tuning->gpu[p].shapes = shapes[p];
}

static enum sweep_kind sweep_kind_of(enum routine routine)
{
    if (routine == ROUTINE_GETRF)
        return SWEEP_FACTOR;
    return routine == ROUTINE_GETRS || routine == ROUTINE_GESV ? SWEEP_SOLVE : SWEEP_INVERT;
}

struct sweep_tuning tuning_for_call(const struct tuning *tuning, const struct call *call)
{
    const int order_class = order_class_of(min64(call->a.rows, call->a.cols));
    if (order_class < 0)
        return (struct sweep_tuning){0};
    const struct node_tuning *node = &tuning->node[call->a.type->precision];
    return node->sweep[sweep_kind_of(call->routine)][call->a_at.place == PLACE_DEVICE][order_class];
}
