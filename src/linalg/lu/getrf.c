/* Right-looking within a slab. Each further slab first catches up with the panels before it, which
 * stream in from the caller's array. */
#include "linalg/lu/lu.h"

#include "linalg/algorithms.h"

/* Few rows at a time make many short copies; many leave more to wait for at the end. */
enum { MIN_ROWS_STORED = 256, MAX_ROWS_STORED = 1024, STORES_WANTED = 16 };

static void prepare(const struct sweep *sweep, const struct step *step)
{
    const struct matrix *a = sweep->target;
    const int64_t top = step->diagonal.begin,
                  right = cyclic_columns(&a->dist, sweep->slab.end - 1).end;
    if (!step->streamed)
        factor_panel(sweep, step, (double)(a->user.rows - top) * (double)(right - top));
}

static void update(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    struct queue *queue = sweep_compute(sweep, d);
    const struct cyclic *a = &sweep->target->dist;
    const int64_t top = step->diagonal.begin;
    const struct view panel = view_from_row(step_panel(sweep, step, d), top);
    const struct view left = view_from_row(cyclic_local(a, d, range_before(blocks, step->k)), top);
    const struct view right =
        view_from_row(cyclic_local(a, d, range_from(blocks, step->k + 1)), top);

    queue_laswp(queue, right, step_swaps(sweep, step, d));
    eliminate_downwards(sweep, d, right, view_cols(panel, 0, range_length(step->diagonal)));
    if (matrix_is_in_core(sweep->target))
        queue_laswp(queue, left, step_swaps(sweep, step, d));
    if (step_is_among(step, d, blocks))
        queue_lacpy(queue, UPLO_GENERAL, panel, view_from_row(cyclic_block(a, step->k), top));
}

static int64_t panels_of(const struct workspace *work)
{
    return ceil_div(work->order, work->a.dist.block);
}

/* The rows of L and U down to the last pivot are final, and leave while the rest goes on. But an
 * array on a GPU has no undo copy, so it waits until no launch can fail. */
static int64_t rows_due(const struct workspace *work, int64_t pivots)
{
    const int64_t height =
        round_up(min64(MAX_ROWS_STORED, max64(MIN_ROWS_STORED, work->order / STORES_WANTED)),
                 work->a.dist.block);
    return pivots == work->order ? work->a.user.rows
           : work->a.is_resident ? 0
                                 : pivots / height * height;
}

void lu_store_final_rows(struct workspace *work, struct range pivots)
{
    const struct range rows = {rows_due(work, pivots.begin), rows_due(work, pivots.end)};
    if (range_length(rows) > 0)
        matrix_store_all(&work->a, rows);
}

static void store_final_rows(const struct sweep *sweep, const struct step *step)
{
    lu_store_final_rows(sweep->work, step->diagonal);
}

static void factor_steps(struct workspace *work, struct range slab, struct range steps,
                         step_hook *retire)
{
    sweep_run(&(struct sweep){
        .work = work,
        .target = &work->a,
        .slab = slab,
        .steps = steps,
        .rows = ROWS_DOWN,
        .prepare = prepare,
        .update = update,
        .retire = retire,
    });
}

static void factor_steps_in_core(struct workspace *work, struct range slab, struct range steps,
                                 bool stores)
{
    if (work->plan->factors_alone)
        lu_factor_alone(work, slab, steps, stores);
    else
        factor_steps(work, slab, steps, stores ? store_final_rows : NULL);
}

/* Block columns that arrived late get all the swaps so far at once, as L has had them too. */
static void swap_late_blocks(struct workspace *work, struct range late)
{
    matrix_await(&work->a, late);
    for (int d = 0; d < work->machine->devices; d++)
        queue_laswp(work->machine->device[d].compute, cyclic_local(&work->a.dist, d, late),
                    swaps_of(work->device_pivots[d], 0, late.begin * work->a.dist.block));
}

static void update_late(const struct sweep *sweep, const struct step *step, int d,
                        struct range blocks)
{
    const int64_t top = step->diagonal.begin;
    eliminate_downwards(sweep, d, view_from_row(cyclic_local(&sweep->target->dist, d, blocks), top),
                        view_from_row(step_panel(sweep, step, d), top));
}

static void catch_up(struct workspace *work, struct range late, step_hook *retire)
{
    sweep_run(&(struct sweep){
        .work = work,
        .target = &work->a,
        .slab = late,
        .steps = {0, late.begin},
        .rows = ROWS_DOWN,
        .update = update_late,
        .retire = retire,
    });
}

int64_t lu_factor_while_loading(struct workspace *work)
{
    const struct range all = cyclic_slab(&work->a.dist, 0);
    matrix_load_all(&work->a, all);
    int64_t factored = 0;
    for (int phase = 0; phase < EARLY_PHASES && work->plan->early[phase] > 0; phase++) {
        const struct range arriving = {factored, work->plan->early[phase]};
        if (factored > 0) {
            swap_late_blocks(work, arriving);
            catch_up(work, arriving, NULL);
        }
        factor_steps_in_core(work, range_before(all, arriving.end), arriving, false);
        factored = arriving.end;
    }
    if (factored > 0)
        swap_late_blocks(work, range_from(all, factored));
    return factored;
}

static void factor_in_core(struct workspace *work, bool stores)
{
    const struct range all = cyclic_slab(&work->a.dist, 0);
    const int64_t factored = lu_factor_while_loading(work);
    catch_up(work, range_from(all, factored), stores ? store_final_rows : NULL);
    factor_steps_in_core(work, all, (struct range){factored, panels_of(work)}, stores);
    await_pivots(work);
}

static void replace_block(struct matrix *a, int64_t j)
{
    matrix_store(a, j, (struct range){0, a->user.rows});
    matrix_evict(a, j);
    matrix_load(a, j + a->dist.slab_blocks, a->user.rows);
}

/* Out of core a block column leaves as it was factored, which is how later slabs need it. */
static void store_factored_block(const struct sweep *sweep, const struct step *step)
{
    if (!step->streamed)
        replace_block(sweep->target, step->k);
}

/* Gives those block columns the swaps that came after them. */
static void laswp_in_user_array(struct workspace *work)
{
    if (machine_finish(work->machine) != STATUS_OK)
        return;
    for (int64_t k = 0; k + 1 < panels_of(work); k++) {
        const struct range columns = cyclic_columns(&work->a.dist, k);
        const struct view l =
            view_cols(view_from_row(work->a.user, columns.end), columns.begin, columns.end);
        workspace_laswp_user(work, l, (struct range){columns.end, work->order}, false);
    }
}

static void factor_out_of_core(struct workspace *work)
{
    struct matrix *a = &work->a;
    const int64_t panels = panels_of(work);
    for (int64_t s = 0; s < cyclic_slabs(&a->dist); s++) {
        const struct range slab = cyclic_slab(&a->dist, s);
        matrix_load_all(a, slab);
        factor_steps(work, slab, (struct range){0, min64(panels, slab.end)}, store_factored_block);
        if (work->machine->monitor->status != STATUS_OK)
            return;
        /* A wide matrix has blocks that never become panels. */
        for (int64_t j = max64(panels, slab.begin); j < slab.end; j++)
            replace_block(a, j);
    }
    await_pivots(work);
    laswp_in_user_array(work);
}

void lu_factor_trailing(struct workspace *work, int64_t first)
{
    const struct range all = cyclic_slab(&work->a.dist, 0), trailing = range_from(all, first);
    const int64_t top = cyclic_columns(&work->a.dist, first).begin;
    factor_steps_in_core(work, trailing, trailing, false);
    for (int d = 0; d < work->machine->devices; d++)
        queue_laswp(work->machine->device[d].compute,
                    view_from_row(cyclic_local(&work->a.dist, d, range_before(all, first)), top),
                    swaps_of(work->device_pivots[d], top, work->order));
    await_pivots(work);
}

void lu_factor(struct workspace *work)
{
    if (matrix_is_in_core(&work->a))
        factor_in_core(work, true);
    else
        factor_out_of_core(work);
}

void lu_factor_unless_singular(struct workspace *work)
{
    factor_in_core(work, false);
    if (work->info == 0)
        matrix_store_all(&work->a, (struct range){0, work->a.user.rows});
}

struct method getrf_run(struct workspace *work, const struct call *call)
{
    (void)call;
    lu_factor(work);
    return (struct method){.name = "lu"};
}
