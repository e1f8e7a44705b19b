/* The inverse of a matrix, which stays as it is if it is singular. */
#include "cpu/undo.h"
#include "linalg/algorithms.h"
#include "linalg/lu/inverse.h"
#include "linalg/lu/lu.h"

#include <stdlib.h>

/* A second copy of the matrix is what did not fit on the GPU, so this one is in host memory. */
static void factor_resident_unless_singular(struct workspace *work)
{
    const struct view a = work->a.user;
    struct queue *const *lane = work->machine->device[0].lane;
    const struct view copy =
        view_of(a.type, undo_would_fit(view_bytes(a)) ? malloc((size_t)view_bytes(a)) : NULL,
                a.rows, a.cols, a.rows);
    if (!copy.data) {
        monitor_lacks_undo(work->machine->monitor);
        return;
    }
    queue_download(lane[LANE_OUT], copy, a);
    queue_finish(lane[LANE_OUT]);
    lu_factor(work);
    machine_finish(work->machine);
    if (work->info != 0)
        queue_upload(lane[LANE_IN], a, copy);
    queue_finish(lane[LANE_IN]);
    free(copy.data);
}

/* A singular matrix in host memory is put back from the undo copy. */
static void factor_for_inverse(struct workspace *work)
{
    if (matrix_is_in_core(&work->a))
        lu_factor_unless_singular(work);
    else if (work->a.is_resident)
        factor_resident_unless_singular(work);
    else
        lu_factor(work);
    machine_finish(work->machine);
}

/* One sweep can only be tried if the caller's array is there to fall back on. */
struct method geinv_run(struct workspace *work, const struct call *call)
{
    (void)call;
    struct method method = {.name = "two-sweeps"};
    if (work->plan->layout.probe_groups > 0) {
        if (gauss_jordan_invert(work) || !workspace_can_go_on(work))
            return (struct method){.name = "gauss-jordan"};
        method.guard = "large-inverse-l";
        workspace_clear_devices(work);
    }
    factor_for_inverse(work);
    if (workspace_can_go_on(work))
        invert_in_two_sweeps(work);
    return method;
}
