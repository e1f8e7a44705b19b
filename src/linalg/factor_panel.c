#include "linalg/factor_panel.h"

void apply_factored_columns(struct queue *queue, struct view a, struct view l, struct swaps swaps)
{
    const int64_t width = swaps.count;
    const struct view l11 = view_square(l, 0, width),
                      l21 = view_from_row(view_cols(l, 0, width), width);
    const struct view a12 = view_rows(a, 0, width), a22 = view_from_row(a, width);

    queue_swap_rows(queue, a, swaps);
    queue_solve(queue, a12, l11, UNIT_LOWER);     /* A12 := inv(L11) A12 */
    queue_subtract_product(queue, a22, l21, a12); /* A22 := A22 - L21 A12 */
}

/* In both functions A starts on the diagonal, at row and column `top` of the matrix. */
static void factor_leaf_on_cpu(struct workspace *work, int d, struct view a, int64_t top)
{
    struct queue *queue = work->machine->device[d].panel, *cpu = work->machine->cpu;
    const struct view on_host = workspace_leaf(work, a.rows, a.cols);

    queue_download(queue, on_host, a);
    queue_after(cpu, queue_mark(queue));
    queue_factor(cpu, on_host, swaps_of(work->pivots, top, top + a.cols), &work->first_zero);
    workspace_send_pivots(work, d, queue, (struct range){top, top + a.cols});
    queue_upload(queue, a, on_host);
}

/* NOLINTNEXTLINE(misc-no-recursion): halves the columns each time */
static void factor_columns(struct workspace *work, int d, struct view a, int64_t top)
{
    if (a.cols <= work->plan->leaf) {
        factor_leaf_on_cpu(work, d, a, top);
        return;
    }
    struct queue *queue = work->machine->device[d].panel;
    const int64_t half = half_in_grains(a.cols, work->plan->leaf);
    const struct view left = view_cols(a, 0, half), right = view_from_col(a, half);
    int32_t *pivots = work->device_pivots[d];

    factor_columns(work, d, left, top);
    apply_factored_columns(queue, right, left, swaps_of(pivots, top, top + half));
    factor_columns(work, d, view_from_row(right, half), top + half);
    queue_swap_rows(queue, view_from_row(left, half), swaps_of(pivots, top + half, top + a.cols));
}

void factor_panel(const struct sweep *sweep, const struct step *step)
{
    struct workspace *work = sweep->work;
    const int origin = step->origin;
    const int64_t width = range_length(step->diagonal);
    const struct view a = view_from_row(step_panel(sweep, step, origin), step->diagonal.begin);

    factor_columns(work, origin, view_cols(a, 0, width), step->diagonal.begin);
    /* Only the last panel of a wide matrix has columns beyond its pivots. */
    apply_factored_columns(step_panel_queue(sweep, step), view_from_col(a, width), a,
                           step_swaps(sweep, step, origin));

    /* The panel follows on the same queues, so its arrival vouches for the pivots too. */
    for (int d = 0; d < work->machine->devices; d++)
        if (d != origin)
            workspace_send_pivots(work, d, work->machine->device[d].transfer, step->diagonal);
}
