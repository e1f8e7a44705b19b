#include "tools/bench/batch/timing.h"

#include "os/clock.h"
#include "tools/bench/measure.h"
#include "tools/bench/parallel.h"
#include "tools/message.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Beyond its least repeats, a short call is repeated until they add up to these seconds. */
struct patience {
    int64_t least_repeats, most_repeats;
    double seconds;
};
static const struct patience on_host = {3, 20, 0.02}, on_gpu = {1, 20, 0.002};

/* A batch on the host that takes less than this is timed in a steady state: call after call, with
 * no other thread's work in between, until threads that start on demand have done so. */
static const double SHORT_SECONDS = 2e-3;
static const struct patience when_steady = {3, 2000, 0.02};

/* A slow entrant gets a part that lasts about the first of these, unless the whole lasts less than
 * the second. A run that lasts the third is its only one. */
static const double PART_SECONDS = 0.2, WHOLE_SECONDS = 0.5, LONG_SECONDS = 1;

/* How far one run's time is trusted to size the next. */
enum { MOST_GROWTH = 64 };

struct runner {
    const struct entrant *entrant;
    struct heat *heat;
    const struct pool *pool;
    struct sample sample;
    char *passed; /* the last sample that did, or null. One with the same bits needs no check */
    double ratio;
};

static bool check_infos(const struct runner *runner)
{
    const struct batch *result = &runner->heat->result;
    for (int64_t k = 0; result->info.data && k < result->count; k++)
        if (runner->sample.infos[k] != 0)
            return trial_stop(&runner->heat->trial, VERDICT_FAILED,
                              "INFO is %d for member %" PRId64, runner->sample.infos[k], k);
    return true;
}

static bool is_sample_right(struct runner *runner)
{
    const enum promise promise = runner->entrant->promise;
    if (promise == PROMISES_A_COPY)
        return sample_is_input(&runner->sample, runner->pool);
    runner->sample.members.pivoting = runner->heat->result.pivoting;
    const bool takes_either = promise == PROMISES_EITHER_INVERSE;
    double ratio = sample_ratio(&runner->sample, runner->pool,
                                takes_either ? SMALL_AX_MINUS_I : SMALL_XA_MINUS_I);
    if (takes_either && ratio >= RESIDUAL_LIMIT)
        ratio = fmin(ratio, sample_ratio(&runner->sample, runner->pool, SMALL_XA_MINUS_I));
    runner->ratio = fmax(runner->ratio, ratio);
    return ratio < RESIDUAL_LIMIT;
}

static bool check_members(struct runner *runner)
{
    const char *found = runner->sample.members.a.data;
    const size_t bytes = runner->sample.bytes;
    if (runner->passed && memcmp(runner->passed, found, bytes) == 0)
        return true;
    if (!is_sample_right(runner))
        return trial_stop(&runner->heat->trial, VERDICT_FAILED, "wrong result");
    runner->passed = memcpy(allocated(realloc(runner->passed, bytes)), found, bytes);
    return true;
}

/* Returns the seconds, or NaN after trial_stop. */
static double run_once(struct runner *runner, bool is_steady)
{
    const struct entrant *entrant = runner->entrant;
    struct heat *heat = runner->heat;
    heat->result = heat->work;
    heat->seconds = NAN;
    if (is_steady)
        host_site_refresh(runner->pool, &heat->work);
    else if (!entrant->site->restore(&heat->trial, runner->pool, &heat->work))
        return NAN;
    if (heat->work.count == 1 && entrant->site == &host_site)
        wait_for_quiet(); /* only then has OpenBLAS used its own threads */

    const double start = clock_seconds();
    const bool worked = entrant->run(heat);
    const double seconds = clock_seconds() - start;

    if (entrant->after_run)
        entrant->after_run(heat);
    if (!worked || !entrant->site->gather(&heat->trial, &heat->result, &runner->sample) ||
        !check_infos(runner) || !check_members(runner))
        return NAN;
    return isnan(heat->seconds) ? seconds : heat->seconds;
}

static void end_part(struct runner *runner)
{
    sample_destroy(&runner->sample);
    free(runner->passed);
    runner->passed = NULL;
}

static double run_part(struct runner *runner, int64_t count)
{
    end_part(runner);
    runner->heat->work.count = count;
    runner->sample = sample_create(&runner->heat->work);
    return run_once(runner, false);
}

/* Settles how many members are timed, and returns the seconds of a first run on them. */
static double run_first(struct runner *runner)
{
    const int64_t whole = runner->heat->work.count, cpus = usable_cpus();
    int64_t count = runner->entrant->is_slow ? min64(cpus, whole) : whole;
    for (;;) {
        const double seconds = run_part(runner, count);
        const double rate = (double)count / seconds;
        const bool is_whole_short = (double)whole < rate * WHOLE_SECONDS;
        if (count == whole || isnan(seconds) || (!is_whole_short && seconds > PART_SECONDS / 2))
            return seconds;
        const int64_t wanted = is_whole_short ? whole : (int64_t)(rate * PART_SECONDS);
        count = min64(min64(round_up(wanted, cpus), MOST_GROWTH * count), whole);
    }
}

static double best_seconds(struct runner *runner, const struct options *options)
{
    const bool is_on_host = runner->entrant->site == &host_site;

    /* The warm-up counts too. It is seldom the best, and may be the only run. */
    double best = run_first(runner), spent = 0;
    const bool is_long = runner->entrant->is_slow && best > LONG_SECONDS;
    for (int64_t done = options->warms_up ? 0 : 1; !isnan(best) && !is_long; done++) {
        const bool is_steady = is_on_host && runner->heat->work.count > 1 && best < SHORT_SECONDS;
        struct patience patience = is_steady ? when_steady : is_on_host ? on_host : on_gpu;
        if (options->has_repeats)
            patience.least_repeats = patience.most_repeats = options->repeats;
        if (done >= patience.most_repeats ||
            (done >= patience.least_repeats && spent >= patience.seconds))
            break;
        const double seconds = run_once(runner, is_steady);
        best = seconds > best ? best : seconds;
        spent += seconds;
    }
    return best;
}

struct timing time_heat(const struct entrant *entrant, struct heat *heat, const struct pool *pool,
                        const struct options *options)
{
    const double whole = (double)heat->work.count;
    struct runner runner = {.entrant = entrant, .heat = heat, .pool = pool, .ratio = NAN};
    if (entrant->site == &host_site)
        wait_for_quiet(); /* the last entrant's threads may be spinning */
    const bool is_open = !entrant->open || entrant->open(heat);
    const double seconds = is_open ? best_seconds(&runner, options) : NAN;
    if (entrant->close)
        entrant->close(heat);
    end_part(&runner);
    const double members = (double)heat->work.count;
    return (struct timing){seconds * whole / members, runner.ratio, isnan(seconds) ? NAN : members};
}
