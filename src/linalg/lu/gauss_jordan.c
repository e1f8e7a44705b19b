/* One step, with the factored panel [A01; LU11; L21] and the swapped block row [A10 A11 A12]:
 *
 *   G := [A01 inv(U11); -inv(U11); L21]
 *   R := inv(L11) [A10 I A12]
 *   A := (A with that block row and column zeroed) - G R
 *
 * so a single GEMM eliminates above and below, and forms the new block row and column too.
 *
 * Wide steps are long enough to hide a late panel and more launches. They form all of R in one
 * solve, and the block row and column apart, which skips the zeros of inv(U11) and inv(L11).
 *
 * No column is final before the last step. So the last steps may be deferred: their panels are
 * made first and kept in A, and then applied to a slab at a time, which leaves at once. */
#include "linalg/lu/inverse.h"
#include "linalg/lu/lu.h"

/* How many block columns LU had factored, and swapped all rows for, before the sweep began. */
static int64_t factored_blocks(const struct sweep *sweep)
{
    return *(const int64_t *)sweep->options;
}

static bool has_factors(const struct sweep *sweep, const struct step *step)
{
    return step->k < factored_blocks(sweep);
}

static void prepare(const struct sweep *sweep, const struct step *step)
{
    queue_laset(step_panel_queue(sweep, step), UPLO_GENERAL, 0, 0,
                cyclic_block(&sweep->target->dist, step->k));
    if (!has_factors(sweep, step))
        factor_panel(sweep, step, (double)sweep->work->order * (double)sweep->work->order);
    divide_panel_by_u(sweep, step);
}

static void form_r(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    struct queue *queue = sweep_compute(sweep, d);
    const struct view r = row_block_of(step, d, blocks);
    const struct view lower =
        view_from_row(cyclic_local(&sweep->target->dist, d, blocks), step->diagonal.begin);

    if (!has_factors(sweep, step) && sweep->work->plan->merges_update) {
        queue_extract_rows(queue, r, lower, step_swaps(sweep, step, d));
    } else {
        if (!has_factors(sweep, step))
            queue_laswp(queue, lower, step_swaps(sweep, step, d));
        take_row_block(sweep, step, d, blocks);
    }
    if (step_is_among(step, d, blocks))
        queue_laset(queue, UPLO_GENERAL, 0, 1, row_block_of(step, d, range_of_one(step->k)));
    queue_trsm(queue, SIDE_LEFT, UPLO_LOWER, DIAG_UNIT, saved_diagonal(sweep, step, d), r);
}

/* A triangle in a GEMM is cut into strips of this many columns. */
static int64_t strip_cols(const struct queue *queue)
{
    return 2 * queue->trsm_rows;
}

static bool has_wide_steps(const struct workspace *work)
{
    return work->plan->block > 4 * strip_cols(work->machine->device[0].compute);
}

/* C := C - A T, for a lower triangular T whose zeros are stored. */
static void gemm_with_lower(struct queue *queue, struct view a, struct view t, struct view c,
                            int64_t strip)
{
    for (int64_t begin = 0; begin < t.cols; begin += strip) {
        const int64_t end = min64(t.cols, begin + strip);
        queue_gemm(queue, -1, view_from_col(a, begin),
                   view_from_row(view_cols(t, begin, end), begin), 1, view_cols(c, begin, end));
    }
}

/* A := A - G R. In parts, the rows above, beside and below the diagonal block go separately. */
static void subtract_g_r(const struct sweep *sweep, const struct step *step, int d,
                         struct range blocks)
{
    struct queue *queue = sweep_compute(sweep, d);
    const struct view a = cyclic_local(&sweep->target->dist, d, blocks),
                      g = step_panel(sweep, step, d), r = row_block_of(step, d, blocks);
    const bool skips_zeros = has_wide_steps(sweep->work) && a.cols > 2 * step->cols;
    if (sweep->work->plan->merges_update && !skips_zeros) {
        sweep_gemm(sweep, d, g, r, a);
        return;
    }
    const int64_t begin = step->diagonal.begin, end = step->diagonal.end;
    sweep_gemm(sweep, d, view_rows(g, 0, begin), r, view_rows(a, 0, begin));
    gemm_with_lower(queue, view_transposed(r), view_transposed(step_rows_of(step, g)),
                    view_transposed(step_rows_of(step, a)),
                    skips_zeros ? strip_cols(queue) : step->cols);
    sweep_gemm(sweep, d, view_from_row(g, end), r, view_from_row(a, end));
}

static void begin_wide_update(const struct sweep *sweep, const struct step *step, int d,
                              struct range blocks)
{
    if (!has_factors(sweep, step))
        form_r(sweep, step, d, blocks);
}

static void eliminate(const struct sweep *sweep, const struct step *step, int d,
                      struct range blocks)
{
    struct queue *queue = sweep_compute(sweep, d);
    const bool is_wide = has_wide_steps(sweep->work);
    if (!sweep->begin_update || has_factors(sweep, step))
        form_r(sweep, step, d, blocks);
    if (!is_wide || !step_is_among(step, d, blocks)) {
        subtract_g_r(sweep, step, d, blocks);
        return;
    }
    subtract_g_r(sweep, step, d, range_before(blocks, step->k));
    gemm_with_lower(queue, step_panel(sweep, step, d), row_block_of(step, d, range_of_one(step->k)),
                    cyclic_block(&sweep->target->dist, step->k), strip_cols(queue));
    subtract_g_r(sweep, step, d, range_from(blocks, step->k + 1));
}

static void update(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    if (!has_factors(sweep, step)) {
        eliminate(sweep, step, d, blocks);
        return;
    }
    /* LU has already eliminated below the diagonal in its own columns. */
    const struct range right = range_from(blocks, step->k + 1);
    eliminate(sweep, step, d, range_before(blocks, step->k + 1));
    eliminate_upwards(sweep, step, d, range_before(right, factored_blocks(sweep)));
    eliminate(sweep, step, d, range_from(right, factored_blocks(sweep)));
}

static void update_upwards(const struct sweep *sweep, const struct step *step, int d,
                           struct range blocks)
{
    eliminate_upwards(sweep, step, d, range_from(blocks, step->k + 1));
    if (!step_is_among(step, d, blocks))
        return;
    /* G takes the block column's place, but for its zeros, where L11 stays. */
    const struct view g = step_panel(sweep, step, d),
                      a = cyclic_block(&sweep->target->dist, step->k);
    const int64_t top = step->diagonal.begin;
    queue_lacpy(sweep_compute(sweep, d), UPLO_GENERAL, view_rows(g, 0, top), view_rows(a, 0, top));
    queue_lacpy(sweep_compute(sweep, d), UPLO_UPPER, step_rows_of(step, g), step_rows_of(step, a));
}

static void prepare_deferred(const struct sweep *sweep, const struct step *step)
{
    struct queue *queue = step_panel_queue(sweep, step);
    const struct view diagonal = step_rows_of(step, step_panel(sweep, step, step->origin));
    queue_lacpy(queue, UPLO_GENERAL, diagonal, saved_diagonal(sweep, step, step->origin));
    queue_laset(queue, UPLO_LOWER, 0, 0, view_from_row(diagonal, 1));
    if (range_holds(sweep->slab, step->k))
        queue_laset(queue, UPLO_GENERAL, 0, 0, cyclic_block(&sweep->target->dist, step->k));
}

static void update_deferred(const struct sweep *sweep, const struct step *step, int d,
                            struct range blocks)
{
    eliminate(sweep, step, d, range_before(blocks, step->k + 1));
}

/* LU has factored the block columns `steps`, which are the last. */
static void run_deferred_steps(struct workspace *work, struct range steps)
{
    struct sweep sweep = {.work = work,
                          .target = &work->a,
                          .slab = steps,
                          .steps = steps,
                          .rows = ROWS_UP,
                          .options = &steps.end,
                          .prepare = divide_panel_by_u,
                          .update = update_upwards};
    sweep_run(&sweep);
    sweep.rows = ROWS_SAVED;
    sweep.prepare = prepare_deferred;
    sweep.update = update_deferred;
    for (int64_t j = 0; j < steps.end;) {
        const int64_t end = min64(steps.begin, j + work->plan->deferred_slab);
        sweep.slab = j < steps.begin ? (struct range){j, end} : steps;
        sweep_run(&sweep);
        for (; j < sweep.slab.end; j++)
            matrix_store(&work->a, j, (struct range){0, work->order});
    }
}

static bool finish_with_deferred_steps(struct workspace *work, struct range steps)
{
    permute_when_stored(work, &work->a);
    run_deferred_steps(work, steps);
    if (inverse_check_passes(work))
        return true;
    if (machine_finish(work->machine) == STATUS_OK && work->undo)
        undo_restore(work->undo);
    memset(work->a.column_order, 0, sizeof work->a.column_order);
    return false;
}

bool gauss_jordan_invert(struct workspace *work)
{
    const struct range all = cyclic_slab(&work->a.dist, 0);
    const int64_t deferred = work->plan->deferred > 0 ? work->plan->deferred : all.end;
    assert(matrix_is_in_core(&work->a));

    matrix_load_all(&work->a, all);
    inverse_check_begin(work);
    /* Only LU can start without all the columns: it keeps the panels that the others will need. */
    const int64_t factored = lu_factor_while_loading(work);
    /* A stolen GEMM would have to wait for all of R. */
    const bool forms_r_at_once = has_wide_steps(work) && work->plan->steal == 0;
    sweep_run(&(struct sweep){
        .work = work,
        .target = &work->a,
        .slab = all,
        .steps = {0, deferred},
        .rows = ROWS_SAVED,
        .stops_at_zero_pivot = true,
        .options = &factored,
        .prepare = prepare,
        .begin_update = forms_r_at_once ? begin_wide_update : NULL,
        .update = update,
    });
    if (deferred < all.end && workspace_can_go_on(work))
        lu_factor_trailing(work, deferred);
    else
        await_pivots(work);
    if (!workspace_can_go_on(work)) /* after a failure the pivots may be anything */
        return true;
    inverse_check_take_pivots(work);
    if (deferred < all.end)
        return finish_with_deferred_steps(work, range_from(all, deferred));
    if (!inverse_check_passes(work))
        return false;
    store_inverse(work);
    return true;
}
