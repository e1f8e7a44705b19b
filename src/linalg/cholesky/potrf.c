/* Right-looking within a slab, which first catches up with the panels before it. In core, the parts
 * of A that arrive first are treated as slabs too. */
#include "linalg/cholesky/cholesky.h"

#include "device/shapes.h"

/* A is the panel from its diagonal down, which starts at row `top` of the matrix. */
/* NOLINTNEXTLINE(misc-no-recursion): halves the columns each time */
static void factor_columns(struct queue *queue, struct view a, int64_t top, int32_t *info)
{
    const bool is_leaf = a.cols <= POTF2_MAX_COLS;
    const int64_t half = is_leaf ? a.cols : half_in_grains(a.cols, POTF2_MAX_COLS);
    const struct view l11 = view_square(a, 0, half), below = view_from_row(a, half);
    const struct view l21 = view_cols(below, 0, half), a22 = view_from_col(below, half);
    if (is_leaf) { /* L21 L11^H = A21 is conj(L21) L11^T = conj(A21) */
        queue_potf2(queue, l11, top, info);
        queue_flip_signs(queue, l21, SIGNS_CONJUGATE);
        queue_trsm(queue, SIDE_RIGHT, UPLO_UPPER, DIAG_NON_UNIT, view_transposed(l11), l21);
        queue_flip_signs(queue, l21, SIGNS_CONJUGATE);
        return;
    }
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
    workspace_count_gpu_panel(work);
    factor_columns(step_panel_queue(sweep, step),
                   view_from_row(step_panel(sweep, step, step->origin), top), top,
                   work->device_info[step->origin]);
    workspace_fetch_info(work, step->origin);
    if (work->info == 0 || work->machine->monitor->status != STATUS_OK)
        return;

    /* The sweep stops here. The rows down to the failed pivot are as LAPACK leaves them. */
    const struct range rows = {top, work->info};
    queue_lacpy(sweep_compute(sweep, step->origin), UPLO_GENERAL,
                view_rows(step_panel(sweep, step, step->origin), top, rows.end),
                view_rows(cyclic_block(&work->a.dist, step->k), top, rows.end));
    matrix_store(&work->a, step->k, rows);
}

static void update(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    struct queue *queue = sweep_compute(sweep, d);
    const struct cyclic *a = &sweep->target->dist;
    for (int64_t j = max64(blocks.begin, step->k); j < blocks.end; j++) {
        if (cyclic_owner(a, j) != d)
            continue;
        const int64_t top = cyclic_columns(a, j).begin;
        const struct view l = view_from_row(step_panel(sweep, step, d), top);
        const struct view c = view_from_row(cyclic_block(a, j), top);
        if (j == step->k)
            queue_lacpy(queue, UPLO_GENERAL, l, c);
        else /* A22 := A22 - L21 L21^H, from the diagonal down */
            queue_gemm(queue, -1, l, view_adjoint(view_rows(l, 0, c.cols)), 1, c);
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
