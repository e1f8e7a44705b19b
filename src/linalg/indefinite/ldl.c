/* The way of A and B to the device and back, and solves. */
#include "linalg/indefinite/ldl.h"

#include "linalg/algorithms.h"
#include "linalg/triangular/substitute.h"

static struct swaps reversal(const struct workspace *work)
{
    return swaps_of(work->device_columns[0] + work->order, 0, work->order / 2);
}

static void mirror_rows(const struct workspace *work, const struct ldl *f, struct view x)
{
    if (f->uplo == UPLO_UPPER)
        queue_laswp(ldl_queue(work), x, reversal(work));
}

static void mirror(const struct workspace *work, const struct ldl *f)
{
    mirror_rows(work, f, f->a);
    mirror_rows(work, f, view_transposed(f->a));
}

void ldl_mirror_pivots(struct workspace *work, const struct ldl *f)
{
    const int64_t n = work->order;
    const struct view pivots = indices_as_view(work->pivots, (struct range){0, n});
    for (int64_t i = 0; f->uplo == UPLO_UPPER && 2 * i < n; i++) {
        const int64_t first = pivot_as_lower(pivots, f->uplo, i);
        work->pivots[n - 1 - i] = (int32_t)pivot_as_lower(pivots, f->uplo, n - 1 - i);
        work->pivots[i] = (int32_t)first;
    }
}

struct ldl ldl_load(struct workspace *work, const struct call *call)
{
    const struct range all = {0, work->order}, half = {0, work->order / 2};
    const struct ldl f = {ldl_whole(&work->a),
                          call_row(call)->structure,
                          call->uplo,
                          work->device_pivots[0],
                          work->device_info[0],
                          view_cols(work->panel[1].copy[0], 0, 2),
                          swaps_of(work->device_columns[0], 0, work->order)};
    for (int64_t i = 0; i < half.end; i++)
        work->columns[i] = (int32_t)(work->order - i);
    queue_upload(ldl_queue(work), indices_as_view(reversal(work).with, half),
                 indices_as_view(work->columns, half));
    if (call->ipiv.access & ACCESS_READ) {
        ldl_mirror_pivots(work, &f);
        workspace_send_pivots(work, 0, ldl_queue(work), all);
    }
    load_slab(&work->a, cyclic_slab(&work->a.dist, 0));
    mirror(work, &f);
    if (f.structure == STRUCTURE_HERMITIAN)
        queue_make_diagonal_real(ldl_queue(work), f.a);
    return f;
}

/* Stores follow the compute queue. */
static void let_stores_follow(const struct workspace *work)
{
    queue_after(work->machine->device[0].compute, queue_mark(ldl_queue(work)));
}

void ldl_store(struct workspace *work, const struct ldl *f, bool keeps)
{
    mirror(work, f);
    let_stores_follow(work);
    matrix_store_all(&work->a, (struct range){0, work->order});
    if (keeps && machine_finish(work->machine) == STATUS_OK)
        mirror(work, f);
}

void ldl_solve(struct workspace *work, const struct ldl *f)
{
    struct queue *queue = ldl_queue(work);
    const struct view b = ldl_whole(&work->b);
    const bool conjugates = f->structure == STRUCTURE_HERMITIAN;
    struct swaps back = f->swaps;
    back.undo = true;

    load_slab(&work->b, cyclic_slab(&work->b.dist, 0));
    mirror_rows(work, f, b);
    queue_laswp(queue, b, f->swaps);
    queue_trsm(queue, SIDE_LEFT, UPLO_LOWER, DIAG_UNIT, f->a, b);
    queue_divide_by_d(queue, f, b);
    if (conjugates) /* L^H X = Y is L^T conj(X) = conj(Y) */
        queue_flip_signs(queue, b, SIGNS_CONJUGATE);
    queue_trsm(queue, SIDE_LEFT, UPLO_UPPER, DIAG_UNIT, view_transposed(f->a), b);
    if (conjugates)
        queue_flip_signs(queue, b, SIGNS_CONJUGATE);
    queue_laswp(queue, b, back);
    mirror_rows(work, f, b);
    let_stores_follow(work);
    store_slab(&work->b, cyclic_slab(&work->b.dist, 0));
}

struct method sytrs_run(struct workspace *work, const struct call *call)
{
    const struct ldl f = ldl_load(work, call);
    queue_syconv(ldl_queue(work), &f);
    ldl_solve(work, &f);
    return (struct method){.name = "solve"};
}
