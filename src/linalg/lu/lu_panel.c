#include "linalg/lu/lu.h"

struct factoring {
    struct workspace *work;
    int d;
    struct queue *queue;
    struct view a; /* the panel from its diagonal down, which starts at row `top` of the matrix */
    int64_t top;
    bool on_cpu;
    int64_t leaf;
};

struct gemm_operands trsm_block_row(struct queue *queue, struct view a, struct view l)
{
    const struct view l11 = view_rows(l, 0, l.cols), l21 = view_from_row(l, l.cols);
    const struct view a12 = view_rows(a, 0, l.cols), a22 = view_from_row(a, l.cols);

    queue_trsm(queue, SIDE_LEFT, UPLO_LOWER, DIAG_UNIT, l11, a12); /* A12 := inv(L11) A12 */
    return (struct gemm_operands){a22, l21, a12};
}

void eliminate_downwards(const struct sweep *sweep, int d, struct view a, struct view l)
{
    const struct gemm_operands rest = trsm_block_row(sweep_compute(sweep, d), a, l);
    sweep_gemm(sweep, d, rest.a, rest.b, rest.c);
}

/* Either way, a leaf's swaps go across the whole panel. */
static void factor_leaf(const struct factoring *f, int64_t first, int64_t last)
{
    struct workspace *work = f->work;
    const struct range pivots = {f->top + first, f->top + last};
    const struct swaps swaps = swaps_of(work->device_pivots[f->d], pivots.begin, pivots.end);
    const struct view rows = view_from_row(f->a, first), leaf = view_cols(rows, first, last);
    if (!f->on_cpu) {
        queue_getf2_in_panel(f->queue, rows, first, swaps, work->device_info[f->d]);
        return;
    }
    struct queue *cpu = work->machine->cpu;
    const struct view on_host = workspace_leaf(work, leaf.rows, leaf.cols);
    steal_until(&work->steal, f->queue);
    const struct fence leaving = work->pacer ? queue_mark(f->queue) : (struct fence){0};
    queue_download(f->queue, on_host, leaf);
    pacer_await_leaf(work->pacer, leaving, queue_mark(f->queue));
    queue_after(cpu, queue_mark(f->queue));
    queue_getf2(cpu, on_host, swaps_of(work->pivots, pivots.begin, pivots.end), &work->info);
    workspace_send_pivots(work, f->d, f->queue, pivots);
    queue_laswp(f->queue, rows, swaps);
    queue_upload(f->queue, leaf, on_host);
}

static void update_columns(const struct factoring *f, int64_t first, int64_t middle, int64_t last)
{
    const struct view rows = view_from_row(f->a, first);
    const struct gemm_operands rest =
        trsm_block_row(f->queue, view_cols(rows, middle, last), view_cols(rows, first, middle));
    queue_gemm(f->queue, -1, rest.a, rest.b, 1, rest.c);
}

/* NOLINTNEXTLINE(misc-no-recursion): halves the columns each time */
static void factor_columns(const struct factoring *f, int64_t first, int64_t last)
{
    if (last - first <= f->leaf) {
        factor_leaf(f, first, last);
        return;
    }
    const int64_t middle = first + half_in_grains(last - first, f->leaf);
    factor_columns(f, first, middle);
    update_columns(f, first, middle, last);
    factor_columns(f, middle, last);
}

/* Other devices need them. */
static bool fetches_each_panels_pivots(const struct workspace *work)
{
    return work->machine->devices > 1;
}

/* The panel follows on the same queues, so its arrival vouches for the pivots too. */
static void spread_pivots(const struct factoring *f, struct range pivots)
{
    const struct machine *machine = f->work->machine;
    if (!f->on_cpu && fetches_each_panels_pivots(f->work)) {
        steal_until(&f->work->steal, f->queue);
        workspace_fetch_pivots(f->work, f->d, pivots);
    }
    for (int d = 0; d < machine->devices; d++)
        if (d != f->d)
            workspace_send_pivots(f->work, d, machine->device[d].transfer, pivots);
}

void factor_panel(const struct sweep *sweep, const struct step *step, double beside)
{
    struct workspace *work = sweep->work;
    const struct plan *plan = work->plan;
    const int64_t top = step->diagonal.begin, width = range_length(step->diagonal);
    const struct view a = view_from_row(step_panel(sweep, step, step->origin), top);
    const bool on_cpu = plan_factors_on_cpu(plan, a.type, a.rows, step->k == 0 ? 0 : beside);
    const int64_t leaf = on_cpu ? plan->leaf : plan_gpu_leaf(plan, a.type, a.rows);
    const struct factoring f = {work,   step->origin, step_panel_queue(sweep, step), a, top,
                                on_cpu, leaf};

    if (on_cpu)
        work->cpu_panels++;
    else
        workspace_count_gpu_panel(work);

    if (on_cpu)
        pacer_begin_panel(work->pacer, cyclic_owner(&work->a.dist, step->k + 1),
                          &step->panel->arrived[step->origin]);
    factor_columns(&f, 0, width);
    if (!on_cpu || step->k + 1 == sweep->steps.end)
        pacer_end_panels(work->pacer);
    update_columns(&f, 0, width, a.cols); /* only a wide matrix's last panel has more columns */
    spread_pivots(&f, step->diagonal);
}

void factor_panel_alone(struct workspace *work, struct view a, int64_t top)
{
    const struct factoring f = {work, 0,   work->machine->device[0].panel,
                                a,    top, .leaf = plan_gpu_leaf(work->plan, a.type, a.rows)};
    workspace_count_gpu_panel(work);
    factor_columns(&f, 0, a.cols);
}

void await_pivots(struct workspace *work)
{
    if (work->gpu_panels == 0)
        return;
    if (!fetches_each_panels_pivots(work))
        workspace_fetch_pivots(work, 0, (struct range){0, work->order});
    for (int d = 0; d < work->machine->devices; d++)
        workspace_fetch_info(work, d);
}
