#include "front/decision.h"

#include "front/device_cache.h"
#include "front/lapack_speed.h"
#include "front/report/stats.h"
#include "front/startup.h"

#include <stdatomic.h>

/* A call of this length is worth a millisecond of probing. */
static const double PROBE_WORTH_SECONDS = 0.2;

struct offload_rates decision_rates(const struct call_record *record)
{
    struct offload_rates rates = *device_cache_rates(&record->settings->devices);
    rates.lapack_slowdown = record->lapack_slowdown;
    return rates;
}

static double saving(const struct call_record *record)
{
    const struct offload_rates rates = decision_rates(record);
    return offload_saving(record->call, record->baseline, record->settings, &rates);
}

static void judge_lapack(struct call_record *record)
{
    const struct call *call = record->call;
    if (call_runs_as_batch(call) || call_flops(call) == 0)
        return;
    record->expected_seconds =
        offload_lapack_seconds(call, device_cache_rates(&record->settings->devices));
    record->lapack_slowdown = lapack_slowdown(record, PROBE_WORTH_SECONDS) +
                              record->spared_seconds / record->expected_seconds;
}

static bool reaches_min_size(const struct call_record *record)
{
    return offload_size(record->call) >= record->settings->min_size;
}

/* Once the savings that were forgone would have paid for starting the engine, it is started. The
 * program then never loses more than twice the start-up, however it goes on. */
static bool gains_on_devices(struct call_record *record)
{
    static _Atomic int64_t forgone_nanoseconds;
    const double gain = saving(record);
    if (gain <= 0 || startup_is_over())
        return gain > 0;
    if (gain > offload_startup_seconds)
        return true;
    forgone_nanoseconds += (int64_t)(1e9 * gain);
    if (1e-9 * (double)forgone_nanoseconds > offload_startup_seconds &&
        !startup_begin_in_background(record->settings))
        return true;
    record->detail = "not yet worth starting the engine";
    record->is_early = true;
    return false;
}

void decision_weigh(struct call_record *record)
{
    const struct call *call = record->call;
    const struct settings *settings = record->settings;
    const bool is_preset = settings->min_size > 0;
    if (call_row(call)->stays_with_its_arrays) {
        record->gains_on_threads =
            is_preset ? reaches_min_size(record) : call_order(call) >= call_row(call)->least_order;
    } else if (is_preset) {
        record->is_for_devices = reaches_min_size(record);
    } else if (call->is_batch || !call_is_tiny(call, settings)) {
        judge_lapack(record);
        const struct offload_rates rates = decision_rates(record);
        record->gains_on_threads = offload_threads_saving(call, settings, &rates) > 0;
        record->is_for_devices = gains_on_devices(record);
    }
    if (record->is_for_devices || record->gains_on_threads)
        return;
    if (!record->insists || call->is_batch)
        record->reason = REASON_SMALL;
    else if (call_row(call)->stays_with_its_arrays)
        record->gains_on_threads = true;
    else
        record->is_for_devices = true;
}

/* It keeps a sum of its own, so that the summary changes no other call's route. */
void decision_weigh_for_summary(struct call_record *record)
{
    static _Atomic int64_t forgone;
    if (call_row(record->call)->stays_with_its_arrays)
        return;
    if (record->settings->min_size > 0) {
        if (reaches_min_size(record))
            stats_miss(record);
        return;
    }
    if (!record->call->is_batch && call_is_tiny(record->call, record->settings))
        return;
    judge_lapack(record);
    const double gain = saving(record);
    if (gain <= 0)
        return;
    forgone += (int64_t)(1e9 * gain);
    if (1e-9 * (double)forgone > offload_startup_seconds)
        stats_miss(record);
    else
        record->is_early = true;
}
