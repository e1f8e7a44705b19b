/* The condition number of a triangle, or of a matrix from its LU factors. */
#include "cpu/blas/dense.h"
#include "cpu/blas/narrow_solve.h"
#include "cpu/lapack/algorithms.h"
#include "cpu/lapack/estimator.h"
#include "cpu/lapack/lange.h"

struct job {
    struct narrow_solver solver;
    struct region a;
};

static bool solve(void *context, enum trans trans, struct view x)
{
    struct job *job = context;
    narrow_solve(&job->solver, job->a, trans, x);
    return true;
}

struct cpu_result condition_on_threads(const struct call *call, int threads)
{
    struct job job = {.a = operand_region(&call->a)};
    if (!narrow_open(&job.solver, call->type, call->n, ESTIMATOR_COLUMNS, threads))
        return (struct cpu_result){0};
    double anorm =
        job.a.uplo == UPLO_GENERAL ? call->anorm : region_norm(job.a, call->norm, &threads);
    if (isfinite(anorm) && job.a.diag == DIAG_NON_UNIT &&
        dense_first_zero(view_diagonal(job.a.view)))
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
