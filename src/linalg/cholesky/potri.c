/* inv(A) = Y Y^H, where U Y = I. A lower triangle is taken as its transpose. Y passes through the
 * caller's array, from which its block columns stream back as panels. */
#include "linalg/algorithms.h"
#include "linalg/triangular/substitute.h"

/* trtri's form transposes A. */
struct call potri_form(const struct call *call)
{
    const struct call lower = cholesky_form(call);
    return trtri_form(&lower);
}

static void zero_below_diagonal(const struct sweep *sweep, const struct step *step)
{
    queue_laset(step_panel_queue(sweep, step), UPLO_LOWER, 0, 0,
                view_from_row(step_rows_of(step, step_panel(sweep, step, step->origin)), 1));
}

/* conj(Z) := conj(Z) + conj(Y1) Y1^T, down to the diagonal: Z is stored by rows, so only the left
 * factor can be conjugated. */
static void update(const struct sweep *sweep, const struct step *step, int d, struct range blocks)
{
    const struct cyclic *z = &sweep->target->dist;
    const struct view y = step_panel(sweep, step, d);
    for (int64_t j = blocks.begin; j < min64(blocks.end, step->k + 1); j++) {
        const struct range cols = cyclic_columns(z, j);
        if (cyclic_owner(z, j) == d)
            queue_gemm(sweep_compute(sweep, d), 1,
                       view_adjoint(view_transposed(view_rows(y, 0, cols.end))),
                       view_transposed(view_rows(y, cols.begin, cols.end)), j < step->k,
                       view_rows(cyclic_block(z, j), 0, cols.end));
    }
}

static void multiply_slab(struct workspace *work, struct range slab)
{
    struct matrix *z = &work->b;
    for (int64_t j = slab.begin; j < slab.end; j++)
        matrix_claim(z, j);
    sweep_run(&(struct sweep){
        .work = work,
        .target = z,
        .slab = slab,
        .steps = {slab.begin, cyclic_blocks(&z->dist)},
        .rows = ROWS_UP,
        .prepare = zero_below_diagonal,
        .update = update,
    });
    conjugate_slab(z, slab);
    for (int64_t j = slab.begin; j < slab.end; j++)
        queue_make_diagonal_real(
            work->machine->device[cyclic_owner(&z->dist, j)].compute,
            view_from_row(cyclic_block(&z->dist, j), cyclic_columns(&z->dist, j).begin));
    store_slab(z, slab);
}

/* A slab of Z takes the place of columns of Y that the slabs after it do not need. */
struct method potri_run(struct workspace *work, const struct call *call)
{
    trtri_run(work, call);
    machine_finish(work->machine);
    for (int64_t s = 0; s < cyclic_slabs(&work->b.dist) && workspace_can_go_on(work); s++)
        multiply_slab(work, cyclic_slab(&work->b.dist, s));
    return (struct method){.name = "two-sweeps"};
}
