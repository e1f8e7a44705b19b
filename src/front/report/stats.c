#include "front/report/stats.h"

#include "front/report/stats_shm.h"
#include "os/clock.h"

#include <pthread.h>
#include <stdio.h>

struct stats_shm *stats_shm;
static atomic_bool process_is_counted;

/* Once a process would have started a GPU, the children that it forks could use none. */
static atomic_bool has_missed;
static bool parent_has_missed;

/* The other TLS models would add the dynamic linker to libluge.so's dependencies. */
static _Thread_local struct {
    struct stats_lane *lane;

    /* The stack frames of the outermost calls under way, or 0. A call is inside one if its frame is
     * lower. A depth count would stay wrong after a jump out of xerbla or a signal handler. */
    uintptr_t record_frame, timed_frame;
    bool record_is_missed;
} own __attribute__((tls_model("initial-exec")));

#define FRAME ((uintptr_t)__builtin_frame_address(0))

static void forget_parent(void)
{
    process_is_counted = false;
    parent_has_missed = has_missed;
    own.lane = NULL;
    own.record_frame = own.timed_frame = 0;
}

void stats_join(void)
{
    struct stats_shm *shm = stats_shm_inherited();
    if (shm && pthread_atfork(NULL, NULL, forget_parent) == 0)
        stats_shm = shm;
}

static struct stats_lane *own_lane(void)
{
    if (own.lane)
        return own.lane;
    if (!atomic_exchange(&process_is_counted, true))
        stats_shm->processes++;
    const uint64_t taken = (uint64_t)stats_shm->lanes_taken++;
    const uint64_t shared = STATS_OWN_LANES + taken % STATS_SHARED_LANES;
    return own.lane = &stats_shm->lanes[taken < STATS_OWN_LANES ? taken : shared];
}

static bool is_shared(const struct stats_lane *lane)
{
    return lane >= &stats_shm->lanes[STATS_OWN_LANES];
}

static void mark_lane(int64_t started, struct stats_call call)
{
    struct stats_lane *lane = own_lane();
    if (is_shared(lane))
        return;
    lane->call = call;
    atomic_store_explicit(&lane->started, started, memory_order_release);
}

void stats_mark(const struct call_record *record)
{
    const struct call *call = record->call;
    if (!own.timed_frame)
        mark_lane((int64_t)(1e9 * record->started),
                  (struct stats_call){false, call->routine, call->type->precision,
                                      record_form(record), call->m, call->n});
}

void stats_begin(struct call_record *record)
{
    if (FRAME >= own.timed_frame)
        own.timed_frame = 0;
    record->is_inner = call_row(record->call)->is_blas && FRAME < own.record_frame;
    if (record->is_inner)
        return;
    own.record_frame = FRAME;
    own.record_is_missed = false;
    stats_mark(record);
}

void stats_drop(const struct call_record *record)
{
    if (record->is_inner)
        return;
    own.record_frame = 0;
    if (!own.timed_frame)
        mark_lane(0, (struct stats_call){0});
}

int64_t stats_begin_timed(enum timed routine)
{
    if (FRAME < own.timed_frame)
        return 0;
    own.timed_frame = FRAME;
    const int64_t started = clock_nanoseconds();
    mark_lane(started, (struct stats_call){true, routine, .m = -1, .n = -1});
    return started;
}

void stats_end_timed(enum timed routine, int64_t started)
{
    struct stats_shard *shard = &stats_shm->timed[(own_lane() - stats_shm->lanes) % STATS_SHARDS];
    shard->nanoseconds[routine] += max64(1, clock_nanoseconds() - started);
    own.timed_frame = 0;
    mark_lane(0, (struct stats_call){0});
}

void stats_note_slow_blas(double flops)
{
    if (flops > 0)
        stats_shm->slow_blas_flops = (int64_t)flops;
}

/* It reads first, so that the cache line stays shared. */
static void note(atomic_bool *flag)
{
    if (!*flag)
        *flag = true;
}

void stats_tiny(enum routine routine, enum precision precision)
{
    struct stats_lane *lane = own_lane();
    if (!is_shared(lane)) /* spares the locked instruction */
        atomic_store_explicit(&lane->calls, lane->calls + 1, memory_order_relaxed);
    else
        lane->calls++;
    note(&stats_shm->tiny.has_met[routine][FORM_SINGLE][precision]);
}

void stats_miss(struct call_record *record)
{
    if (record->missed_at > 0 || (record->is_inner && own.record_is_missed))
        return;
    own.record_is_missed |= !record->is_inner;
    record->is_forked = parent_has_missed;
    if (record->is_forked)
        return;
    has_missed = true;
    stats_stopwatch_start(stats_shm);
    record->missed_at = clock_seconds();
}

void stats_forget_miss(struct call_record *record)
{
    if (record->missed_at > 0)
        stats_stopwatch_stop(stats_shm);
    record->missed_at = 0;
    record->is_early = record->is_forked = false;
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

/* ScaLAPACK's calls get no forecast, as every rank would add all of it. */
static void add_missed(const struct call_record *record, double seconds)
{
    stats_stopwatch_stop(stats_shm);
    add(&stats_shm->missed, seconds);
    if (!record->is_distributed)
        add(&stats_shm->forecast, offload_forecast_seconds(record->call, record->settings));
}

void stats_end(const struct call_record *record)
{
    stats_drop(record);
    const bool is_missed = record->missed_at > 0;
    /* Its time is part of the outer call's. */
    if (record->is_inner && record->route == ROUTE_FORWARDED && !is_missed)
        return;
    if (!is_missed && !record->is_forked && counts_as_tiny(record)) {
        stats_tiny(record->call->routine, record->call->type->precision);
        return;
    }
    if (record->reason == REASON_QUERY)
        return;
    const double seconds = clock_seconds() - (is_missed ? record->missed_at : record->started);
    add_to_row(record, seconds);
    if (is_missed)
        add_missed(record, seconds);
    else if (record->is_forked)
        add(&stats_shm->forked, seconds);
    else if (record->is_early)
        add(&stats_shm->early, seconds);
}
