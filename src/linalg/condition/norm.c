#include "linalg/condition/norm.h"

#include "cpu/lapack/lange.h"
#include "linalg/algorithms.h"

static double *norms_on_device(const struct workspace *work)
{
    return (double *)(work->memory[0] + work->plan->layout.column_norms);
}

/* For each column j: the norms of its part below the diagonal, of its part above, and of A(j, j),
 * at j, n + j and 2 n + j. */
static void queue_symmetric_norms(struct queue *queue, double *norms, enum norm norm,
                                  struct region a, enum structure structure)
{
    const int64_t n = a.view.rows;
    const struct view lower = a.uplo == UPLO_LOWER ? a.view : view_transposed(a.view);
    const struct view diagonal = view_diagonal(lower);
    const struct region strict = {view_cols(view_from_row(lower, 1), 0, n - 1), .uplo = UPLO_LOWER};
    queue_laset(queue, UPLO_GENERAL, 0, 0, view_of(&scalars[PRECISION_D], norms + n - 1, 2, 1, 2));
    queue_column_norms(queue, norms, norm, strict);
    queue_column_norms(queue, norms + n + 1, norm, region_transposed(strict));
    queue_column_norms(queue, norms + 2 * n, norm,
                       (struct region){.view = structure == STRUCTURE_HERMITIAN
                                                   ? view_real_parts(diagonal)
                                                   : diagonal});
}

double norm_of_a(const struct workspace *work, const struct call *call)
{
    const enum structure structure = call_row(call)->structure;
    struct region a = operand_region(&call->a);
    if (!work->a.is_resident) /* the other cores are staging */
        return region_norm(a, structure, call->norm, &(int){1});
    const enum norm which = call->norm == NORM_INFINITY ? NORM_ONE : call->norm;
    a = which == call->norm ? a : region_transposed(a);
    struct queue *queue = work->machine->device[0].compute;
    const int64_t cols = a.view.cols, count = structure ? 3 * cols : cols;
    if (structure)
        queue_symmetric_norms(queue, norms_on_device(work), which, a, structure);
    else
        queue_column_norms(queue, norms_on_device(work), which, a);
    queue_download(queue, view_of(&scalars[PRECISION_D], work->column_norms, count, 1, count),
                   view_of(&scalars[PRECISION_D], norms_on_device(work), count, 1, count));
    if (queue_finish(queue) != STATUS_OK)
        return 0;
    double norm = 0;
    for (int64_t j = 0; j < cols; j++) {
        double column = 0;
        for (int64_t part = j; part < count; part += cols)
            column = parts_combined(which, column, work->column_norms[part]);
        norm = norms_combined(which, norm, column);
    }
    return norm;
}

void give_result(const struct workspace *work, const struct call *call, double result)
{
    if (machine_finish(work->machine) == STATUS_OK)
        scalar_store(call->result.view.type, call->result.view.data, result);
}

struct method lange_run(struct workspace *work, const struct call *call)
{
    give_result(work, call, norm_of_a(work, call));
    return (struct method){.name = "norm"};
}
