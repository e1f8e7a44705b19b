#include "linalg/lu/lu.h"

#include "linalg/algorithms.h"
#include "linalg/lu/inverse.h"
#include "linalg/triangular/substitute.h"

/* What comes before and after the triangles. With P A = L U,
 *   A X = B      is  X = inv(U) inv(L) P B,
 *   A^T X = B    is  X = P^T inv(L^T) inv(U^T) B. */
static void transform(struct workspace *work, struct range slab, enum trans trans, bool is_after)
{
    for (int d = 0; d < work->machine->devices; d++) {
        struct queue *queue = work->machine->device[d].compute;
        const struct view b = cyclic_local(&work->b.dist, d, slab);
        struct swaps swaps = swaps_of(work->device_pivots[d], 0, work->order);
        swaps.undo = is_after;
        if (is_after == (trans != TRANSPOSE_NONE))
            queue_laswp(queue, b, swaps);
    }
    if (trans == TRANSPOSE_CONJUGATE)
        conjugate_slab(&work->b, slab);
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
        load_slab(&work->b, slab);
        transform(work, slab, trans, false);
        substitute(work, slab,
                   (struct substitution){UPLO_LOWER, .diag = plain ? DIAG_UNIT : DIAG_NON_UNIT});
        substitute(work, slab,
                   (struct substitution){UPLO_UPPER, .diag = plain ? DIAG_NON_UNIT : DIAG_UNIT});
        transform(work, slab, trans, true);
        store_slab(&work->b, slab);
    }
}

/* inv(A) = inv(U) inv(L) P, and P is applied during the download. */
void solve_for_identity(struct workspace *work)
{
    permute_when_stored(work, &work->b);
    for (int64_t s = 0; s < cyclic_slabs(&work->b.dist); s++) {
        const struct range slab = cyclic_slab(&work->b.dist, s);
        make_identity(&work->b, slab);
        substitute(work, slab,
                   (struct substitution){UPLO_LOWER, DIAG_UNIT, .b_is_triangular = true});
        substitute(work, slab, (struct substitution){UPLO_UPPER, .diag = DIAG_NON_UNIT});
        store_slab(&work->b, slab);
    }
}

struct method getrs_run(struct workspace *work, const struct call *call)
{
    solve_from_factors(work, call->trans);
    return (struct method){.name = "solve"};
}
