/* X T = I is solved as T^T X^T = I. That makes X T - I small, as LAPACK's trtri does and its getri
 * needs. */
#include "linalg/algorithms.h"
#include "linalg/triangular/substitute.h"

struct call trtri_form(const struct call *call)
{
    struct call solve = *call;
    operand_transpose(&solve.a);
    solve.b = solve.a;
    solve.a.access = ACCESS_READ;
    solve.nrhs = call->n;
    return solve;
}

/* A slab of X takes the place of columns of T that the slabs after it do not need. */
struct method trtri_run(struct workspace *work, const struct call *call)
{
    struct matrix *x = &work->b;
    const int64_t slabs = cyclic_slabs(&x->dist);
    work->info = workspace_first_zero(work, call);
    for (int64_t s = 0; s < slabs && workspace_can_go_on(work); s++) {
        const struct range slab = cyclic_slab(&x->dist, x->uplo == UPLO_LOWER ? s : slabs - 1 - s);
        make_identity(x, slab);
        substitute(work, slab, (struct substitution){x->uplo, call->diag, .b_is_triangular = true});
        store_slab(x, slab);
    }
    return (struct method){.name = "solve"};
}
