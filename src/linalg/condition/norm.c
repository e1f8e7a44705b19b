#include "linalg/condition/norm.h"

#include "cpu/lapack/lange.h"
#include "linalg/algorithms.h"

double norm_of_a(const struct workspace *work, const struct call *call)
{
    struct region a = operand_region(&call->a);
    if (!work->a.is_resident)
        return region_norm(a, call->norm, &(int){1}); /* the other cores are staging */
    const enum norm which = call->norm == NORM_INFINITY ? NORM_ONE : call->norm;
    a = which == call->norm ? a : region_transposed(a);
    struct queue *queue = work->machine->device[0].compute;
    const int64_t cols = a.view.cols;
    double *on_device = (double *)(work->memory[0] + work->plan->layout.column_norms);
    queue_column_norms(queue, on_device, which, a);
    queue_download(queue, view_of(&scalars[PRECISION_D], work->column_norms, cols, 1, cols),
                   view_of(&scalars[PRECISION_D], on_device, cols, 1, cols));
    if (queue_finish(queue) != STATUS_OK)
        return 0;
    double norm = 0;
    for (int64_t j = 0; j < cols; j++)
        norm = norms_combined(which, norm, work->column_norms[j]);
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
