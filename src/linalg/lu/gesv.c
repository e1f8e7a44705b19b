/* A X = B, by LU and a solve. */
#include "linalg/algorithms.h"
#include "linalg/lu/lu.h"

struct method gesv_run(struct workspace *work, const struct call *call)
{
    const bool has_b = call->nrhs > 0, has_own_room = !work->plan->layout.b_replaces_a;
    if (has_b && has_own_room && !work->b_is_identity) { /* B travels while A is being factored */
        matrix_load_all(&work->a, cyclic_slab(&work->a.dist, 0));
        matrix_load_all(&work->b, cyclic_slab(&work->b.dist, 0));
    }
    lu_factor(work);
    if (!has_own_room)
        workspace_clear_devices(work);
    if (!has_b || !workspace_can_go_on(work))
        return (struct method){.name = "lu"};
    if (work->b_is_identity)
        solve_for_identity(work);
    else
        solve_from_factors(work, TRANSPOSE_NONE);
    return (struct method){.name = work->b_is_identity ? "lu-identity" : "lu-solve"};
}
