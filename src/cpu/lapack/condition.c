/* The condition number of a triangle, or of a matrix from its factors. */
#include "cpu/lapack/algorithms.h"
#include "cpu/lapack/estimator.h"
#include "cpu/lapack/lange.h"
#include "cpu/lapack/pivot_blocks.h"
#include "cpu/lapack/solve.h"

struct job {
    struct narrow_solver solver;
    const struct call *call;
};

static bool solve(void *context, enum trans trans, struct view x)
{
    struct job *job = context;
    solve_with_factors(&job->solver, job->call, trans, x);
    return true;
}

struct cpu_result condition_on_threads(const struct call *call, int threads)
{
    struct job job = {.call = call};
    if (!narrow_open(&job.solver, call->type, call->n, ESTIMATOR_COLUMNS, threads))
        return (struct cpu_result){0};
    const struct region a = operand_region(&call->a);
    double anorm = call_is_given_anorm(call)
                       ? call->anorm
                       : region_norm(a, STRUCTURE_GENERAL, call->norm, &threads);
    if (isfinite(anorm) && a.diag == DIAG_NON_UNIT &&
        first_zero_pivot(view_diagonal(a.view), (const int32_t *)call->ipiv.view.data, a.uplo))
        anorm = 0;
    const double rcond =
        estimate_rcond(&(struct estimator){job.solver.x, solve, &job, estimator_vector_of(call)},
                       call->norm, anorm);
    narrow_close(&job.solver);
    if (!isfinite(rcond))
        return (struct cpu_result){0};
    scalar_store(call->result.view.type, call->result.view.data, rcond);
    return (struct cpu_result){.threads = job.solver.threads_used};
}
