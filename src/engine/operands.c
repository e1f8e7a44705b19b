#include "engine/operands.h"

#include "routine/arguments.h"

#include <string.h>

static struct view pivots_in(const struct workspace *work, int32_t *pivots)
{
    return indices_as_view(pivots, (struct range){0, work->order});
}

static bool bring_home(const struct workspace *work, struct view pinned, struct view on_device)
{
    struct queue *queue = work->machine->device[0].transfer;
    queue_download(queue, pinned, on_device);
    return queue_finish(queue) == STATUS_OK;
}

static struct view diagonal_as_row(struct view a)
{
    return view_of(a.type, a.data, 1, a.cols, a.ld + 1);
}

static int64_t first_zero_in_row(struct view row)
{
    for (int64_t j = 0; j < row.cols; j++)
        if (scalar_load(row.type, view_at(row, 0, j)) == 0)
            return j + 1;
    return 0;
}

int64_t operands_first_zero_pivot(struct view factors)
{
    return first_zero_in_row(diagonal_as_row(factors));
}

static int64_t first_zero_on_diagonal(const struct workspace *work)
{
    const struct view a = work->a.user;
    if (!work->a.is_resident)
        return operands_first_zero_pivot(a);
    const struct view copy = view_of(a.type, work->leaf, 1, a.cols, 1);
    const struct view gathered = view_of(a.type, work->panel[0].copy[0].data, 1, a.cols, 1);
    queue_lacpy(work->machine->device[0].transfer, UPLO_GENERAL, diagonal_as_row(a), gathered);
    return bring_home(work, copy, gathered) ? first_zero_in_row(copy) : 0;
}

int64_t operands_take(struct workspace *work, const struct call *call)
{
    if (!routine_reads_pivots(call->routine))
        return 0;
    if (call->pivots_at.place != PLACE_DEVICE) {
        memcpy(work->pivots, call->pivots, (size_t)work->order * sizeof(int32_t));
    } else if (bring_home(work, pivots_in(work, work->pivots), pivots_in(work, call->pivots))) {
        if (!pivots_are_regular(work->pivots, work->order))
            return -routine_pivots_position(call->routine);
    }
    return call->routine == ROUTINE_GETRI ? first_zero_on_diagonal(work) : 0;
}

void operands_give(const struct workspace *work, const struct call *call)
{
    if (!routine_writes_pivots(call->routine) || work->machine->monitor->status != STATUS_OK)
        return;
    if (call->pivots_at.place != PLACE_DEVICE) {
        memcpy(call->pivots, work->pivots, (size_t)work->order * sizeof(int32_t));
        return;
    }
    struct queue *queue = work->machine->device[0].transfer;
    queue_upload(queue, pivots_in(work, call->pivots), pivots_in(work, work->pivots));
    queue_finish(queue);
}
