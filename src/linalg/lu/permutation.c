#include "linalg/lu/permutation.h"

void list_permutation(const struct workspace *work, bool is_inverse)
{
    int32_t *columns = work->columns;
    for (int32_t j = 0; j < work->order; j++)
        columns[j] = j;
    for (int64_t swap = 0; swap < work->order; swap++) {
        const int64_t j = is_inverse ? work->order - 1 - swap : swap;
        const int32_t other = work->pivots[j] - 1, held = columns[j];
        columns[j] = columns[other];
        columns[other] = held;
    }
}

void permute_when_stored(struct workspace *work, struct matrix *x)
{
    if (x->user.by_rows && !x->is_resident) { /* staging scatters only contiguous columns */
        work->unpermuted = x;
        return;
    }
    int32_t *columns = work->columns;
    list_permutation(work, false);
    const struct range all = {0, work->order};
    for (int d = 0; d < work->machine->devices; d++) {
        x->column_order[d] = x->is_resident ? work->device_columns[d] : columns;
        if (x->is_resident)
            queue_upload(matrix_lane(x, d, LANE_OUT), indices_as_view(work->device_columns[d], all),
                         indices_as_view(columns, all));
    }
}

void store_inverse(struct workspace *work)
{
    permute_when_stored(work, &work->a);
    matrix_store_all(&work->a, (struct range){0, work->order});
}
