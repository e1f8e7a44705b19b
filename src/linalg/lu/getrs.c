#include "linalg/lu/lu.h"

#include "linalg/algorithms.h"
#include "linalg/lu/inverse.h"
#include "linalg/sweep.h"

struct substitution {
    enum uplo uplo;
    enum diag diag;
    bool b_is_lower; /* so the blocks right of the diagonal are still zero, and stay so */
};

static void update(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    const struct substitution *options = sweep->options;
    struct queue *queue = sweep_compute(sweep, d);
    const struct view t = step_panel(sweep, step, d);
    const struct view b = cyclic_local(
        &sweep->target->dist, d, options->b_is_lower ? range_before(blocks, step->k + 1) : blocks);
    const struct range rest = sweep->backward ? (struct range){0, step->diagonal.begin}
                                              : (struct range){step->diagonal.end, b.rows};
    const struct view b1 = step_rows_of(step, b), b2 = view_rows(b, rest.begin, rest.end);
    const struct view t11 = step_rows_of(step, t), t21 = view_rows(t, rest.begin, rest.end);

    queue_trsm(queue, SIDE_LEFT, options->uplo, options->diag, t11, b1); /* B1 := inv(T11) B1 */
    sweep_gemm(sweep, d, t21, b1, b2);                                   /* B2 := B2 - T21 B1 */
}

static void substitute(struct workspace *work, struct range slab, struct substitution options)
{
    const bool lower = options.uplo == UPLO_LOWER;
    sweep_run(&(struct sweep){
        .work = work,
        .target = &work->b,
        .slab = slab,
        .steps = {options.b_is_lower ? slab.begin : 0, cyclic_blocks(&work->a.dist)},
        .backward = !lower,
        .rows = lower ? ROWS_DOWN : ROWS_UP,
        .options = &options,
        .update = update,
    });
}

static void store_slab(struct matrix *b, struct range slab)
{
    for (int64_t j = slab.begin; j < slab.end; j++) {
        matrix_store(b, j, (struct range){0, b->user.rows});
        matrix_evict(b, j);
    }
}

/* What comes before and after the triangles. With P A = L U,
 *   A X = B      is  X = inv(U) inv(L) P B,
 *   A^T X = B    is  X = P^T inv(L^T) inv(U^T) B,
 *   A^H X = B    is  A^T conj(X) = conj(B). */
static void transform(struct workspace *work, struct range slab, enum trans trans, bool is_after)
{
    for (int d = 0; d < work->machine->devices; d++) {
        struct queue *queue = work->machine->device[d].compute;
        const struct view b = cyclic_local(&work->b.dist, d, slab);
        struct swaps swaps = swaps_of(work->device_pivots[d], 0, work->order);
        swaps.undo = is_after;
        if (is_after == (trans != TRANSPOSE_NONE))
            queue_laswp(queue, b, swaps);
        if (trans == TRANSPOSE_CONJUGATE)
            queue_flip_signs(queue, b, SIGNS_CONJUGATE);
    }
}

void solve_from_factors(struct workspace *work, enum trans trans)
{
    const bool plain = trans == TRANSPOSE_NONE;
    for (int d = 0; d < work->machine->devices; d++) {
        const struct device *device = &work->machine->device[d];
        queue_after(device->compute, queue_mark(device->transfer)); /* may be bringing some too */
        workspace_send_pivots(work, d, device->compute, (struct range){0, work->order});
    }
    for (int64_t s = 0; s < cyclic_slabs(&work->b.dist); s++) {
        const struct range slab = cyclic_slab(&work->b.dist, s);
        matrix_load_all(&work->b, slab);
        matrix_await(&work->b, slab);
        transform(work, slab, trans, false);
        substitute(work, slab,
                   (struct substitution){UPLO_LOWER, .diag = plain ? DIAG_UNIT : DIAG_NON_UNIT});
        substitute(work, slab,
                   (struct substitution){UPLO_UPPER, .diag = plain ? DIAG_NON_UNIT : DIAG_UNIT});
        transform(work, slab, trans, true);
        store_slab(&work->b, slab);
    }
}

static void make_identity(struct workspace *work, struct range slab)
{
    struct matrix *b = &work->b;
    for (int64_t j = slab.begin; j < slab.end; j++) {
        struct queue *queue = work->machine->device[cyclic_owner(&b->dist, j)].compute;
        const struct view block = cyclic_block(&b->dist, j);
        const int64_t top = cyclic_columns(&b->dist, j).begin;
        matrix_claim(b, j);
        matrix_await(b, range_of_one(j));
        queue_laset(queue, UPLO_GENERAL, 0, 0, view_rows(block, 0, top));
        queue_laset(queue, UPLO_GENERAL, 0, 1, view_from_row(block, top));
    }
}

/* inv(A) = inv(U) inv(L) P, and P is applied during the download. */
void solve_for_identity(struct workspace *work)
{
    permute_when_stored(work, &work->b);
    for (int64_t s = 0; s < cyclic_slabs(&work->b.dist); s++) {
        const struct range slab = cyclic_slab(&work->b.dist, s);
        make_identity(work, slab);
        substitute(work, slab, (struct substitution){UPLO_LOWER, DIAG_UNIT, .b_is_lower = true});
        substitute(work, slab, (struct substitution){UPLO_UPPER, .diag = DIAG_NON_UNIT});
        store_slab(&work->b, slab);
    }
}

struct method getrs_run(struct workspace *work, const struct call *call)
{
    solve_from_factors(work, call->trans);
    return (struct method){.name = "solve"};
}
