/* Right-looking within a slab. Each further slab first catches up with the panels before it, which
 * stream in from the caller's array. */
#include "linalg/lu.h"

#include "linalg/factor_panel.h"

/* Fewer rows would make many short copies. */
enum { MIN_ROWS_STORED = 256 };

static void prepare(const struct sweep *sweep, const struct step *step)
{
    if (!step->streamed)
        factor_panel(sweep, step);
}

static void update(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    struct queue *queue = sweep_compute(sweep, d);
    const struct cyclic *a = &sweep->target->at;
    const int64_t top = step->diagonal.begin;
    const struct view panel = view_from_row(step_panel(sweep, step, d), top);
    const struct view left = view_from_row(cyclic_share(a, d, range_before(blocks, step->k)), top);
    const struct view right =
        view_from_row(cyclic_share(a, d, range_from(blocks, step->k + 1)), top);

    apply_factored_columns(queue, right, panel, step_swaps(sweep, step, d));
    if (matrix_is_in_core(sweep->target))
        queue_swap_rows(queue, left, step_swaps(sweep, step, d));
    if (step_is_among(step, d, blocks))
        queue_copy(queue, view_from_row(cyclic_block(a, step->k), top), panel);
}

/* The rows of L and U down to the diagonal block are final, and leave while the rest goes on. */
static void store_final_rows(const struct sweep *sweep, const struct step *step)
{
    struct matrix *a = sweep->target;
    const int64_t steps_per_store = ceil_div(MIN_ROWS_STORED, a->at.block);
    const bool is_last = step->k + 1 == sweep->steps.end;
    if (!is_last && (step->k + 1) % steps_per_store != 0)
        return;
    const struct range rows = {(step->k - step->k % steps_per_store) * a->at.block,
                               is_last ? a->home.rows : step->diagonal.end};
    for (int64_t j = sweep->slab.begin; j < sweep->slab.end; j++)
        matrix_store(a, j, rows, NULL);
}

static void replace_block(struct matrix *a, int64_t j)
{
    matrix_store(a, j, (struct range){0, a->home.rows}, NULL);
    matrix_evict(a, j);
    matrix_load(a, j + a->at.slab_blocks, a->home.rows);
}

/* Out of core a block column leaves as it was factored, which is how later slabs need it. */
static void store_factored_block(const struct sweep *sweep, const struct step *step)
{
    if (!step->streamed)
        replace_block(sweep->target, step->k);
}

/* Gives those block columns the swaps that came after them. */
static void swap_rows_at_home(struct workspace *work, int64_t panels)
{
    machine_finish(work->machine);
    for (int64_t k = 0; k + 1 < panels; k++) {
        const struct range columns = cyclic_columns(&work->a.at, k);
        const struct view l =
            view_cols(view_from_row(work->a.home, columns.end), columns.begin, columns.end);
        queue_swap_rows(work->machine->cpu, l, swaps_of(work->pivots, columns.end, work->order));
    }
}

void lu_factor(struct workspace *work)
{
    struct matrix *a = &work->a;
    const bool in_core = matrix_is_in_core(a);
    const int64_t panels = ceil_div(work->order, a->at.block);

    for (int64_t s = 0; s < cyclic_slabs(&a->at); s++) {
        const struct range slab = cyclic_slab(&a->at, s);
        matrix_load_all(a, slab);
        sweep_run(&(struct sweep){
            .work = work,
            .target = a,
            .slab = slab,
            .steps = {0, min64(panels, slab.end)},
            .rows = ROWS_DOWN,
            .prepare = prepare,
            .update = update,
            .retire = in_core ? store_final_rows : store_factored_block,
        });
        if (work->machine->monitor->status != STATUS_OK)
            return;
        /* A wide matrix has blocks that never become panels. */
        for (int64_t j = max64(panels, slab.begin); !in_core && j < slab.end; j++)
            replace_block(a, j);
    }
    if (!in_core)
        swap_rows_at_home(work, panels);
}
