#include "cpu/batch/small_cholesky.h"

#include "cpu/blas/dense.h"
#include "cpu/blas/kernels.h"
#include "cpu/blas/narrow_solve.h"

enum { LEAF_COLS = 16, WHOLE_LEAF_COLS = 32 };

/* C := C - A B on and below the diagonal. dense_gemm needs more stack than a caller may have. */
static void update_lower(struct view a, struct view b, struct view c)
{
    const struct kernels *kernels = kernels_for(c.type);
    for (int64_t j = 0; j < c.cols; j++)
        for (int64_t k = 0; k < a.cols; k++)
            kernels->axpy(c.rows - j, view_at(c, j, j), view_at(b, k, j), view_at(a, j, k));
}

/* L21^H is copied above the diagonal, as the kernels conjugate nothing. */
/* NOLINTNEXTLINE(misc-no-recursion): halves the columns each time */
int32_t small_potf2(struct view a)
{
    if (a.cols <= LEAF_COLS)
        return narrow_kernels_for(a.type)->potf2(a);
    const int64_t half = half_in_grains(a.cols, LEAF_COLS);
    const struct view below = view_from_row(a, half), l21 = view_cols(below, 0, half);
    const struct view adjoint = view_from_col(view_rows(a, 0, half), half);
    int32_t info = small_potf2(view_cols(a, 0, half));
    if (info != 0)
        return info;
    dense_copy(adjoint, view_transposed(view_rows(l21, 0, adjoint.cols)));
    dense_conjugate(adjoint);
    update_lower(l21, adjoint, view_from_col(below, half));
    info = small_potf2(view_from_col(below, half));
    return info != 0 ? (int32_t)half + info : 0;
}

/* An upper triangle's transpose is the lower one of conj(A), whose factor is U^T. */
int32_t small_potrf(struct view scratch, struct region a)
{
    if (a.uplo == UPLO_LOWER && a.view.cols <= WHOLE_LEAF_COLS)
        return narrow_kernels_for(scratch.type)->potf2(a.view);
    const struct region lower = a.uplo == UPLO_LOWER ? a : region_transposed(a);
    dense_copy_region(scratch, lower);
    const int32_t info = small_potf2(scratch);
    dense_copy_region(lower.view, (struct region){scratch, UPLO_LOWER, DIAG_NON_UNIT});
    return info;
}

/* T^H X = B is T^T conj(X) = conj(B). */
void small_potrs(struct view scratch, struct region a, struct view b)
{
    const struct narrow_kernels *kernels = narrow_kernels_for(b.type);
    const struct region t = {scratch, uplo_transposed(a.uplo), DIAG_NON_UNIT};
    dense_copy_region(scratch, region_transposed(a));
    if (a.uplo == UPLO_LOWER)
        kernels->trsv(a, b);
    dense_conjugate(b);
    kernels->trsv(t, b);
    dense_conjugate(b);
    if (a.uplo == UPLO_UPPER)
        kernels->trsv(a, b);
}
