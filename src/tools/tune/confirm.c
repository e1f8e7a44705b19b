/* The final check: whole calls, with all the winners in force together. */
#include "os/clock.h"
#include "tools/tune/calls.h"
#include "tools/tune/groups.h"

#include <math.h>

enum { AFTER, BUILT_IN, BEFORE, TUNINGS };
enum { ROUNDS = 9, SAMPLES = 8, SMALLER = 4, LEAST_ORDER = 64, FULL_ORDER = 16384 };

/* A few rounds of all the calls take as long as the arithmetic of so many inverses. */
enum { CALLS_IN_ALL = 36 };

/* Slower than this share, when it is timed again too, is not noise. */
static const double RESIDENT_NOISE = 0.02, HOST_NOISE = 0.03;

struct comparison {
    struct sample sample;
    double seconds[TUNINGS];
};

static double seconds_under(void *context, int tuning, bool is_careful)
{
    (void)is_careful;
    struct sample *sample = context;
    const struct tuner *tuner = sample->tuner;
    const struct tuning *tunings[TUNINGS] = {&tuner->found, &tuner->built_in, &tuner->before};
    sample->tuning = tunings[tuning];
    return sample_seconds(sample);
}

static void time_with_built_in(struct comparison *comparison, int tuning, double deadline)
{
    const struct objective objective = {&comparison->sample, seconds_under, NULL, clock_seconds};
    double seconds[2];
    time_alternately(&objective, (const int[]){tuning, BUILT_IN}, 2, ROUNDS, deadline, seconds);
    comparison->seconds[tuning] = seconds[0];
    comparison->seconds[BUILT_IN] = seconds[1];
}

static bool is_slower(const struct comparison *comparison, int tuning)
{
    const double noise = comparison->sample.is_resident ? RESIDENT_NOISE : HOST_NOISE;
    return comparison->seconds[tuning] > (1 + noise) * comparison->seconds[BUILT_IN];
}

/* False if the result is wrong. The check comes first, as it also loads the kernels. */
static bool check_and_time(struct comparison *comparison, double deadline)
{
    struct tuner *tuner = comparison->sample.tuner;
    comparison->sample.tuning = &tuner->found;
    if (!sample_is_right(&comparison->sample) && isfinite(comparison->sample.cost))
        return false;
    const bool has_before = tuner->before.staging_threads != 0 ||
                            !tuner_is_built_in(tuner, &tuner->before, tuner->type->precision);
    if (has_before)
        comparison->seconds[BEFORE] = seconds_under(&comparison->sample, BEFORE, true);
    time_with_built_in(comparison, AFTER, deadline);
    if (!has_before)
        comparison->seconds[BEFORE] = comparison->seconds[BUILT_IN];
    return true;
}

static void print_comparison(const struct comparison *comparison)
{
    char label[LABEL_SIZE];
    sample_label(&comparison->sample, label);
    const double *seconds = comparison->seconds;
    progress_print(&comparison->sample.tuner->progress, "  %-26s %9.2f %9.2f %9.2f %15.3f", label,
                   1e3 * seconds[BEFORE], 1e3 * seconds[AFTER], 1e3 * seconds[BUILT_IN],
                   seconds[AFTER] / seconds[BUILT_IN]);
}

static void take_back_sweep(struct tuner *tuner, const struct sample *sample)
{
    const int c = order_class_of(sample->order);
    if (c >= 0)
        tuner->found.node[tuner->type->precision].sweep[sample->kind][sample->is_resident][c] =
            (struct sweep_tuning){0};
}

static void take_back_gemms(struct tuner *tuner, const struct sample *sample)
{
    (void)sample;
    const enum precision p = tuner->type->precision;
    memcpy(tuner->found.gpu[p].shapes.gemm, tuner->built_in.gpu[p].shapes.gemm,
           sizeof tuner->found.gpu[p].shapes.gemm);
    tuner->found.gpu[p].shapes.emulation_size = 0;
}

/* All that the plan goes by, but the offload thresholds. */
static void take_back_model(struct tuner *tuner, const struct sample *sample)
{
    (void)sample;
    struct gpu_tuning *gpu = &tuner->found.gpu[tuner->type->precision];
    struct node_tuning *node = &tuner->found.node[tuner->type->precision];
    *gpu = (struct gpu_tuning){.shapes = gpu->shapes};
    node->cpu_gemm_flops = node->cpu_column_seconds = node->cpu_row_seconds = 0;
    node->cpu_leaf = tuner->found.staging_threads = 0;
}

static void take_back_all(struct tuner *tuner, bool keeps_stored)
{
    const enum precision p = tuner->type->precision;
    const struct tuning *safe = keeps_stored ? &tuner->stored : &tuner->built_in;
    tuner->found.gpu[p] = safe->gpu[p];
    tuner->found.node[p] = safe->node[p];
    tuner->found.staging_threads = safe->staging_threads;
    progress_print(&tuner->progress, "  Precision %c %s", tuner->type->letter,
                   keeps_stored ? "stays as it was" : "goes back to the built-in model");
}

static double budget_end(const struct tuner *tuner)
{
    return tuner->progress.begin + tuner->progress.seconds;
}

static bool has_time_to_repeat(const struct comparison *comparison)
{
    return clock_seconds() + 2 * comparison->sample.cost <= budget_end(comparison->sample.tuner);
}

static void time_again(struct comparison *comparison, int tuning)
{
    const struct tuner *tuner = comparison->sample.tuner;
    const double enough = clock_seconds() + 8 * comparison->sample.cost;
    time_with_built_in(comparison, tuning,
                       fmin(budget_end(tuner), fmax(enough, tuner_slice(tuner, 3))));
}

/* So far it has had one timing, which is too little to lose it by. */
static bool is_stored_slower(struct comparison comparison)
{
    if (comparison.sample.tuner->options->starts_poor || !is_slower(&comparison, BEFORE) ||
        !has_time_to_repeat(&comparison))
        return false;
    time_again(&comparison, BEFORE);
    return is_slower(&comparison, BEFORE);
}

/* Takes back more and more until the call is as quick as built in. False once nothing is left. */
static bool repair(struct comparison *comparison)
{
    static const struct {
        void (*take_back)(struct tuner *, const struct sample *);
        const char *note;
    } steps[] = {{NULL, "Again, as that may be noise:"},
                 {take_back_sweep, "With the built-in plan for this class:"},
                 {take_back_model, "And with the built-in rates, leaves and staging:"},
                 {take_back_gemms, "And with the built-in GEMMs:"}};
    struct tuner *tuner = comparison->sample.tuner;
    for (size_t s = 0; s < sizeof steps / sizeof *steps && is_slower(comparison, AFTER); s++) {
        if (!has_time_to_repeat(comparison))
            break;
        if (steps[s].take_back)
            steps[s].take_back(tuner, &comparison->sample);
        time_again(comparison, AFTER);
        progress_print(&tuner->progress, "  %s", steps[s].note);
        print_comparison(comparison);
    }
    if (is_slower(comparison, AFTER))
        take_back_all(tuner, !is_stored_slower(*comparison));
    return !is_slower(comparison, AFTER);
}

static void note_comparison(const struct comparison *comparison)
{
    struct tuner *tuner = comparison->sample.tuner;
    char label[LABEL_SIZE];
    sample_label(&comparison->sample, label);
    tuner_note_efficiency(tuner, sample_flops(&comparison->sample) / comparison->seconds[AFTER],
                          tuner->device_peaks.flops[tuner->type->precision] *
                              comparison->sample.outcome.devices,
                          true, "arithmetic", "%s", label);
}

/* Large enough for every class of GEMM, if the part has time for a few rounds of each call. After a
 * poor start, one whose plan was searched. */
static int64_t order_to_confirm(struct tuner *tuner)
{
    if (tuner->options->starts_poor)
        return tuner->largest_order > 0 ? tuner->largest_order : tuner->quick_order;
    int64_t order = max64(tuner->largest_order, FULL_ORDER);
    for (; order > tuner->quick_order; order /= 2) {
        const struct sample inverse = sample_of(tuner, SWEEP_INVERT, false, order);
        if (CALLS_IN_ALL * sample_flops(&inverse) / current_gpu(tuner)->gemm_flops <
            tuner_seconds_left(tuner))
            break;
    }
    return order;
}

bool confirm_tuning(struct tuner *tuner)
{
    const int64_t order = order_to_confirm(tuner);
    struct comparison comparisons[SAMPLES];
    double weight[SAMPLES], weights = 0;
    for (int h = 0; h < SAMPLES; h++) {
        const bool is_small = h < SAMPLES / 2, inverts = h & 2;
        comparisons[h].sample = sample_of(tuner, inverts ? SWEEP_INVERT : SWEEP_FACTOR, h & 1,
                                          is_small ? max64(LEAST_ORDER, order / SMALLER) : order);
        weights += weight[h] = (is_small ? 1 : 6) * (1 + inverts) * (h & 1 ? 2 : 3);
    }
    weights *= 1.2; /* the rest is for timing again */
    progress_print(&tuner->progress, "\n  %-26s %9s %9s %9s %15s", "Whole calls, ms", "before",
                   "after", "built in", "after/built in");
    double logs = 0;
    int timed = 0;
    for (int h = 0; h < SAMPLES; h++) {
        const double deadline = tuner_slice(tuner, weights / weight[h]);
        weights -= weight[h];
        if (!check_and_time(&comparisons[h], deadline)) {
            progress_print(&tuner->progress, "  A result is WRONG, so nothing more is stored");
            return false;
        }
        if (!isfinite(comparisons[h].seconds[BUILT_IN]))
            continue;
        print_comparison(&comparisons[h]);
        logs += log(comparisons[h].seconds[AFTER] / comparisons[h].seconds[BUILT_IN]);
        timed++;
        if (h >= SAMPLES / 2)
            note_comparison(&comparisons[h]);
    }
    if (timed > 0)
        progress_print(&tuner->progress, "  %-56s %15.3f", "Geometric mean", exp(logs / timed));
    for (int h = 0; h < SAMPLES && repair(&comparisons[h]);)
        h++;
    return true;
}
