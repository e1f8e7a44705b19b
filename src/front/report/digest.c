#include "front/report/digest.h"

#include "model/rates.h"
#include "os/clock.h"

#include <stdio.h>

static void take_timed(struct digest *digest, enum timed routine)
{
    double seconds = 0;
    for (int shard = 0; shard < STATS_SHARDS; shard++)
        seconds += 1e-9 * (double)digest->shm->timed[shard].nanoseconds[routine];
    if (seconds <= 0)
        return;
    int place = digest->timed_count++;
    for (; place > 0 && digest->timed[place - 1].seconds < seconds; place--)
        digest->timed[place] = digest->timed[place - 1];
    digest->timed[place] = (struct digest_timed){timed_name(routine), seconds};
}

static void take_unfinished(struct digest *digest, const struct stats_lane *lane)
{
    const int64_t started = lane->started;
    const struct stats_call call = lane->call;
    if (started == 0 || call.routine >= (call.is_timed ? TIMED_COUNT : ROUTINE_COUNT) ||
        call.precision >= PRECISION_COUNT || digest->unfinished_count++ >= MOST_UNFINISHED)
        return;
    struct digest_call *listed = &digest->unfinished[digest->unfinished_count - 1];
    *listed = (struct digest_call){"", call.m, call.n, clock_seconds() - 1e-9 * (double)started};
    struct text name = text_in(listed->name, sizeof listed->name);
    if (call.is_timed)
        text_append(&name, "%s", timed_name(call.routine));
    else
        text_append_routine(&name, call.routine, call.precision, call.form);
}

/* The rest of the run is taken to stay as it is, and the calls to share one GPU in turn. */
static void take_missed(struct digest *digest)
{
    const struct stats_shm *shm = digest->shm;
    /* A process that dies in such a call leaves the stopwatch running. */
    const double span =
        smaller(smaller(stats_stopwatch_seconds(shm), seconds_of(&shm->missed)), digest->seconds);
    digest->missed_share = span / digest->seconds;
    if (shm->missed.calls > 0 && shm->forecast.calls == shm->missed.calls)
        digest->forecast_seconds =
            digest->seconds - span + offload_startup_seconds + seconds_of(&shm->forecast);
}

void digest_take(struct digest *digest, const struct stats_shm *shm, double run_seconds)
{
    *digest = (struct digest){shm, .seconds = run_seconds};
    for (int i = 0; i < STATS_OWN_LANES + STATS_SHARED_LANES; i++) {
        digest->tiny_calls += shm->lanes[i].calls;
        take_unfinished(digest, &shm->lanes[i]);
    }
    digest->calls = digest->tiny_calls;
    for (int route = 0; route < ROUTE_COUNT; route++)
        for (int reason = 0; reason < REASON_COUNT; reason++)
            digest->calls += shm->rows[route][reason].sum.calls;
    for (int routine = 0; routine < TIMED_COUNT; routine++)
        take_timed(digest, routine);
    take_missed(digest);
}

void digest_append_routines(struct text *text, const struct stats_row *row, int most)
{
    int count = 0;
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        for (int form = 0; form < FORM_COUNT; form++)
            for (int precision = 0; precision < PRECISION_COUNT; precision++)
                if (row->has_met[routine][form][precision] && count++ < most) {
                    text_append(text, " ");
                    text_append_routine(text, routine, precision, form);
                }
    if (count > most)
        text_append(text, " +%d", count - most);
}

void digest_detail(const struct stats_row *row, char detail[STATUS_DETAIL_SIZE])
{
    snprintf(detail, STATUS_DETAIL_SIZE, "%.*s", STATUS_DETAIL_SIZE - 1, row->detail);
}
