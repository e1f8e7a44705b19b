#include "linalg/lu/elimination.h"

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
