/* The condition number of a triangle, or of a matrix from its factors. A stays on the devices if
 * it fits, and only the estimator's vectors travel, as B. */
#include "cpu/lapack/estimator.h"
#include "linalg/algorithms.h"
#include "linalg/cholesky/cholesky.h"
#include "linalg/condition/norm.h"
#include "linalg/indefinite/ldl.h"
#include "linalg/triangular/substitute.h"

#include <math.h>
#include <stdlib.h>

struct call condition_form(const struct call *call)
{
    const bool is_definite = call_row(call)->structure == STRUCTURE_DEFINITE;
    struct call solve = is_definite ? cholesky_form(call) : *call;
    solve.nrhs = ESTIMATOR_SOLVED_COLUMNS;
    solve.b = (struct operand){view_of(call->type, NULL, call->n, solve.nrhs, call->n),
                               .access = ACCESS_UPDATE};
    return solve;
}

struct job {
    struct workspace *work;
    const struct call *call;
    struct ldl ldl;
};

static void solve_with_triangles(struct workspace *work, enum trans trans)
{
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
}

/* Two columns take no longer than one, so all of B is solved. As in LAPACK, a symmetric matrix
 * stands for its adjoint too. */
static bool solve(void *context, enum trans trans, struct view x)
{
    (void)x;
    const struct job *job = context;
    if (call_is_indefinite(job->call))
        ldl_solve(job->work, &job->ldl);
    else if (call_row(job->call)->structure == STRUCTURE_DEFINITE)
        cholesky_solve(job->work, job->call);
    else
        solve_with_triangles(job->work, trans);
    return machine_finish(job->work->machine) == STATUS_OK;
}

struct method condition_run(struct workspace *work, const struct call *call)
{
    const bool is_singular = workspace_first_zero(work, call) > 0;
    const bool holds_a = matrix_is_in_core(&work->a);
    struct job job = {work, .call = call};
    if (!is_singular && call_is_indefinite(call)) {
        job.ldl = ldl_load(work, call);
        queue_syconv(ldl_queue(work), &job.ldl);
    } else if (!is_singular && holds_a) {
        matrix_load_all(&work->a, cyclic_slab(&work->a.dist, 0));
    }
    const double anorm = call_is_given_anorm(call) ? call->anorm : norm_of_a(work, call);
    const struct view room =
        view_of(call->type, calloc((size_t)call->n * ESTIMATOR_COLUMNS, call->type->size), call->n,
                ESTIMATOR_COLUMNS, call->n);
    work->b.user.data = room.data;
    double rcond = 0;
    if (!room.data)
        monitor_lacks_memory(work->machine->monitor);
    else
        rcond = estimate_rcond(&(struct estimator){room, solve, &job, estimator_vector_of(call)},
                               call->norm, is_singular && isfinite(anorm) ? 0 : anorm);
    free(room.data);
    /* LAPACK cannot reach a GPU's arrays. As there, an inverse that overflows gives 0. */
    work->declines = !isfinite(rcond) && !work->a.is_resident;
    if (!work->declines)
        give_result(work, call, !isnan(rcond) ? rcond : isnan(anorm) ? anorm : 0);
    return (struct method){.name = holds_a ? "estimate" : "estimate-streamed"};
}
