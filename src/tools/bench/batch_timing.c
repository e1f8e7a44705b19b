/* How many members of a batch are timed, and how often. */
#include "tools/bench/memory_space.h"
#include "tools/bench/timing.h"
#include "tools/measure/parallel.h"

/* Beyond its least repeats, a short call is repeated until they add up to these seconds. */
struct repeats {
    int64_t least, most;
    double seconds;
};
static const struct repeats on_host = {3, 20, 0.02}, on_gpu = {1, 20, 0.002};

/* A batch on the host that takes less than this is timed in a steady state: call after call, with
 * no other thread's work in between, until threads that start on demand have done so. */
static const double SHORT_SECONDS = 2e-3;
static const struct repeats when_steady = {3, 2000, 0.02};

/* A slow implementation gets a part that lasts about the first of these, unless the whole lasts
 * less than the second. A call that lasts the third is its only one. */
static const double PART_SECONDS = 0.2, WHOLE_SECONDS = 0.5, LONG_SECONDS = 1;

/* How far one call's time is trusted to size the next. */
enum { MOST_GROWTH = 64 };

/* Returns the seconds, or NaN after run_stop. */
static double time_once(struct run *run, struct batch_sample *sample, bool is_steady)
{
    const struct memory_space *space = memory_space_of(run->implementation);
    if (is_steady)
        host_space_refresh(run);
    else if (!space->restore(run))
        return NAN;
    if (run->problem.count == 1 && space == &host_space)
        wait_for_quiet(); /* only then has OpenBLAS used its own threads */
    const double seconds = time_call(run, NULL, NULL).seconds;
    const bool is_right =
        run->verdict == VERDICT_OK && space->gather(run, sample) && sample_check(sample, run);
    return is_right ? seconds : NAN;
}

/* Settles how many members are timed, and returns the seconds of a first call on them. */
static double time_first(struct run *run, struct batch_sample *sample)
{
    const int64_t whole = run->problem.count, cpus = usable_cpus();
    int64_t count = run->implementation->is_slow ? min64(cpus, whole) : whole;
    for (;;) {
        run->problem.count = count;
        sample_choose(sample, &run->problem);
        const double seconds = time_once(run, sample, false);
        const double rate = (double)count / seconds;
        const bool is_whole_short = (double)whole < rate * WHOLE_SECONDS;
        if (count == whole || isnan(seconds) || (!is_whole_short && seconds > PART_SECONDS / 2))
            return seconds;
        const int64_t wanted = is_whole_short ? whole : (int64_t)(rate * PART_SECONDS);
        count = min64(min64(round_up(wanted, cpus), MOST_GROWTH * count), whole);
    }
}

static double best_seconds(struct run *run, struct batch_sample *sample,
                           const struct options *options)
{
    const bool is_on_host = !run->implementation->needs_gpu;

    /* The warm-up counts too. It is seldom the best, and may be the only call. */
    double best = time_first(run, sample), spent = 0;
    const bool is_long = run->implementation->is_slow && best > LONG_SECONDS;
    for (int64_t done = options->skips_warm_up ? 1 : 0; !isnan(best) && !is_long; done++) {
        const bool is_steady = is_on_host && run->problem.count > 1 && best < SHORT_SECONDS;
        struct repeats repeats = is_steady ? when_steady : is_on_host ? on_host : on_gpu;
        if (options->has_repeats)
            repeats.least = repeats.most = options->repeats;
        if (done >= repeats.most || (done >= repeats.least && spent >= repeats.seconds))
            break;
        const double seconds = time_once(run, sample, is_steady);
        best = seconds > best ? best : seconds;
        spent += seconds;
    }
    return best;
}

struct figures time_batch(struct run *run, const struct options *options)
{
    const double whole = (double)run->problem.count;
    struct batch_sample sample = {.ratio = NAN};
    if (!run->implementation->needs_gpu)
        wait_for_quiet(); /* the last implementation's threads may be spinning */
    const double seconds = run_open(run) ? best_seconds(run, &sample, options) : NAN;
    run_close(run);
    sample_free(&sample);

    struct figures figures = no_figures;
    figures.members = isnan(seconds) ? NAN : (double)run->problem.count;
    figures.seconds = seconds * whole / figures.members;
    figures.residual = sample.ratio;
    return figures;
}
