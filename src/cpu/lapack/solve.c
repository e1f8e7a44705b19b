#include "cpu/lapack/solve.h"

#include "cpu/blas/dense.h"
#include "cpu/lapack/algorithms.h"

void solve_with_factors(struct narrow_solver *solver, const struct call *call, enum trans trans,
                        struct view x)
{
    const struct region a = operand_region(&call->a);
    if (call_is_indefinite(call)) {
        narrow_sytrs(solver, call, x);
    } else if (call_row(call)->structure == STRUCTURE_DEFINITE) { /* L L^H or U^H U */
        narrow_solve(solver, a, a.uplo == UPLO_LOWER ? TRANSPOSE_NONE : TRANSPOSE_CONJUGATE, x);
        narrow_solve(solver, a, a.uplo == UPLO_LOWER ? TRANSPOSE_CONJUGATE : TRANSPOSE_NONE, x);
    } else {
        narrow_solve(solver, a, trans, x);
    }
}

struct cpu_result solve_on_threads(const struct call *call, int threads)
{
    const struct view b = call->b.view;
    struct narrow_solver solver;
    if (!narrow_open(&solver, b.type, b.rows, b.cols, threads))
        return (struct cpu_result){0};
    struct swaps swaps = {0};
    if (call->a.uplo == UPLO_GENERAL)
        swaps = swaps_of(operand_integers(&call->ipiv, 0), 0, call->n);
    swaps.undo = call->trans != TRANSPOSE_NONE;
    dense_copy(solver.x, b);
    dense_scale(solver.x, call->alpha);
    if (!swaps.undo)
        dense_laswp(solver.x, swaps);
    if (call->alpha != 0)
        solve_with_factors(&solver, call, call->trans, solver.x);
    if (swaps.undo)
        dense_laswp(solver.x, swaps);
    dense_copy(b, solver.x);
    narrow_close(&solver);
    return (struct cpu_result){.threads = solver.threads_used};
}

struct cpu_result trsm_on_threads(const struct call *call, int threads)
{
    const bool checks = call_row(call)->checks_diagonal && call->diag == DIAG_NON_UNIT;
    const int64_t zero = checks ? dense_first_zero(view_diagonal(call->a.view)) : 0;
    const struct call left = call_as_trtrs(call);
    return zero ? (struct cpu_result){1, zero} : solve_on_threads(&left, threads);
}
