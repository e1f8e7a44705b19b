/* X overwrites L on the devices before the second sweep has used it. The caller's array still has
 * it, though, so each block row of L is read from there when its step comes. */
#include "linalg/lu/inverse.h"

#include "linalg/algorithms.h"

/* Neither sweep needs a block column below its diagonal block. */
static void load_upper(struct matrix *a, int64_t j)
{
    matrix_load(a, j, (j + 1) * a->dist.block);
}

static void load_upper_slab(struct matrix *a, struct range slab)
{
    for (int64_t j = slab.begin; j < slab.end; j++)
        load_upper(a, j);
}

/* First sweep. A finished panel is a block column of -Y, and is stored as that. */

static void prepare_first(const struct sweep *sweep, const struct step *step)
{
    if (step->streamed)
        queue_laset(step_panel_queue(sweep, step), UPLO_LOWER, 0, 0,
                    view_from_row(step_rows_of(step, step_panel(sweep, step, step->origin)), 1));
    else
        divide_panel_by_u(sweep, step);
}

static void update_first(const struct sweep *sweep, const struct step *step, int d,
                         struct range blocks)
{
    eliminate_upwards(sweep, step, d, range_from(blocks, step->k + 1));
    if (!step_is_among(step, d, blocks))
        return;
    struct queue *queue = sweep_compute(sweep, d);
    const struct view own = cyclic_block(&sweep->target->dist, step->k),
                      panel = step_panel(sweep, step, d);
    queue_lacpy(queue, UPLO_GENERAL, view_rows(panel, 0, step->diagonal.begin),
                view_rows(own, 0, step->diagonal.begin));
    queue_lacpy(queue, UPLO_UPPER, step_rows_of(step, panel), step_rows_of(step, own));
}

/* The last slab stays, as the second sweep starts with it. */
static void retire_first(const struct sweep *sweep, const struct step *step)
{
    struct matrix *a = sweep->target;
    if (step->streamed || sweep->slab.end == cyclic_blocks(&a->dist))
        return;
    matrix_store(a, step->k, (struct range){0, step->diagonal.end});
    matrix_evict(a, step->k);
    load_upper(a, step->k + a->dist.slab_blocks);
}

static void invert_u(struct workspace *work, struct range slab)
{
    load_upper_slab(&work->a, slab);
    sweep_run(&(struct sweep){
        .work = work,
        .target = &work->a,
        .slab = slab,
        .steps = {0, slab.end},
        .rows = ROWS_UP,
        .prepare = prepare_first,
        .update = update_first,
        .retire = retire_first,
    });
}

/* Second sweep, from right to left. A finished panel is a block column of X. */

static void fetch_row_of_l(const struct sweep *sweep, const struct step *step)
{
    const struct matrix *a = sweep->target;
    const struct range blocks = range_before(sweep->slab, step->k + 1);
    for (int d = 0; d < a->dist.devices; d++)
        panel_await_vacancy(step->panel, d, matrix_lane(a, d, LANE_PANELS));
    for (int64_t j = blocks.begin; j < blocks.end; j++) {
        const int d = cyclic_owner(&a->dist, j);
        matrix_read(a, d, row_block_of(step, d, range_of_one(j)), step->diagonal, j);
    }
}

static void prepare_second(const struct sweep *sweep, const struct step *step)
{
    for (int d = 0; d < sweep->work->machine->devices; d++)
        queue_finish(matrix_lane(sweep->target, d, LANE_PANELS));
    if (!step->streamed) /* X1 := X1 inv(L11) */
        queue_trsm(step_panel_queue(sweep, step), SIDE_RIGHT, UPLO_LOWER, DIAG_UNIT,
                   row_block_of(step, step->origin, range_of_one(step->k)),
                   step_panel(sweep, step, step->origin));
}

static void update_second(const struct sweep *sweep, const struct step *step, int d,
                          struct range blocks)
{
    struct queue *queue = sweep_compute(sweep, d);
    const struct cyclic *x = &sweep->target->dist;
    const struct range left = range_before(blocks, step->k);
    const struct view x1 = step_panel(sweep, step, d), l10 = row_block_of(step, d, left);

    sweep_gemm(sweep, d, x1, l10, cyclic_local(x, d, left)); /* X0 := X0 - X1 L10 */
    if (step_is_among(step, d, blocks))
        queue_lacpy(queue, UPLO_GENERAL, x1, cyclic_block(x, step->k));
}

static void retire_second(const struct sweep *sweep, const struct step *step)
{
    struct matrix *a = sweep->target;
    if (step->streamed || matrix_is_in_core(a))
        return;
    matrix_store(a, step->k, (struct range){0, a->user.rows});
    matrix_evict(a, step->k);
    load_upper(a, step->k - a->dist.slab_blocks);
}

static void divide_by_l(struct workspace *work, struct range slab)
{
    struct matrix *a = &work->a;
    load_upper_slab(a, slab);
    matrix_await(a, slab);
    for (int64_t j = slab.begin; j < slab.end; j++) {
        struct queue *queue = work->machine->device[cyclic_owner(&a->dist, j)].compute;
        const struct view y = cyclic_block(&a->dist, j);
        const struct range diagonal = cyclic_columns(&a->dist, j);
        queue_flip_signs(queue, view_rows(y, 0, diagonal.end), SIGNS_NEGATE);
        queue_laset(queue, UPLO_LOWER, 0, 0, view_from_row(y, diagonal.begin + 1));
    }
    sweep_run(&(struct sweep){
        .work = work,
        .target = a,
        .slab = slab,
        .steps = {slab.begin, cyclic_blocks(&a->dist)},
        .backward = true,
        .rows = ROWS_ALL,
        .fetch = fetch_row_of_l,
        .prepare = prepare_second,
        .update = update_second,
        .retire = retire_second,
    });
}

/* inv(A) = X P. Out of core X is in the caller's array already: had its columns gone straight to
 * their places, they would have landed on parts of L still to be read. */
static void permute_columns(struct workspace *work)
{
    struct matrix *a = &work->a;
    if (matrix_is_in_core(a)) {
        store_inverse(work);
        return;
    }
    machine_finish(work->machine);
    workspace_laswp_user(work, view_transposed(a->user), (struct range){0, work->order}, true);
}

void invert_in_two_sweeps(struct workspace *work)
{
    const _Atomic(enum status) *status = &work->machine->monitor->status;
    const int64_t slabs = cyclic_slabs(&work->a.dist);
    for (int64_t s = 0; s < slabs && *status == STATUS_OK; s++)
        invert_u(work, cyclic_slab(&work->a.dist, s));
    for (int64_t s = slabs - 1; s >= 0 && *status == STATUS_OK; s--)
        divide_by_l(work, cyclic_slab(&work->a.dist, s));
    if (*status == STATUS_OK)
        permute_columns(work);
}

struct method getri_run(struct workspace *work, const struct call *call)
{
    work->info = workspace_first_zero(work, call);
    if (!workspace_can_go_on(work))
        return (struct method){.name = "none"};
    invert_in_two_sweeps(work);
    return (struct method){.name = "two-sweeps"};
}
