#include "linalg/algorithms.h"

#include "cpu/undo.h"
#include "linalg/lu/getrf.h"
#include "linalg/lu/getri.h"
#include "linalg/lu/getrs.h"

#include <stdlib.h>

static bool can_use_factors(const struct workspace *work)
{
    return work->info == 0 && work->machine->monitor->status == STATUS_OK;
}

/* The next algorithm starts afresh from the caller's arrays. */
static void clear_devices(struct workspace *work)
{
    machine_finish(work->machine);
    matrix_forget(&work->a);
}

static struct method factor_and_solve(struct workspace *work, bool b_is_identity)
{
    const bool has_b = work->b.user.cols > 0, has_own_room = !work->plan->layout.b_replaces_a;
    if (has_b && has_own_room && !b_is_identity) { /* B travels while A is being factored */
        matrix_load_all(&work->a, cyclic_slab(&work->a.dist, 0));
        matrix_load_all(&work->b, cyclic_slab(&work->b.dist, 0));
    }
    lu_factor(work);
    if (!has_own_room)
        clear_devices(work);
    if (!has_b || !can_use_factors(work))
        return (struct method){.name = "lu"};
    if (b_is_identity)
        solve_for_identity(work);
    else
        solve_from_factors(work, TRANSPOSE_NONE);
    return (struct method){.name = b_is_identity ? "lu-identity" : "lu-solve"};
}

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

/* One sweep can only be tried if the caller's array stays intact to fall back on. */
static struct method invert(struct workspace *work)
{
    struct method method = {.name = "two-sweeps"};
    if (work->plan->layout.probe_groups > 0) {
        if (gauss_jordan_invert(work) || !can_use_factors(work))
            return (struct method){.name = "gauss-jordan"};
        method.guard = "large-inverse-l";
        clear_devices(work);
    }
    factor_for_inverse(work);
    if (can_use_factors(work))
        invert_in_two_sweeps(work);
    return method;
}

static struct method start(struct workspace *work, const struct call *call, bool b_is_identity)
{
    switch (call->routine) {
    case ROUTINE_GETRS:
        solve_from_factors(work, call->trans);
        return (struct method){.name = "solve"};
    case ROUTINE_GETRI:
        invert_in_two_sweeps(work);
        return (struct method){.name = "two-sweeps"};
    case ROUTINE_GEINV:
        return invert(work);
    default:
        return factor_and_solve(work, b_is_identity);
    }
}

struct method routine_run(struct workspace *work, const struct call *call, bool b_is_identity)
{
    const struct method method = start(work, call, b_is_identity);
    machine_finish(work->machine);
    return method;
}
