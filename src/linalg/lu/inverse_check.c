/* Estimates LAPACK's test ratio of an inverse X that replaces A in core, from |v - X (A v)| for
 * some random vectors v. Each v is zero outside one group of block columns: with all of them, the
 * harmless rounding of a dominant diagonal would add up to a false alarm. */
#include "linalg/lu/inverse.h"

#include <math.h>

/* LAPACK passes ratios under 30. The estimate is seldom below the ratio, and often several times
 * it; accurate inverses get about 2 at most. */
static const double LARGEST_ESTIMATE = 10;

/* What a device keeps for the check. The last two have the vectors of each group side by side. */
struct probes {
    struct queue *queue;
    struct view v;        /* rows of the same group make up its vectors */
    struct view av;       /* -A v, and later the residual X (A v) - v */
    struct view permuted; /* -P A v */
};

static struct probes probes_on(const struct workspace *work, int d)
{
    const struct view all = work->device_probes[d];
    const int64_t cols = work->plan->layout.probe_groups * PROBES_PER_GROUP;
    return (struct probes){work->machine->device[d].compute,
                           view_cols(all, 2 * cols, 2 * cols + PROBES_PER_GROUP),
                           view_cols(all, 0, cols), view_cols(all, cols, 2 * cols)};
}

/* The vectors of block j's group, whose blocks are all on one device. */
static struct view group_of(const struct workspace *work, struct view vectors, int64_t j)
{
    const int64_t first = j % work->plan->layout.probe_groups * PROBES_PER_GROUP;
    return view_cols(vectors, first, first + PROBES_PER_GROUP);
}

static struct view rows_for(const struct workspace *work, struct view vectors, int64_t j)
{
    const struct range columns = cyclic_columns(&work->a.dist, j);
    return view_rows(vectors, columns.begin, columns.end);
}

static struct view numbers(double *first, int64_t count)
{
    return view_of(&scalars[PRECISION_D], first, count, 1, count);
}

/* Always the same, so results repeat. Unequal sizes keep two like columns from cancelling. */
static void fill_randomly(struct view v)
{
    uint64_t state = 0;
    for (int64_t j = 0; j < v.cols; j++) {
        for (int64_t i = 0; i < v.rows; i++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            const double x = (double)(int32_t)(state >> 32) * 0x1p-31;
            scalar_store(v.type, view_at(v, i, j), x + copysign(0.5, x));
        }
    }
}

static void probe_block(void *context, int64_t j)
{
    const struct workspace *work = context;
    const int d = cyclic_owner(&work->a.dist, j);
    const struct probes on = probes_on(work, d);
    const struct view a = cyclic_block(&work->a.dist, j);
    queue_track_norm(on.queue, &work->device_norms[d][NORM_OF_A], a);
    queue_gemm(on.queue, -1, a, rows_for(work, on.v, j), 1, group_of(work, on.av, j));
}

void inverse_check_begin(struct workspace *work)
{
    const struct view v = view_cols(work->probes, 0, PROBES_PER_GROUP);
    fill_randomly(v);
    for (int d = 0; d < work->machine->devices; d++) {
        const struct probes on = probes_on(work, d);
        queue_laset(on.queue, UPLO_GENERAL, 0, 0, numbers(work->device_norms[d], NORM_COUNT));
        queue_laset(on.queue, UPLO_GENERAL, 0, 0, work->device_probes[d]);
        queue_upload(on.queue, on.v, v);
    }
    work->a.on_arrival = probe_block;
    work->a.arrival_context = work;
}

static void finish_all(const struct workspace *work)
{
    for (int d = 0; d < work->machine->devices; d++)
        queue_finish(work->machine->device[d].compute);
}

static void allgather_av(const struct workspace *work)
{
    finish_all(work);
    for (int64_t j = 0; j < work->plan->layout.probe_groups; j++) {
        const struct probes on = probes_on(work, cyclic_owner(&work->a.dist, j));
        queue_download(on.queue, group_of(work, work->probes, j), group_of(work, on.av, j));
    }
    finish_all(work);
    for (int d = 0; d < work->machine->devices; d++)
        queue_upload(probes_on(work, d).queue, probes_on(work, d).av, work->probes);
    finish_all(work);
}

/* The residual goes from device to device, and each subtracts its own columns' terms. */
static void take_residual(const struct workspace *work, int d)
{
    const struct probes on = probes_on(work, d);
    if (d > 0) {
        const struct probes before = probes_on(work, d - 1);
        queue_download(before.queue, work->probes, before.av);
        queue_after(on.queue, queue_mark(before.queue));
        queue_upload(on.queue, on.av, work->probes);
        return;
    }
    queue_laset(on.queue, UPLO_GENERAL, 0, 0, on.av);
    queue_flip_signs(on.queue, on.v, SIGNS_NEGATE);
    for (int64_t j = 0; j < cyclic_blocks(&work->a.dist); j++)
        queue_lacpy(on.queue, UPLO_GENERAL, rows_for(work, on.v, j),
                    rows_for(work, group_of(work, on.av, j), j));
}

/* A block at a time, since long sums would round by as much as the check looks for. */
static void subtract_terms(const struct workspace *work, int d)
{
    const struct cyclic *x = &work->a.dist;
    const struct probes on = probes_on(work, d);
    queue_track_norm(on.queue, &work->device_norms[d][NORM_OF_X],
                     cyclic_local(x, d, cyclic_slab(x, 0)));
    queue_copy_scattered(on.queue, view_transposed(on.permuted), work->device_columns[d],
                         view_transposed(on.av));
    take_residual(work, d);
    for (int64_t j = d; j < cyclic_blocks(x); j += x->devices)
        queue_gemm(on.queue, -1, cyclic_block(x, j), rows_for(work, on.permuted, j), 1, on.av);
}

void inverse_check_take_pivots(const struct workspace *work)
{
    const struct range all = {0, work->order};
    list_permutation(work, true);
    for (int d = 0; d < work->machine->devices; d++) {
        struct queue *queue = work->machine->device[d].panel;
        queue_upload(queue, indices_as_view(work->device_columns[d], all),
                     indices_as_view(work->columns, all));
        queue_finish(queue);
    }
}

bool inverse_check_passes(const struct workspace *work)
{
    const int last = work->machine->devices - 1;
    if (work->plan->deferred > 0) /* a transfer that waits for them would hold up the stores */
        finish_all(work);
    if (last > 0)
        allgather_av(work);
    for (int d = 0; d <= last; d++)
        subtract_terms(work, d);
    queue_track_norm(probes_on(work, last).queue, &work->device_norms[last][NORM_OF_RESIDUAL],
                     probes_on(work, last).av);

    double norm[NORM_COUNT] = {0};
    for (int d = 0; d <= last; d++) {
        struct queue *queue = probes_on(work, d).queue;
        queue_download(queue, numbers(work->norms, NORM_COUNT),
                       numbers(work->device_norms[d], NORM_COUNT));
        if (queue_finish(queue) != STATUS_OK)
            return false;
        for (int i = 0; i < NORM_COUNT; i++)
            norm[i] = work->norms[i] > norm[i] || isnan(work->norms[i]) ? work->norms[i] : norm[i];
    }
    const double condition = norm[NORM_OF_A] * norm[NORM_OF_X];
    return isfinite(condition) && norm[NORM_OF_RESIDUAL] <= LARGEST_ESTIMATE * (double)work->order *
                                                                work->a.user.type->epsilon *
                                                                condition;
}
