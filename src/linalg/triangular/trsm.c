/* op(T) X = alpha B, which is trtrs and, as call_as_trtrs puts it, trsm. */
#include "linalg/algorithms.h"
#include "linalg/triangular/substitute.h"

struct method trsm_run(struct workspace *work, const struct call *call)
{
    struct matrix *b = &work->b;
    if (call_row(call)->checks_diagonal)
        work->info = workspace_first_zero(work, call);
    for (int64_t s = 0; s < work->plan->layout.b.slabs && workspace_can_go_on(work); s++) {
        const struct range slab = cyclic_slab(&b->dist, s);
        load_slab(b, slab);
        for (int d = 0; d < work->machine->devices; d++)
            queue_scale(work->machine->device[d].compute, call->alpha,
                        cyclic_local(&b->dist, d, slab));
        if (call->trans == TRANSPOSE_CONJUGATE)
            conjugate_slab(b, slab);
        if (call->alpha != 0)
            substitute(work, slab, (struct substitution){work->a.uplo, .diag = work->a.diag});
        if (call->trans == TRANSPOSE_CONJUGATE)
            conjugate_slab(b, slab);
        store_slab(b, slab);
    }
    return (struct method){.name = "solve"};
}
