/* A pivot may come from any column, which must be up to date by then. So panels and updates take
 * turns, with no look-ahead; but the host waits for neither. */
#include "device/shapes.h"
#include "linalg/algorithms.h"
#include "linalg/indefinite/ldl.h"

/* An update's depth has room for one more column, and keeps cuBLAS's sizes aligned. */
enum { DEPTH_GRAIN = 4, PANEL_COLS = LASYF_MAX_COLS - LASYF_SPARE_COLS };
_Static_assert(PANEL_COLS % DEPTH_GRAIN == 0 && DEPTH_GRAIN + 1 <= LASYF_SPARE_COLS, "it fits");

static void factor_panel(struct workspace *work, const struct ldl *f, struct range steps)
{
    struct queue *queue = ldl_queue(work);
    const int64_t n = work->order, depth = round_up(range_length(steps) + 1, DEPTH_GRAIN);
    const struct view l = view_cols(work->panel[0].copy[0], 0, depth + 1);
    const struct view w = view_cols(work->panel[1].copy[0], 0, depth + 1);
    workspace_count_gpu_panel(work);
    queue_laset(queue, UPLO_GENERAL, 0, 0, view_from_row(l, steps.begin));
    queue_laset(queue, UPLO_GENERAL, 0, 0, view_from_row(w, steps.begin));
    queue_lasyf(queue, f, steps, l, w);

    const struct view l21 = view_from_row(view_cols(l, 0, depth), steps.end);
    const struct view w21 = view_from_row(view_cols(w, 0, depth), steps.end);
    queue_gemmt(queue, l21, view_transposed(w21), view_square(f->a, steps.end, n),
                work->plan->block); /* A22 := A22 - L21 W21^T */
}

static void factor(struct workspace *work, const struct ldl *f)
{
    const struct range all = {0, work->order};
    const int64_t cols = min64(work->plan->block, PANEL_COLS);
    queue_laset(ldl_queue(work), UPLO_GENERAL, 0, 0, indices_as_view(f->ipiv, all));
    for (int64_t begin = 0; begin < all.end; begin += cols)
        factor_panel(work, f, (struct range){begin, min64(all.end, begin + cols)});
    workspace_fetch_pivots(work, 0, all);
    workspace_fetch_info(work, 0);
    ldl_mirror_pivots(work, f);
    if (work->info != 0)
        work->info = (int32_t)as_lower(f->uplo, all.end, work->info - 1) + 1;
}

/* And sytrf, which has no right-hand side. */
struct method sysv_run(struct workspace *work, const struct call *call)
{
    const struct ldl f = ldl_load(work, call);
    factor(work, &f);
    const bool solves = call->nrhs > 0 && workspace_can_go_on(work);
    ldl_store(work, &f, solves);
    if (!solves)
        return (struct method){.name = "bunch-kaufman"};
    queue_syconv(ldl_queue(work), &f);
    ldl_solve(work, &f);
    return (struct method){.name = "bunch-kaufman-solve"};
}
