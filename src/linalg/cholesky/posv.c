/* Solves with Cholesky's factor, and potrf, which is posv with no right-hand side. */
#include "linalg/algorithms.h"
#include "linalg/cholesky/cholesky.h"
#include "linalg/triangular/substitute.h"

struct call cholesky_form(const struct call *call)
{
    struct call lower = *call;
    if (call->uplo == UPLO_UPPER)
        operand_transpose(&lower.a);
    return lower;
}

/* L^H X = Y is L^T conj(X) = conj(Y). For an upper triangle, conj(A) conj(X) = conj(B). */
void cholesky_solve(struct workspace *work, const struct call *call)
{
    struct matrix *b = &work->b;
    for (int64_t s = 0; s < cyclic_slabs(&b->dist); s++) {
        const struct range slab = cyclic_slab(&b->dist, s);
        load_slab(b, slab);
        if (call->uplo == UPLO_UPPER)
            conjugate_slab(b, slab);
        substitute(work, slab, (struct substitution){UPLO_LOWER, .is_transposed = false});
        conjugate_slab(b, slab);
        substitute(work, slab, (struct substitution){UPLO_LOWER, .is_transposed = true});
        if (call->uplo == UPLO_LOWER)
            conjugate_slab(b, slab);
        store_slab(b, slab);
    }
}

struct method potrs_run(struct workspace *work, const struct call *call)
{
    cholesky_solve(work, call);
    return (struct method){.name = "solve"};
}

struct method posv_run(struct workspace *work, const struct call *call)
{
    cholesky_factor(work);
    if (call->nrhs == 0 || !workspace_can_go_on(work))
        return (struct method){.name = "cholesky"};
    if (work->plan->layout.b_replaces_a)
        workspace_clear_devices(work);
    cholesky_solve(work, call);
    return (struct method){.name = "cholesky-solve"};
}
