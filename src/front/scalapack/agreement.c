#include "front/scalapack/agreement.h"

bool agree(struct call_record *record, const struct grid *grid, enum reason own, double *values,
           int64_t count)
{
    values[0] = own;
    grid_max(grid, values, count);
    if (values[0] == REASON_NONE)
        return true;
    if (own != REASON_NONE) {
        record->reason = own;
    } else if (record->route != ROUTE_FAILED) {
        record->reason = (enum reason)values[0];
        record->detail = "on another rank";
    }
    return false;
}

bool agree_on_arguments(struct call_record *record, const struct distributed_call *x,
                        bool (*vote)(const struct call_record *, const struct distributed_call *),
                        bool *is_unanimous)
{
    static const double LIMIT = 0x1p32;
    double values[2 + 2 * GLOBAL_ARGUMENTS] = {0};
    double *most = values + 2, *least = most + GLOBAL_ARGUMENTS; /* as its distance from LIMIT */
    const enum reason own = distributed_screen(x);
    if (own == REASON_NONE)
        distributed_list_globals(x, most);
    values[1] = own != REASON_NONE || !vote(record, x);
    for (int i = 0; i < GLOBAL_ARGUMENTS; i++)
        least[i] = LIMIT - most[i];
    if (!agree(record, &x->grid, own, values, sizeof values / sizeof *values))
        return false;
    for (int i = 0; i < GLOBAL_ARGUMENTS; i++)
        if (most[i] != LIMIT - least[i])
            record->reason = REASON_BAD_ARGUMENT;
    *is_unanimous = values[1] == 0;
    return record->reason == REASON_NONE;
}
