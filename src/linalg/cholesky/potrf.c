/* Right-looking within a slab, which first catches up with the panels before it. In core, the parts
 * of A that arrive first are treated as slabs too. */
#include "linalg/cholesky/cholesky.h"

#include "device/shapes.h"

/* A is the panel from its diagonal down, which starts at row `top` of the matrix. */
/* NOLINTNEXTLINE(misc-no-recursion): halves the columns each time */
static void factor_columns(struct queue *queue, struct view a, int64_t top, int32_t *info)
{
    if (a.cols <= POTF2_MAX_COLS) {
        queue_potf2(queue, a, top, info);
        return;
    }
    const int64_t half = half_in_grains(a.cols, POTF2_MAX_COLS);
    const struct view below = view_from_row(a, half);
    const struct view l21 = view_cols(below, 0, half), a22 = view_from_col(below, half);
    factor_columns(queue, view_cols(a, 0, half), top, info);
    queue_gemm(queue, -1, l21, view_adjoint(view_rows(l21, 0, a22.cols)), 1, a22);
    factor_columns(queue, a22, top + half, info);
}

static bool is_new(const struct sweep *sweep, const struct step *step)
{
    return step->k >= sweep->slab.begin;
}

static void prepare(const struct sweep *sweep, const struct step *step)
{
    if (!is_new(sweep, step))
        return;
    struct workspace *work = sweep->work;
    const int64_t top = step->diagonal.begin;
    struct queue *queue = step_panel_queue(sweep, step);
    const struct view panel = view_from_row(step_panel(sweep, step, step->origin), top);
    workspace_count_gpu_panel(work);
    factor_columns(queue, panel, top, work->device_info[step->origin]);
    workspace_fetch_info(work, step->origin);
    queue_lacpy(queue, UPLO_GENERAL, panel,
                view_from_row(cyclic_block(&work->a.dist, step->k), top));
    if (work->info == 0 || work->machine->monitor->status != STATUS_OK)
        return;

    /* The sweep stops here. The rows down to the failed pivot are as LAPACK leaves them. */
    queue_after(sweep_compute(sweep, step->origin), queue_mark(queue));
    matrix_store(&work->a, step->k, (struct range){top, work->info});
}

static void update(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    struct queue *queue = sweep_compute(sweep, d);
    const struct cyclic *a = &sweep->target->dist;
    const struct view panel = step_panel(sweep, step, d);

    /* A lone device's blocks are neighbours in the matrix too, and make one trapezoid. */
    const struct range right = range_from(blocks, step->k + 1);
    const int64_t together = a->devices == 1 ? range_length(right) : 1;
    for (int64_t j = right.begin; j < right.end; j += together) {
        const int64_t top = cyclic_columns(a, j).begin;
        const struct view l = view_from_row(panel, top);
        const struct view c =
            view_from_row(cyclic_local(a, d, (struct range){j, j + together}), top);
        queue_gemmt(queue, l, view_adjoint(view_rows(l, 0, c.cols)), c,
                    a->block); /* A22 := A22 - L21 L21^H */
    }
}

static void store_block(const struct sweep *sweep, const struct step *step)
{
    struct matrix *a = sweep->target;
    if (!is_new(sweep, step))
        return;
    matrix_store(a, step->k, (struct range){0, a->user.rows});
    if (matrix_is_in_core(a))
        return;
    matrix_evict(a, step->k);
    matrix_load(a, step->k + a->dist.slab_blocks, a->user.rows);
}

static void factor_slab(struct workspace *work, struct range slab)
{
    if (range_length(slab) > 0 && workspace_can_go_on(work))
        sweep_run(&(struct sweep){
            .work = work,
            .target = &work->a,
            .slab = slab,
            .steps = {0, slab.end},
            .rows = ROWS_DOWN,
            .stops_at_zero_pivot = true,
            .prepare = prepare,
            .update = update,
            .retire = store_block,
        });
}

/* A GEMM would spread a NaN from there. */
static void make_diagonal_real(void *context, int64_t j)
{
    const struct matrix *a = context;
    queue_make_diagonal_real(
        a->machine->device[cyclic_owner(&a->dist, j)].compute,
        view_from_row(cyclic_block(&a->dist, j), cyclic_columns(&a->dist, j).begin));
}

void cholesky_factor(struct workspace *work)
{
    struct matrix *a = &work->a;
    a->on_arrival = make_diagonal_real;
    a->arrival_context = a;
    for (int64_t s = 0; s < cyclic_slabs(&a->dist) && workspace_can_go_on(work); s++) {
        struct range rest = cyclic_slab(&a->dist, s);
        matrix_load_all(a, rest);
        for (int phase = 0; phase < EARLY_PHASES; phase++) {
            factor_slab(work, range_before(rest, work->plan->early[phase]));
            rest = range_from(rest, work->plan->early[phase]);
        }
        factor_slab(work, rest);
    }
}
