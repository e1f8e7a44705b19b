#include "front/report/stats.h"

#include "front/report/stats_shm.h"
#include "os/clock.h"

#include <pthread.h>
#include <stdio.h>

struct stats_shm *stats_shm;
static atomic_bool process_is_counted;

/* The other TLS models would add the dynamic linker to libluge.so's dependencies. */
static _Thread_local struct stats_lane *stats_own_lane __attribute__((tls_model("initial-exec")));

static void forget_parent(void)
{
    process_is_counted = false;
    stats_own_lane = NULL;
}

void stats_join(void)
{
    struct stats_shm *shm = stats_shm_inherited();
    if (shm && pthread_atfork(NULL, NULL, forget_parent) == 0)
        stats_shm = shm;
}

void stats_begin(void)
{
    if (!process_is_counted && !atomic_exchange(&process_is_counted, true))
        stats_shm->processes++;
}

static void take_lane(void)
{
    stats_begin();
    const uint64_t taken = (uint64_t)stats_shm->lanes_taken++;
    const uint64_t shared = STATS_OWN_LANES + taken % STATS_SHARED_LANES;
    stats_own_lane = &stats_shm->lanes[taken < STATS_OWN_LANES ? taken : shared];
}

/* It reads first, so that the cache line stays shared. */
static void note(atomic_bool *flag)
{
    if (!*flag)
        *flag = true;
}

void stats_tiny(enum routine routine, enum precision precision)
{
    if (!stats_own_lane)
        take_lane();
    struct stats_lane *lane = stats_own_lane;
    if (lane < &stats_shm->lanes[STATS_OWN_LANES]) /* spares the locked instruction */
        atomic_store_explicit(&lane->calls, lane->calls + 1, memory_order_relaxed);
    else
        lane->calls++;
    note(&stats_shm->tiny.has_met[routine][FORM_SINGLE][precision]);
}

void stats_miss(struct call_record *record)
{
    if (record->missed_at > 0)
        return;
    stats_stopwatch_start(stats_shm);
    record->missed_at = clock_seconds();
}

void stats_forget_miss(struct call_record *record)
{
    if (record->missed_at > 0)
        stats_stopwatch_stop(stats_shm);
    record->missed_at = 0;
    record->is_early = false;
}

/* The first call from each place, and all calls under a log, take the long way even so. */
static bool counts_as_tiny(const struct call_record *record)
{
    const struct call *call = record->call;
    return record->route == ROUTE_FORWARDED && record_form(record) == FORM_SINGLE &&
           call_is_tiny(call, record->settings);
}

static void add(struct stats_sum *sum, double seconds)
{
    sum->calls++;
    sum->nanoseconds += (int64_t)(1e9 * seconds);
}

static void add_to_row(const struct call_record *record, double seconds)
{
    struct stats_row *row = &stats_shm->rows[record->route][record->reason];
    const struct call *call = record->call;
    add(&row->sum, seconds);
    note(&row->has_met[call->routine][record_form(record)][call->type->precision]);
    const int64_t side = max64(max64(call->m, call->n), call->k);
    for (int64_t largest = row->largest; largest < side;)
        atomic_compare_exchange_weak(&row->largest, &largest, side);
    const char *detail = record->route == ROUTE_DEVICE ? record->outcome.backend : record->detail;
    if (detail && !row->has_detail && !atomic_exchange(&row->has_detail, true))
        snprintf(row->detail, sizeof row->detail, "%s", detail);
}

void stats_end(const struct call_record *record)
{
    const bool is_missed = record->missed_at > 0;
    if (!is_missed && counts_as_tiny(record)) {
        stats_tiny(record->call->routine, record->call->type->precision);
        return;
    }
    const double seconds = clock_seconds() - (is_missed ? record->missed_at : record->started);
    add_to_row(record, seconds);
    if (is_missed) {
        stats_stopwatch_stop(stats_shm);
        add(&stats_shm->missed, seconds);
    } else if (record->is_early) {
        add(&stats_shm->early, seconds);
    }
}
