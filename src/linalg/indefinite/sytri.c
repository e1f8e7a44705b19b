/* inv(A) = P X^T inv(D) X P^T, or with X^H, where X L = I. B's room holds X. */
#include "linalg/algorithms.h"
#include "linalg/indefinite/ldl.h"

struct call sytri_form(const struct call *call)
{
    struct call solve = *call;
    solve.b = (struct operand){view_of(call->type, NULL, call->n, call->n, call->n),
                               .access = ACCESS_WRITE};
    solve.nrhs = call->n;
    return solve;
}

/* Block column by block column from the right, which skips X's zeros. */
static void invert_l(const struct workspace *work, struct view l, struct view x)
{
    struct queue *queue = ldl_queue(work);
    queue_laset(queue, UPLO_GENERAL, 0, 1, x);
    for (int64_t k = cyclic_blocks(&work->a.dist) - 1; k >= 0; k--) {
        const struct range at = cyclic_columns(&work->a.dist, k);
        const struct view rows = view_from_row(x, at.begin), x1 = view_cols(rows, at.begin, at.end);
        const struct view l10 = view_cols(view_rows(l, at.begin, at.end), 0, at.begin);
        queue_trsm(queue, SIDE_RIGHT, UPLO_LOWER, DIAG_UNIT, view_square(l, at.begin, at.end), x1);
        queue_gemm(queue, -1, x1, l10, 1, view_cols(rows, 0, at.begin)); /* X0 := X0 - X1 L10 */
    }
}

/* Z1 := Y1^T X for each block row, up to the diagonal, where Y1 = inv(D) X1. */
static void multiply(const struct workspace *work, const struct ldl *f, struct view x)
{
    struct queue *queue = ldl_queue(work);
    for (int64_t k = 0; k < cyclic_blocks(&work->a.dist); k++) {
        const struct range at = cyclic_columns(&work->a.dist, k);
        const int64_t top = max64(0, at.begin - 1); /* a 2 x 2 block may reach up there */
        const struct view y = view_cols(work->panel[0].copy[0], 0, range_length(at));
        const struct view below = view_from_row(y, top);
        queue_lacpy(queue, UPLO_GENERAL, view_cols(x, at.begin, at.end), y);
        queue_divide_by_d(queue, f, y);
        queue_gemm(queue, 1,
                   f->structure == STRUCTURE_HERMITIAN ? view_adjoint(below)
                                                       : view_transposed(below),
                   view_cols(view_from_row(x, top), 0, at.end), 0,
                   view_cols(view_rows(f->a, at.begin, at.end), 0, at.end));
    }
}

/* The swaps mix the two triangles, so the upper one is filled in first. */
static void permute(const struct workspace *work, const struct ldl *f, struct view scratch)
{
    struct queue *queue = ldl_queue(work);
    struct swaps back = f->swaps;
    back.undo = true;
    queue_lacpy(queue, UPLO_UPPER, view_transposed(f->a), scratch);
    if (f->structure == STRUCTURE_HERMITIAN) {
        queue_flip_signs(queue, scratch, SIGNS_CONJUGATE);
        queue_make_diagonal_real(queue, scratch);
    }
    queue_lacpy(queue, UPLO_UPPER, scratch, f->a);
    queue_laswp(queue, f->a, back);
    queue_laswp(queue, view_transposed(f->a), back);
}

struct method sytri_run(struct workspace *work, const struct call *call)
{
    work->info = workspace_first_zero(work, call);
    if (!workspace_can_go_on(work))
        return (struct method){.name = "none"};
    const struct ldl f = ldl_load(work, call);
    const struct view x = ldl_whole(&work->b);
    queue_syconv(ldl_queue(work), &f);
    invert_l(work, f.a, x);
    multiply(work, &f, x);
    permute(work, &f, x);
    ldl_store(work, &f, false);
    return (struct method){.name = "two-sweeps"};
}
