#include "lapack_compat/named_batch.h"

#include "front/batch_cpu.h"
#include "front/dispatch.h"
#include "front/locate.h"
#include "luge.h"
#include "routine/arguments.h"
#include "routine/batch_arguments.h"

#include <stdlib.h>

static void set_info(enum integer_width width, void *info, int64_t count, int64_t value)
{
    for (int64_t k = 0; info && k < count; k++)
        integer_store(width, info, k, value);
}

void named_batch_fail(struct call_record *record, enum reason reason, int error,
                      enum integer_width width, void *info, int64_t count)
{
    record->reason = reason;
    record_failure(record, error);
    set_info(width, info, count, error);
}

static bool has_regular_pivots(const struct named_batch *given)
{
    const struct batch *batch = &given->batch;
    for (int64_t k = 0; k < batch->count; k++)
        if (!integers_are_regular_pivots(given->width, series_member(&batch->row_pivots, k),
                                         batch->rows))
            return false;
    return true;
}

/* Packs a series into the next `length` integers for each member. */
static void make_room(struct series *series, int32_t **room, int64_t count, int64_t length)
{
    if (!series->data)
        return;
    *series = (struct series){.data = (char *)*room, .stride = length * (int64_t)sizeof **room};
    *room += count * length;
}

/* A pivot that does not fit becomes 0, which is as wrong. */
static void narrow_pivots(const struct batch *wide, const struct batch *narrow)
{
    for (int64_t k = 0; k < wide->count; k++) {
        const int64_t *from = (const int64_t *)series_member(&wide->row_pivots, k);
        int32_t *to = (int32_t *)series_member(&narrow->row_pivots, k);
        for (int64_t i = 0; i < wide->rows; i++)
            to[i] = pivot_is_regular(from[i], i, wide->rows) ? (int32_t)from[i] : 0;
    }
}

static void widen(const struct series *narrow, const struct series *wide, int64_t count,
                  int64_t length)
{
    for (int64_t k = 0; wide->data && k < count; k++) {
        const int32_t *from = (const int32_t *)series_member(narrow, k);
        int64_t *to = (int64_t *)series_member(wide, k);
        for (int64_t i = 0; i < length; i++)
            to[i] = from[i];
    }
}

static bool has_results(const struct call_record *record)
{
    return record->has_info && record->route != ROUTE_FAILED;
}

/* The record's batch is this one, and its integers are narrow. */
static void run(const struct named_batch *given, struct batch *batch, struct call_record *record,
                struct caller_state *caller)
{
    if (record->reason == REASON_NONE && !batch_locate_unless_managed(batch))
        dispatch_give_up(record, REASON_NO_DEVICE, LOCATE_IS_MANAGED);
    if (record->reason == REASON_NONE)
        dispatch_run(record);
    const bool is_whole = record->outcome.finished == 0;
    if (record->route == ROUTE_FORWARDED && !(given->can_forward && is_whole))
        batch_run_on_cpu(record, caller, given->call_site);
}

static void run_narrowed(const struct named_batch *given, struct call_record *record,
                         struct caller_state *caller)
{
    const struct batch *wide = &given->batch;
    const int64_t count = wide->count, pivots = batch_pivots(wide);
    const size_t each = 1 + (size_t)pivots * (wide->col_pivots.data ? 2 : 1);
    int32_t *const room = calloc((size_t)count, each * sizeof *room), *next = room;
    if (!room) {
        if (record->reason == REASON_NONE)
            dispatch_give_up(record, REASON_NO_MEMORY, NULL);
        if (record->route == ROUTE_FORWARDED && !given->can_forward)
            record_failure(record, LUGE_ERROR_NO_MEMORY);
        return;
    }
    struct batch narrow = *wide;
    make_room(&narrow.row_pivots, &next, count, pivots);
    make_room(&narrow.col_pivots, &next, count, pivots);
    make_room(&narrow.info, &next, count, 1);
    if (routine_reads_pivots(wide->routine))
        narrow_pivots(wide, &narrow);

    record->batch = &narrow;
    run(given, &narrow, record, caller);
    record->batch = wide;

    if (has_results(record) && routine_writes_pivots(wide->routine)) {
        widen(&narrow.row_pivots, &wide->row_pivots, count, pivots);
        widen(&narrow.col_pivots, &wide->col_pivots, count, pivots);
    }
    if (has_results(record))
        widen(&narrow.info, &wide->info, count, 1);
    free(room);
}

/* Gives the record a reason unless the batch is for the devices. */
static void decide(struct named_batch *given, struct call_record *record)
{
    struct batch *batch = &given->batch;
    if (batch->count == 0 || batch_has_empty_members(batch))
        record->reason = REASON_EMPTY;
    else if (!batch_measure(batch, integer_size(given->width)))
        record->reason = REASON_TOO_LARGE;
    else if (dispatch_decide(record) && given->can_forward &&
             routine_reads_pivots(batch->routine) && !has_regular_pivots(given))
        record->reason = REASON_BAD_PIVOTS;
}

bool named_batch_run(struct named_batch *given, struct call_record *record,
                     struct caller_state *caller)
{
    if (record->reason == REASON_NONE)
        decide(given, record);
    if (record->reason != REASON_NONE && given->can_forward)
        return false;
    if (record->reason == REASON_EMPTY)
        record_result(record, 0);
    else if (record->reason == REASON_TOO_LARGE)
        record_failure(record, LUGE_ERROR_TOO_LARGE);
    else if (given->width == WIDTH_64)
        run_narrowed(given, record, caller);
    else
        run(given, &given->batch, record, caller);
    if (record->reason == REASON_EMPTY)
        set_info(given->width, given->batch.info.data, given->batch.count, 0);
    return record->has_info;
}
