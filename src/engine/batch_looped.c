#include "engine/run.h"

#include "cpu/blas/dense.h"
#include "cpu/blas/threaded.h"
#include "matrix/workspace.h"

#include <stdlib.h>
#include <string.h>

struct member {
    struct executor *executor;
    int device;
    struct call batch;                /* with no tables */
    int32_t *row_pivots, *col_pivots; /* copies on the host of those that it reads */
};

static bool is_healthy(const struct member *member)
{
    return member->executor->monitor.status == STATUS_OK;
}

static struct queue *queue_of(const struct member *member)
{
    return member->executor->device[member->device].transfer;
}

static struct view words(void *memory, int64_t count)
{
    return indices_as_view(memory, (struct range){0, count});
}

/* Between calls the arenas are free for this. */
static int32_t *pinned_words(const struct member *member, int64_t count)
{
    char *pinned =
        arenas_reserve(&member->executor->arenas, PINNED_MEMORY, count * (int64_t)sizeof(int32_t));
    if (!pinned)
        executor_lacks_memory(member->executor);
    return (int32_t *)pinned;
}

static void fetch(const struct member *member, void *to, void *from, struct location at,
                  int64_t count)
{
    if (at.place == PLACE_DEVICE) {
        int32_t *pinned = pinned_words(member, count);
        if (!pinned)
            return;
        queue_download(queue_of(member), words(pinned, count), words(from, count));
        queue_finish(queue_of(member));
        from = pinned;
    }
    if (is_healthy(member))
        memcpy(to, from, (size_t)count * sizeof(int32_t));
}

static void send_to_gpu(const struct member *member, void *to, const int32_t *from, int64_t count)
{
    int32_t *pinned = pinned_words(member, count);
    if (!pinned)
        return;
    memcpy(pinned, from, (size_t)count * sizeof(int32_t));
    queue_upload(queue_of(member), words(to, count), words(pinned, count));
    queue_finish(queue_of(member));
}

static void look_up(const struct member *member, struct operand *x)
{
    if (x->is_table)
        fetch(member, (void *)&x->view.data, x->view.data, x->table_at,
              sizeof(char *) / sizeof(int32_t));
    x->is_table = false;
}

/* A call trusts pivots on the host. */
static bool take_pivots(const struct member *member, int32_t *copy, const struct operand *pivots)
{
    if (!pivots->access)
        return true;
    fetch(member, copy, pivots->view.data, pivots->at, member->batch.m);
    return is_healthy(member) && pivots_are_regular(words(copy, member->batch.m), UPLO_GENERAL);
}

/* B := Q^T B, or with `undo`, Q B. */
static void swap_by_columns(const struct member *member, struct view b, bool undo)
{
    struct executor *executor = member->executor;
    struct swaps swaps = swaps_of(member->col_pivots, 0, b.rows);
    swaps.undo = undo;
    if (member->batch.b.at.place != PLACE_DEVICE) {
        if (undo_allow_write(&executor->undo, b))
            scan_laswp(executor->pool, b, swaps);
        else
            monitor_lacks_undo(&executor->monitor);
        return;
    }
    swaps.with = (int32_t *)arenas_reserve(&executor->arenas, member->device,
                                           b.rows * (int64_t)sizeof(int32_t));
    if (!swaps.with) {
        executor_lacks_memory(executor);
        return;
    }
    send_to_gpu(member, swaps.with, member->col_pivots, b.rows);
    monitor_commit(&member->executor->monitor);
    queue_laswp(queue_of(member), b, swaps);
    queue_finish(queue_of(member));
}

/* With P A Q = L U, the call solves for Q^T X; or if A is transposed, from Q^T B. */
static void solve_with_column_pivots(const struct member *member, const struct call *call,
                                     const struct settings *settings, struct outcome *outcome)
{
    const bool is_transposed = call->trans != TRANSPOSE_NONE;
    if (is_transposed)
        swap_by_columns(member, call->b.view, false);
    if (is_healthy(member))
        run_prepared(member->executor, call, settings, outcome);
    if (!is_transposed && is_healthy(member))
        swap_by_columns(member, call->b.view, true);
}

/* The factors stay intact, so no failure here keeps the CPU from starting again. */
static void invert_elsewhere(const struct member *member, struct call call,
                             const struct settings *settings, struct outcome *outcome)
{
    const struct view factors = call.a.view;
    outcome->info = dense_first_zero(view_diagonal(factors));
    if (outcome->info != 0)
        return;
    call.a.view = member->batch.c.view;
    call.a.at = member->batch.c.at;
    dense_copy(call.a.view, factors);
    run_prepared(member->executor, &call, settings, outcome);
}

/* Column pivots, INFO and a place for the inverse are seen to here. */
static struct call as_one_call(const struct member *member)
{
    struct call call = batch_member(&member->batch, 0);
    call.jpiv = call.c = (struct operand){0};
    if (call.ipiv.access & ACCESS_READ) {
        call.ipiv.view.data = (char *)member->row_pivots;
        call.ipiv.at = (struct location){.place = PLACE_HOST};
    }
    return call;
}

static int32_t compute(const struct member *member, const struct settings *settings,
                       struct outcome *outcome)
{
    const struct call *batch = &member->batch;
    if (batch->ipiv.access & ACCESS_READ &&
        !(take_pivots(member, member->row_pivots, &batch->ipiv) &&
          take_pivots(member, member->col_pivots, &batch->jpiv)))
        return MEMBER_BAD_PIVOTS;

    const struct call call = as_one_call(member);
    if (batch->c.view.data && batch->c.view.data != batch->a.view.data)
        invert_elsewhere(member, call, settings, outcome);
    else if (!run_keep_input(member->executor, &call))
        return 0;
    else if (batch->jpiv.view.data)
        solve_with_column_pivots(member, &call, settings, outcome);
    else
        run_prepared(member->executor, &call, settings, outcome);
    return (int32_t)outcome->info;
}

static bool give_info(const struct member *member, int32_t info)
{
    const struct operand *x = &member->batch.info;
    if (x->at.place == PLACE_DEVICE) {
        monitor_commit(&member->executor->monitor);
        send_to_gpu(member, x->view.data, &info, 1);
        return is_healthy(member);
    }
    if (!is_healthy(member))
        return false;
    memcpy(x->view.data, &info, sizeof info);
    return true;
}

bool batch_looped_run(struct executor *executor, int device, const struct call *batch,
                      const struct settings *settings, struct outcome *outcome)
{
    struct member member = {executor, device, .batch = *batch};
    for (int name = 0; name < OPERAND_COUNT; name++)
        look_up(&member, &member.batch.operand[name]);

    int32_t *pivots = malloc(2 * (size_t)call_order(batch) * sizeof *pivots);
    if (!pivots) {
        monitor_lacks_memory(&executor->monitor);
        return false;
    }
    member.row_pivots = pivots;
    member.col_pivots = pivots + call_order(batch);
    bool is_finished = false;
    if (is_healthy(&member)) {
        const int32_t info = compute(&member, settings, outcome);
        is_finished = give_info(&member, info);
    }
    free(pivots);
    return is_finished;
}
