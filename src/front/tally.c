#include "front/tally.h"

#include "base/clock.h"
#include "front/tally_tiny.h"

#include <pthread.h>
#include <stdio.h>

struct tally_sheet *tally_sheet;
static atomic_bool process_is_counted;
_Thread_local struct tally_lane *tally_own_lane __attribute__((tls_model("initial-exec")));

static void forget_parent(void)
{
    process_is_counted = false;
    tally_own_lane = NULL;
}

void tally_join(void)
{
    struct tally_sheet *sheet = tally_sheet_inherited();
    if (sheet && pthread_atfork(NULL, NULL, forget_parent) == 0)
        tally_sheet = sheet;
}

void tally_begin(void)
{
    if (!process_is_counted && !atomic_exchange(&process_is_counted, true))
        tally_sheet->processes++;
}

void tally_take_lane(void)
{
    tally_begin();
    const uint64_t taken = (uint64_t)tally_sheet->lanes_taken++;
    const uint64_t shared = TALLY_OWN_LANES + taken % TALLY_SHARED_LANES;
    tally_own_lane = &tally_sheet->lanes[taken < TALLY_OWN_LANES ? taken : shared];
}

void tally_miss(struct record *record)
{
    if (record->missed_at > 0)
        return;
    tally_stopwatch_start(tally_sheet);
    record->missed_at = clock_seconds();
}

/* The first call from each place, and all calls under a log, take the long way even so. */
static bool is_tiny(const struct record *record)
{
    const struct view a = record->call->a;
    if (record->route != ROUTE_FORWARDED || (record->batch && !record->is_single))
        return false;
    return record->batch ? offload_getc2_is_out_of_question(record->settings, a.rows)
                         : offload_is_out_of_question(record->settings, a.rows, a.cols);
}

static void add(struct tally_sum *sum, double seconds)
{
    sum->calls++;
    sum->nanoseconds += (int64_t)(1e9 * seconds);
}

static void add_to_row(const struct record *record, double seconds)
{
    struct tally_row *row = &tally_sheet->rows[record->route][record->reason];
    const struct view a = record->call->a;
    add(&row->sum, seconds);
    tally_note_routine(row, a.type->precision, record_form(record));
    const int64_t side = max64(a.rows, a.cols);
    for (int64_t largest = row->largest; largest < side;)
        atomic_compare_exchange_weak(&row->largest, &largest, side);
    const char *detail = record->route == ROUTE_DEVICE ? record->outcome.backend : record->detail;
    if (detail && !row->has_detail && !atomic_exchange(&row->has_detail, true))
        snprintf(row->detail, sizeof row->detail, "%s", detail);
}

void tally_end(const struct record *record)
{
    const bool is_missed = record->missed_at > 0;
    if (!is_missed && is_tiny(record)) {
        tally_tiny(record->call->a.type->precision, record_form(record));
        return;
    }
    const double seconds = clock_seconds() - (is_missed ? record->missed_at : record->started);
    add_to_row(record, seconds);
    if (is_missed) {
        tally_stopwatch_stop(tally_sheet);
        add(&tally_sheet->missed, seconds);
    } else if (record->is_early) {
        add(&tally_sheet->early, seconds);
    }
}
