#include "tuning/tuning.h"

void tuning_built_in(struct tuning *tuning, const struct launch_shapes shapes[PRECISION_COUNT])
{
    memset(tuning, 0, sizeof *tuning);
    for (int p = 0; p < PRECISION_COUNT; p++)
        tuning->gpu[p].shapes = shapes[p];
}

struct sweep_tuning tuning_for_call(const struct tuning *tuning, const struct call *call)
{
    const int order_class = order_class_of(call_order(call));
    if (order_class < 0)
        return (struct sweep_tuning){0};
    const struct node_tuning *node = &tuning->node[call->type->precision];
    return node->sweep[call_row(call)->tuning][call->a.at.place == PLACE_DEVICE][order_class];
}
