#include "linalg/lu/elimination.h"

void divide_panel_by_u(const struct sweep *sweep, const struct step *step)
{
    struct queue *queue = step_panel_queue(sweep, step);
    const struct view panel = step_panel(sweep, step, step->origin);
    const struct view saved = saved_diagonal(sweep, step, step->origin);

    queue_copy(queue, saved, step_rows_of(step, panel));
    queue_laset(queue, step_rows_of(step, panel), -1);
    queue_trsm_right(queue, view_rows(panel, 0, step->diagonal.end), saved, UPPER);
}

void take_row_block(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    struct queue *queue = sweep_compute(sweep, d);
    const struct view rows = step_rows_of(step, cyclic_local(&sweep->target->dist, d, blocks));
    queue_copy(queue, row_block_of(step, d, blocks), rows);
    queue_laset(queue, rows, 0);
}

void eliminate_upwards(const struct sweep *sweep, const struct step *step, int d,
                       struct range blocks)
{
    const int64_t end = step->diagonal.end;
    take_row_block(sweep, step, d, blocks);
    sweep_gemm(sweep, d, view_rows(cyclic_local(&sweep->target->dist, d, blocks), 0, end),
               view_rows(step_panel(sweep, step, d), 0, end), row_block_of(step, d, blocks));
}
