/* Solves with a few right-hand sides. */
#include "cpu/blas/dense.h"
#include "cpu/blas/narrow_solve.h"
#include "cpu/lapack/algorithms.h"

static struct cpu_result solve(const struct call *call, struct swaps swaps, int threads)
{
    const struct view b = call->b.view;
    struct narrow_solver solver;
    if (!narrow_open(&solver, b.type, b.rows, b.cols, threads))
        return (struct cpu_result){0};
    swaps.undo = call->trans != TRANSPOSE_NONE;
    dense_copy(solver.x, b);
    dense_scale(solver.x, call->alpha);
    if (!swaps.undo)
        dense_laswp(solver.x, swaps);
    if (call->alpha != 0)
        narrow_solve(&solver, operand_region(&call->a), call->trans, solver.x);
    if (swaps.undo)
        dense_laswp(solver.x, swaps);
    dense_copy(b, solver.x);
    narrow_close(&solver);
    return (struct cpu_result){.threads = solver.threads_used};
}

struct cpu_result getrs_on_threads(const struct call *call, int threads)
{
    return solve(call, swaps_of(operand_integers(&call->ipiv, 0), 0, call->n), threads);
}

struct cpu_result trsm_on_threads(const struct call *call, int threads)
{
    const bool checks = call_row(call)->checks_diagonal && call->diag == DIAG_NON_UNIT;
    const int64_t zero = checks ? dense_first_zero(view_diagonal(call->a.view)) : 0;
    const struct call left = call_as_trtrs(call);
    return zero ? (struct cpu_result){1, zero} : solve(&left, (struct swaps){0}, threads);
}
