#include "linalg/lu/inverse.h"

void divide_panel_by_u(const struct sweep *sweep, const struct step *step)
{
    struct queue *queue = step_panel_queue(sweep, step);
    const struct view panel = step_panel(sweep, step, step->origin);
    const struct view saved = saved_diagonal(sweep, step, step->origin);

    queue_lacpy(queue, UPLO_GENERAL, step_rows_of(step, panel), saved);
    queue_laset(queue, UPLO_GENERAL, 0, -1, step_rows_of(step, panel));
    queue_trsm(queue, SIDE_RIGHT, UPLO_UPPER, DIAG_NON_UNIT, saved,
               view_rows(panel, 0, step->diagonal.end));
}

void take_row_block(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    struct queue *queue = sweep_compute(sweep, d);
    const struct view rows = step_rows_of(step, cyclic_local(&sweep->target->dist, d, blocks));
    queue_lacpy(queue, UPLO_GENERAL, rows, row_block_of(step, d, blocks));
    queue_laset(queue, UPLO_GENERAL, 0, 0, rows);
}

void eliminate_upwards(const struct sweep *sweep, const struct step *step, int d,
                       struct range blocks)
{
    const int64_t end = step->diagonal.end;
    take_row_block(sweep, step, d, blocks);
    sweep_gemm(sweep, d, view_rows(step_panel(sweep, step, d), 0, end),
               row_block_of(step, d, blocks),
               view_rows(cyclic_local(&sweep->target->dist, d, blocks), 0, end));
}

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
