/* The last word belongs to whole calls, with all the winners in force together. */
#include "os/clock.h"
#include "tools/tune/calls.h"
#include "tools/tune/groups.h"

#include <math.h>

enum { AFTER, BUILT_IN, BEFORE, RUNNERS };
enum { ROUNDS = 9, SAMPLES = 8, SMALLER = 4, LEAST_ORDER = 64, FULL_ORDER = 16384 };

/* A few rounds of all the calls take as long as the arithmetic of so many inverses. */
enum { CALLS_IN_ALL = 36 };

/* Slower than this share, in a second race too, is not noise. */
static const double RESIDENT_NOISE = 0.02, HOST_NOISE = 0.03;

struct heat {
    struct sample sample;
    double seconds[RUNNERS];
};

static double seconds_under(void *context, int runner, bool is_careful)
{
    (void)is_careful;
    struct sample *sample = context;
    const struct tuner *tuner = sample->tuner;
    const struct tuning *tunings[RUNNERS] = {&tuner->found, &tuner->built_in, &tuner->before};
    sample->tuning = tunings[runner];
    return sample_seconds(sample);
}

static void race_built_in(struct heat *heat, int runner, double deadline)
{
    const struct judge judge = {&heat->sample, seconds_under, NULL, clock_seconds};
    double seconds[2];
    race(&judge, (const int[]){runner, BUILT_IN}, 2, ROUNDS, deadline, seconds);
    heat->seconds[runner] = seconds[0];
    heat->seconds[BUILT_IN] = seconds[1];
}

static bool is_slower(const struct heat *heat, int runner)
{
    const double noise = heat->sample.is_resident ? RESIDENT_NOISE : HOST_NOISE;
    return heat->seconds[runner] > (1 + noise) * heat->seconds[BUILT_IN];
}

/* False if the result is wrong. The check comes first, as it also loads the kernels. */
static bool run_heat(struct heat *heat, double deadline)
{
    struct tuner *tuner = heat->sample.tuner;
    heat->sample.tuning = &tuner->found;
    if (!sample_is_right(&heat->sample) && isfinite(heat->sample.cost))
        return false;
    const bool has_before = tuner->before.staging_threads != 0 ||
                            !tuner_is_built_in(tuner, &tuner->before, tuner->type->precision);
    if (has_before)
        heat->seconds[BEFORE] = seconds_under(&heat->sample, BEFORE, true);
    race_built_in(heat, AFTER, deadline);
    if (!has_before)
        heat->seconds[BEFORE] = heat->seconds[BUILT_IN];
    return true;
}

static void print_heat(const struct heat *heat)
{
    char label[LABEL_SIZE];
    sample_label(&heat->sample, label);
    const double *seconds = heat->seconds;
    progress_print(&heat->sample.tuner->progress, "  %-26s %9.2f %9.2f %9.2f %15.3f", label,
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

static bool has_time_to_race(const struct heat *heat)
{
    return clock_seconds() + 2 * heat->sample.cost <= budget_end(heat->sample.tuner);
}

static void race_again(struct heat *heat, int runner)
{
    const struct tuner *tuner = heat->sample.tuner;
    const double enough = clock_seconds() + 8 * heat->sample.cost;
    race_built_in(heat, runner, fmin(budget_end(tuner), fmax(enough, tuner_slice(tuner, 3))));
}

/* So far it has had one timing, which is too little to lose it by. */
static bool is_stored_slower(struct heat heat)
{
    if (heat.sample.tuner->options->starts_poor || !is_slower(&heat, BEFORE) ||
        !has_time_to_race(&heat))
        return false;
    race_again(&heat, BEFORE);
    return is_slower(&heat, BEFORE);
}

/* Takes back more and more until the call is as quick as built in. False once nothing is left. */
static bool repair(struct heat *heat)
{
    static const struct {
        void (*take_back)(struct tuner *, const struct sample *);
        const char *note;
    } steps[] = {{NULL, "Again, as that may be noise:"},
                 {take_back_sweep, "With the built-in plan for this class:"},
                 {take_back_model, "And with the built-in rates, leaves and staging:"},
                 {take_back_gemms, "And with the built-in GEMMs:"}};
    struct tuner *tuner = heat->sample.tuner;
    for (size_t s = 0; s < sizeof steps / sizeof *steps && is_slower(heat, AFTER); s++) {
        if (!has_time_to_race(heat))
            break;
        if (steps[s].take_back)
            steps[s].take_back(tuner, &heat->sample);
        race_again(heat, AFTER);
        progress_print(&tuner->progress, "  %s", steps[s].note);
        print_heat(heat);
    }
    if (is_slower(heat, AFTER))
        take_back_all(tuner, !is_stored_slower(*heat));
    return !is_slower(heat, AFTER);
}

static void note_heat(const struct heat *heat)
{
    struct tuner *tuner = heat->sample.tuner;
    char label[LABEL_SIZE];
    sample_label(&heat->sample, label);
    tuner_note_nearness(tuner, sample_flops(&heat->sample) / heat->seconds[AFTER],
                        tuner->device_peaks.flops[tuner->type->precision] *
                            heat->sample.outcome.devices,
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
        if (CALLS_IN_ALL * sample_flops(&inverse) / trial_gpu(tuner)->gemm_flops <
            tuner_seconds_left(tuner))
            break;
    }
    return order;
}

bool confirm_tuning(struct tuner *tuner)
{
    const int64_t order = order_to_confirm(tuner);
    struct heat heats[SAMPLES];
    double weight[SAMPLES], weights = 0;
    for (int h = 0; h < SAMPLES; h++) {
        const bool is_small = h < SAMPLES / 2, inverts = h & 2;
        heats[h].sample = sample_of(tuner, inverts ? SWEEP_INVERT : SWEEP_FACTOR, h & 1,
                                    is_small ? max64(LEAST_ORDER, order / SMALLER) : order);
        weights += weight[h] = (is_small ? 1 : 6) * (1 + inverts) * (h & 1 ? 2 : 3);
    }
    weights *= 1.2; /* the rest is for second races */
    progress_print(&tuner->progress, "\n  %-26s %9s %9s %9s %15s", "Whole calls, ms", "before",
                   "after", "built in", "after/built in");
    double logs = 0;
    int timed = 0;
    for (int h = 0; h < SAMPLES; h++) {
        const double deadline = tuner_slice(tuner, weights / weight[h]);
        weights -= weight[h];
        if (!run_heat(&heats[h], deadline)) {
            progress_print(&tuner->progress, "  A result is WRONG, so nothing more is stored");
            return false;
        }
        if (!isfinite(heats[h].seconds[BUILT_IN]))
            continue;
        print_heat(&heats[h]);
        logs += log(heats[h].seconds[AFTER] / heats[h].seconds[BUILT_IN]);
        timed++;
        if (h >= SAMPLES / 2)
            note_heat(&heats[h]);
    }
    if (timed > 0)
        progress_print(&tuner->progress, "  %-56s %15.3f", "Geometric mean", exp(logs / timed));
    for (int h = 0; h < SAMPLES && repair(&heats[h]);)
        h++;
    return true;
}
