/* The condition number of a triangle, or of a matrix from its LU factors. A stays on the devices if
 * it fits, and only the estimator's vectors travel, as B. */
#include "cpu/lapack/estimator.h"
#include "linalg/algorithms.h"
#include "linalg/condition/norm.h"
#include "linalg/triangular/substitute.h"

#include <math.h>
#include <stdlib.h>

struct call condition_form(const struct call *call)
{
    struct call solve = *call;
    solve.nrhs = ESTIMATOR_SOLVED_COLUMNS;
    solve.b = (struct operand){view_of(call->type, NULL, call->n, solve.nrhs, call->n),
                               .access = ACCESS_UPDATE};
    return solve;
}

/* Two columns take no longer than one, so all of B is solved. */
static bool solve(void *context, enum trans trans, struct view x)
{
    (void)x;
    struct workspace *work = context;
    struct matrix *b = &work->b;
    const bool is_adjoint = trans != TRANSPOSE_NONE;
    struct region triangles[2];
    const int count = region_triangles((struct region){work->a.user, work->a.uplo, work->a.diag},
                                       false, triangles);
    for (int64_t s = 0; s < cyclic_slabs(&b->dist); s++) {
        const struct range slab = cyclic_slab(&b->dist, s);
        load_slab(b, slab);
        if (is_adjoint)
            conjugate_slab(b, slab);
        for (int i = 0; i < count; i++) {
            const struct region t = triangles[is_adjoint ? count - 1 - i : i];
            substitute(work, slab,
                       (struct substitution){t.uplo, t.diag, .is_transposed = is_adjoint});
        }
        if (is_adjoint)
            conjugate_slab(b, slab);
        store_slab(b, slab);
    }
    return machine_finish(work->machine) == STATUS_OK;
}

struct method condition_run(struct workspace *work, const struct call *call)
{
    const bool is_singular = workspace_first_zero(work) > 0, holds_a = matrix_is_in_core(&work->a);
    if (holds_a && !is_singular)
        matrix_load_all(&work->a, cyclic_slab(&work->a.dist, 0));
    const double anorm = work->a.uplo == UPLO_GENERAL ? call->anorm : norm_of_a(work, call);
    const struct view room =
        view_of(call->type, calloc((size_t)call->n * ESTIMATOR_COLUMNS, call->type->size), call->n,
                ESTIMATOR_COLUMNS, call->n);
    work->b.user.data = room.data;
    double rcond = 0;
    if (!room.data)
        monitor_lacks_memory(work->machine->monitor);
    else
        rcond = estimate_rcond(&(struct estimator){room, solve, work, estimator_vector_of(call)},
                               call->norm, is_singular && isfinite(anorm) ? 0 : anorm);
    free(room.data);
    /* LAPACK cannot reach a GPU's arrays. As there, an inverse that overflows gives 0. */
    work->declines = !isfinite(rcond) && !work->a.is_resident;
    if (!work->declines)
        give_result(work, call, !isnan(rcond) ? rcond : isnan(anorm) ? anorm : 0);
    return (struct method){.name = holds_a ? "estimate" : "estimate-streamed"};
}
