/* luge tune: shares the time out among the precisions and their groups, and stores what wins. */
#include "front/engine_loader.h"
#include "os/clock.h"
#include "tools/commands.h"
#include "tools/measure/gemm_search.h"
#include "tools/message.h"
#include "tools/tune/groups.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A weight is about the seconds that a part needs on a fast GPU. What it leaves goes to the rest.
 */
static const struct {
    double weight;
    void (*on_kernel_timer)(struct tuner *, struct kernel_timer *);
    void (*on_calls)(struct tuner *);
} parts[GROUP_COUNT] = {
    [GROUP_TRANSPOSE] = {1, tune_transposes, NULL}, [GROUP_SWAPS] = {1, tune_swaps, NULL},
    [GROUP_GEMM] = {16, tune_gemms, NULL},          [GROUP_BATCH] = {2, tune_batches, NULL},
    [GROUP_STAGING] = {4, NULL, tune_staging},      [GROUP_LEAVES] = {2, NULL, tune_leaves},
    [GROUP_SWEEPS] = {17, NULL, tune_sweeps},       [GROUP_STEAL] = {2, NULL, tune_stealing},
    [GROUP_OFFLOAD] = {2.5, NULL, tune_offloading},
};

static const double PEAKS_WEIGHT = 3, CALLS_WEIGHT = 1, CONFIRMING_WEIGHT = 8;

/* The first precision counts as two. A short budget goes to a few precisions, not thinly to all. */
static const double FIRST_SHARES = 2, LEAST_PRECISION_SECONDS = 15;

/* Of the budget, for timing the last results again and for storing. */
static const double RESERVE = 0.03;

/* The kernel timer's largest product is to take no more than this share of a precision's time. */
static const double PRODUCT_SHARE = 0.01;

static void make_poor(struct tuning *tuning)
{
    tuning->staging_threads = 1;
    for (int p = 0; p < PRECISION_COUNT; p++) {
        tuning->gpu[p].leaf = tuning->node[p].cpu_leaf = 8;
        tuning->gpu[p].shapes =
            (struct launch_shapes){MOST_COPY_TILE, LEAST_COPY_WARPS, LEAST_SWAP_THREADS,
                                   LEAST_SWAP_COLS, .batch_warps = {1, 1, 1, 1}};
        for (int kind = 0; kind < SWEEP_KINDS; kind++)
            for (int place = 0; place < 2; place++)
                for (int c = 0; c < ORDER_CLASSES; c++)
                    tuning->node[p].sweep[kind][place][c] = (struct sweep_tuning){
                        128, LOOK_AHEAD_OFF, .panel = place == 0 ? PANEL_CPU : PANEL_AUTO};
    }
}

/* What says where and with what luge runs stays. What would overrule the search goes. */
static struct settings settings_for_tuning(const struct settings *given)
{
    struct settings settings = {.devices = given->devices,
                                .memory = given->memory,
                                .threads = given->threads,
                                .avoids_peers = given->avoids_peers,
                                .strict = true};
    memcpy(settings.tuning, given->tuning, sizeof settings.tuning);
    /* It is no fault that a file to be made is missing. */
    settings.is_untuned = given->is_untuned || (given->tuning[0] && access(given->tuning, F_OK));
    return settings;
}

static void open_tuner(struct tuner *tuner, const struct tune_options *options)
{
    tuner->options = options;
    tuner->progress = progress_start(options->seconds);
    tuner->settings = settings_for_tuning(&options->settings);
    const char *problem = NULL;
    const struct engine *engine = engine_load(&problem);
    if (!engine)
        errx(EXIT_FAILURE, "%s", problem);
    tuner->engine = engine->tuning;
    engine->describe(&tuner->settings, &tuner->node);
    if (tuner->node.status != STATUS_OK ||
        !tuner->engine->get(&tuner->settings, &tuner->found, &tuner->built_in, tuner->node.detail))
        errx(EXIT_FAILURE, "nothing to tune: %s", tuner->node.detail);

    tuner->start = tuner->built_in;
    if (options->starts_poor)
        make_poor(&tuner->start);
    printf("Device: %s; devices: %d; CPU threads: %d\n", tuner->node.device[0].name,
           tuner->node.devices, tuner->node.threads);
    if (tuner->settings.devices.kind == DEVICES_HOST)
        puts("These are host devices, which are for testing: their times say nothing of a GPU.");
    flush_output();
}

/* With null, only finds out whether it could. Ends the command if not. */
static void store(struct tuner *tuner, const struct tuning *tuning)
{
    const struct settings *place = &tuner->options->settings;
    if (place->is_untuned)
        return;
    /* A new file hides the one in force, such as the site's, so it takes that one's precisions. */
    const bool is_new = access(tuner->file, F_OK) != 0;
    bool is_chosen[PRECISION_COUNT] = {false};
    for (enum precision p = 0; tuning && p < PRECISION_COUNT; p++)
        is_chosen[p] =
            p == tuner->type->precision || (is_new && !tuner_is_built_in(tuner, tuning, p));
    progress_erase(&tuner->progress);
    if (!tuner->engine->save(&tuner->settings, place, tuning, is_chosen, tuner->file))
        errx(EXIT_FAILURE, "%s", tuner->file);
    if (tuning)
        printf("\n  Stored in %s\n", tuner->file);
}

static bool is_first_precision(const struct tuner *tuner)
{
    return tuner->type->precision == tuner->options->precision[0];
}

static bool is_wanted(const struct tuner *tuner, int group)
{
    return tuner->options->has_group[group] &&
           (group != GROUP_STAGING || is_first_precision(tuner));
}

static void use_kernel_timer(struct kernel_timer *kernel_timer, void *context)
{
    struct tuner *tuner = context;
    measure_peaks(tuner, kernel_timer, is_first_precision(tuner));
    for (int group = 0; group < GROUP_COUNT; group++) {
        if (parts[group].on_kernel_timer && is_wanted(tuner, group)) {
            tuner_begin_part(tuner, group_names[group], parts[group].weight);
            parts[group].on_kernel_timer(tuner, kernel_timer);
        }
    }
}

static int64_t kernel_timer_order(const struct tuner *tuner)
{
    const double flops = PRODUCT_SHARE * (tuner->end - clock_seconds()) *
                         tuner->node.device[0].flops[tuner->type->precision];
    return (int64_t)fmin(LARGE_GEMM_ORDER,
                         sqrt(fmax(0, flops) / (2 * 128)) / tuner->type->components);
}

static void print_efficiencies(struct tuner *tuner)
{
    if (tuner->efficiencies > 0)
        progress_print(&tuner->progress, "\n  Rates against the peaks");
    for (int i = 0; i < tuner->efficiencies; i++) {
        const struct efficiency *n = &tuner->efficiency[i];
        progress_print(&tuner->progress, "  %-36s %9.1f %-7s %4.0f%% of the %s", n->work,
                       1e-9 * n->rate, n->is_flops ? "GFLOP/s" : "GB/s", 100 * n->rate / n->peak,
                       n->peak_name);
    }
}

/* A poor start is in force all at once. Its parts that no search reaches are never stored. */
static void begin_precision(struct tuner *tuner, const struct scalar *type, double seconds)
{
    tuner->type = type;
    tuner->end = clock_seconds() + seconds;
    tuner->efficiencies = 0;
    tuner->largest_order = 0;
    tuner->current = tuner->found;
    tuner->stored = tuner->found;
    if (is_first_precision(tuner))
        tuner->before = tuner->found;
    if (tuner->options->starts_poor) {
        tuner->current = tuner->start;
        if (!is_wanted(tuner, GROUP_STAGING))
            tuner->current.staging_threads = tuner->found.staging_threads;
    }
    tuner->parts_left = PEAKS_WEIGHT + CALLS_WEIGHT + CONFIRMING_WEIGHT;
    for (int group = 0; group < GROUP_COUNT; group++)
        tuner->parts_left += is_wanted(tuner, group) ? parts[group].weight : 0;
}

/* False if a result was wrong in the end. */
static bool tune_precision(struct tuner *tuner)
{
    char detail[STATUS_DETAIL_SIZE];
    tuner_begin_part(tuner, "peaks", PEAKS_WEIGHT);
    if (tuner->engine->lend_kernel_timer(&tuner->settings, tuner->type, kernel_timer_order(tuner),
                                         use_kernel_timer, tuner, detail) != STATUS_OK) {
        progress_erase(&tuner->progress);
        errx(EXIT_FAILURE, "%s", detail);
    }
    tuner_begin_part(tuner, "calls", CALLS_WEIGHT);
    measure_calls(tuner);
    for (int group = 0; group < GROUP_COUNT; group++) {
        if (parts[group].on_calls && is_wanted(tuner, group)) {
            tuner_begin_part(tuner, group_names[group], parts[group].weight);
            parts[group].on_calls(tuner);
        }
    }
    tuner_begin_part(tuner, "confirming", CONFIRMING_WEIGHT);
    const bool is_right = confirm_tuning(tuner);
    print_efficiencies(tuner);
    if (is_right)
        store(tuner, &tuner->found);
    return is_right;
}

static bool tune(struct tuner *tuner)
{
    const struct tune_options *options = tuner->options;
    const double end = tuner->progress.begin + (1 - RESERVE) * options->seconds;
    bool is_right = true;
    store(tuner, NULL);
    for (int i = 0; i < options->precisions && is_right; i++) {
        const struct scalar *type = &scalars[options->precision[i]];
        const double left = end - clock_seconds(), shares = i == 0 ? FIRST_SHARES : 1;
        const double fair = left * shares / (shares + options->precisions - i - 1);
        if (i > 0 && left < fmin(LEAST_PRECISION_SECONDS, options->seconds) / 4) {
            progress_print(&tuner->progress, "\nNo time is left for precision %c", type->letter);
            continue;
        }
        begin_precision(tuner, type, fmax(fair, fmin(left, LEAST_PRECISION_SECONDS)));
        is_right = tune_precision(tuner);
    }
    progress_erase(&tuner->progress);
    printf("\nIt took %.1f of %.0f s%s\n", clock_seconds() - tuner->progress.begin,
           options->seconds, options->settings.is_untuned ? ", and stored nothing" : "");
    return is_right;
}

int command_tune(int argc, char **argv)
{
    struct tune_options options;
    tune_options_parse(argc, argv, &options);
    struct tuner *tuner = allocated(calloc(1, sizeof *tuner));
    open_tuner(tuner, &options);
    bool has_passed = options.is_exhaustive || tune(tuner);
    for (int i = 0; options.is_exhaustive && i < options.precisions && has_passed; i++) {
        tuner->type = &scalars[options.precision[i]];
        has_passed = compare_with_exhaustive(tuner);
    }
    free(tuner->buffer.block);
    free(tuner);
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
