/* In sytrf's format each step has its own swap, so L is no triangle to substitute with. But a panel
 * of steps swaps few rows. Those are gathered and taken through the steps one by one, and all other
 * rows need one product, which threads share.
 *
 * Steps are numbered as for a lower triangle. */
#include "cpu/blas/dense.h"
#include "cpu/lapack/pivot_blocks.h"
#include "cpu/lapack/solve.h"

#include <complex.h>

enum { PANEL_STEPS = 32, MOST_GATHERED = 2 * (PANEL_STEPS + 1), COLUMNS_AT_ONCE = 32 };

struct job {
    struct narrow_solver *solver;
    const struct call *call;
    struct view x;
};

struct panel {
    struct range steps;
    int count;                     /* of the gathered rows: the steps' own, then their partners */
    int32_t row[MOST_GATHERED];    /* where each is in X */
    int partner[PANEL_STEPS + 1];  /* among the gathered rows */
    bool is_pair[PANEL_STEPS + 1]; /* the step begins a 2 x 2 block */
};

static int64_t index_of(const struct job *job, int64_t step)
{
    return as_lower(job->call->uplo, job->x.rows, step);
}

static int64_t pivot_of(const struct job *job, int64_t step)
{
    return pivot_as_lower(job->call->ipiv.view, job->call->uplo, step);
}

static struct view rows_of(const struct job *job, struct view a, struct range steps)
{
    const int64_t top = job->call->uplo == UPLO_UPPER ? a.rows - steps.end : steps.begin;
    return view_rows(a, top, top + range_length(steps));
}

/* The panel from a block's first step onwards, or up to there. It splits no block. */
static struct range steps_beside(const struct job *job, int64_t edge, bool is_before)
{
    int64_t count = 0;
    while (count < min64(PANEL_STEPS, is_before ? edge : job->x.rows - edge))
        count += pivot_of(job, is_before ? edge - 1 - count : edge + count) < 0 ? 2 : 1;
    return is_before ? (struct range){edge - count, edge} : (struct range){edge, edge + count};
}

static int gather_row(struct panel *panel, int64_t row)
{
    int at = 0;
    while (at < panel->count && panel->row[at] != row)
        at++;
    panel->row[at] = (int32_t)row;
    panel->count += at == panel->count;
    return at;
}

static struct panel panel_of(const struct job *job, struct range steps)
{
    struct panel panel = {.steps = steps};
    for (int64_t step = steps.begin; step < steps.end; step++)
        gather_row(&panel, index_of(job, step));
    for (int k = 0; k < range_length(steps); k++) {
        const int64_t pivot = pivot_of(job, steps.begin + k);
        panel.is_pair[k] = pivot < 0 && (k == 0 || !panel.is_pair[k - 1]);
        panel.partner[k] =
            panel.is_pair[k] ? k : gather_row(&panel, index_of(job, max64(pivot, -pivot) - 1));
    }
    return panel;
}

static void swap_rows(struct view x, int row, int partner)
{
    dense_laswp(view_from_row(x, row), (struct swaps){&(int32_t){partner}, 1, row, false});
}

/* Takes the gathered rows of X through step k. A pair's swap comes before both its columns. */
static void take_step(const struct job *job, const struct panel *panel, int k, struct view x,
                      bool is_transposed)
{
    double complex room[MOST_GATHERED];
    const int last = k + panel->is_pair[k], below = panel->count - last - 1;
    const bool swaps = k == 0 || !panel->is_pair[k - 1];
    const struct view l = view_of(x.type, room, below, 1, MOST_GATHERED);
    const struct view own = view_rows(x, k, k + 1), rest = view_from_row(x, last + 1);
    dense_gather(l, panel->row + last + 1,
                 view_cols(job->call->a.view, panel->row[k], panel->row[k] + 1));
    if (swaps && !is_transposed)
        swap_rows(x, last, panel->partner[last]);
    if (is_transposed)
        narrow_kernels_for(x.type)->gemv(own, view_transposed(l), rest);
    else
        narrow_kernels_for(x.type)->gemv(rest, l, own);
    if (swaps && is_transposed)
        swap_rows(x, last, panel->partner[last]);
}

static void take_steps(const struct job *job, const struct panel *panel, struct view gathered,
                       bool is_transposed)
{
    const int count = (int)range_length(panel->steps);
    for (int done = 0; done < count; done++)
        take_step(job, panel, is_transposed ? count - 1 - done : done, gathered, is_transposed);
}

static void scatter(struct view x, const struct panel *panel, struct view gathered)
{
    dense_scatter(view_transposed(x), panel->row, view_transposed(gathered));
}

static void apply_panel(const struct job *job, struct range steps, bool is_transposed)
{
    const struct panel panel = panel_of(job, steps);
    const struct range rest = {steps.end, job->x.rows};
    const struct view x = job->x, x1 = rows_of(job, x, steps), x2 = rows_of(job, x, rest);
    const struct view l21t =
        rows_of(job, view_transposed(rows_of(job, job->call->a.view, rest)), steps);
    const struct view gathered =
        view_of(x.type, job->solver->scratch, panel.count, x.cols, MOST_GATHERED);
    dense_gather(gathered, panel.row, x);
    if (is_transposed) { /* the product leaves out the partners, as zeros */
        for (int64_t i = x1.rows; i < panel.count; i++)
            dense_scale(view_rows(x, panel.row[i], panel.row[i] + 1), 0);
        narrow_gemv(job->solver, x1, l21t, x2);
        dense_gather(view_rows(gathered, 0, x1.rows), panel.row, x);
        take_steps(job, &panel, gathered, true);
    } else { /* what the product does to the partners is overwritten */
        take_steps(job, &panel, gathered, false);
        scatter(x, &panel, view_rows(gathered, 0, x1.rows));
        narrow_gemv(job->solver, x2, view_transposed(l21t), x1);
    }
    scatter(x, &panel, gathered);
}

static void divide_by_d(const struct job *job)
{
    const struct view a = job->call->a.view;
    for (int64_t step = 0; step < a.rows; step++) {
        const bool is_pair = pivot_of(job, step) < 0;
        const int64_t i = index_of(job, step), j = index_of(job, step += is_pair);
        pivot_block_divide(pivot_block_of(call_row(job->call)->structure,
                                          scalar_load(a.type, view_at(a, i, i)),
                                          scalar_load(a.type, view_at(a, j, i)),
                                          scalar_load(a.type, view_at(a, j, j))),
                           view_rows(job->x, i, i + 1), view_rows(job->x, j, j + is_pair));
    }
}

static void substitute(const struct job *job, bool is_transposed)
{
    const int64_t n = job->x.rows;
    for (int64_t done = 0; done < n;) {
        const struct range steps =
            steps_beside(job, is_transposed ? n - done : done, is_transposed);
        apply_panel(job, steps, is_transposed);
        done += range_length(steps);
    }
}

void narrow_sytrs(struct narrow_solver *solver, const struct call *call, struct view x)
{
    const bool conjugates = call_row(call)->structure == STRUCTURE_HERMITIAN;
    for (int64_t left = 0; left < x.cols; left += COLUMNS_AT_ONCE) {
        const struct job job = {solver, call,
                                view_cols(x, left, min64(x.cols, left + COLUMNS_AT_ONCE))};
        substitute(&job, false);
        divide_by_d(&job);
        if (conjugates) /* L^H X = Y is L^T conj(X) = conj(Y) */
            dense_conjugate(job.x);
        substitute(&job, true);
        if (conjugates)
            dense_conjugate(job.x);
    }
}
