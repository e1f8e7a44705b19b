/* The groups that time whole calls. */
#include "cpu/lapack/getrf_panel.h"
#include "device/shapes.h"
#include "os/clock.h"
#include "tools/tune/calls.h"
#include "tools/tune/groups.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 5, LEAST_LEAF = 8, LEAF_ORDER = 4096 };
enum { LOOK_AHEAD, PANEL, BLOCK, SWEEP_AXES };

/* A later search starts from the class below, and needs fewer tries. A class is left out if there
 * is no time for so many of its calls; and it gets no more than for so many, unless it starts poor.
 */
enum { FIRST_SWEEP_TRIES = 20, LATER_SWEEP_TRIES = 9, LEAST_CALLS = 14, MOST_CALLS = 24 };

/* Times from host memory scatter more. */
static const double HOST_MARGIN = 0.04, RESIDENT_MARGIN = 0.02;

static struct rules rules_for(const struct sample *sample, struct point start, double deadline)
{
    return (struct rules){start, MAX_CANDIDATES, .rounds = ROUNDS,
                          .margin = sample->is_resident ? RESIDENT_MARGIN : HOST_MARGIN,
                          .deadline = deadline};
}

static void describe_number(const union value *value, struct text *text)
{
    text_append(text, "%d", value->number[0]);
}

static struct parameter_search *number_search(struct sample *sample, int *parameter)
{
    struct parameter_search *search = parameter_search_create(
        parameter, sizeof *parameter, sample_measure(sample), 1, describe_number);
    search->space.is_smooth[0] = true;
    return search;
}

static void add_number(struct parameter_search *search, int number)
{
    add_candidate(search, (struct point){{number}}, (union value){{number}});
}

/* Frees the search. */
static void search_numbers(struct parameter_search *search, int start, double deadline,
                           const char *label)
{
    const struct sample *sample = search->measure.context;
    const struct rules rules = rules_for(sample, (struct point){{start}}, deadline);
    tuner_run(sample->tuner, search, &rules, label);
    free(search);
}

void tune_staging(struct tuner *tuner)
{
    struct sample sample = sample_of(tuner, SWEEP_FACTOR, false, tuner->quick_order);
    sample.panel = PANEL_GPU; /* CPU panels would drown the difference */
    struct parameter_search *search = number_search(&sample, &tuner->current.staging_threads);
    const int workers = (int)max64(1, tuner->node.threads - 1);
    for (int threads = workers; threads > 0; threads = threads * 3 / 4)
        add_number(search, threads);
    search_numbers(search, workers, tuner->deadline, "staging threads");
}

static void tune_leaf(struct tuner *tuner, enum panel_place place, double deadline)
{
    const bool on_cpu = place == PANEL_CPU;
    struct sample sample =
        sample_of(tuner, SWEEP_FACTOR, !on_cpu, min64(LEAF_ORDER, tuner->quick_order));
    sample.panel = place;
    struct parameter_search *search =
        number_search(&sample, on_cpu ? &current_node(tuner)->cpu_leaf : &current_gpu(tuner)->leaf);
    const int most = on_cpu ? CPU_PANEL_MAX_COLS : (int)leaf_cols(tuner->type, 1, 1);
    for (int cols = LEAST_LEAF; cols <= most; cols *= 2)
        add_number(search, cols);
    search_numbers(search, LEAF_MAX_COLS, deadline, on_cpu ? "CPU's leaf" : "device's leaf");
}

void tune_leaves(struct tuner *tuner)
{
    tune_leaf(tuner, PANEL_GPU, tuner_slice(tuner, 2.5));
    tune_leaf(tuner, PANEL_CPU, tuner->deadline);
}

static void describe_sweep(const union value *value, struct text *text)
{
    const struct sweep_tuning sweep = value->sweep;
    text_append(text, "block %d, panel %s, look-ahead %s", sweep.block, panel_places[sweep.panel],
                sweep.look_ahead == LOOK_AHEAD_OFF ? "off" : "on");
}

static struct sweep_tuning *sweep_of(const struct sample *sample)
{
    return &current_node(sample->tuner)
                ->sweep[sample->kind][sample->is_resident][order_class_of(sample->order)];
}

/* A resident matrix has its panels on its GPU. */
static struct parameter_search *sweep_search(struct sample *sample)
{
    static const int blocks[] = {64, 128, 256, 384, 512, 768, 1024, 1536, 2048};
    struct parameter_search *search =
        parameter_search_create(sweep_of(sample), offsetof(struct sweep_tuning, steal),
                                sample_measure(sample), SWEEP_AXES, describe_sweep);
    search->space.is_smooth[BLOCK] = true;
    for (size_t b = 0; b < sizeof blocks / sizeof *blocks && blocks[b] <= sample->order / 2; b++)
        for (int panel = PANEL_AUTO; panel <= (sample->is_resident ? PANEL_AUTO : PANEL_GPU);
             panel++)
            for (int ahead = LOOK_AHEAD_ON; ahead <= LOOK_AHEAD_OFF; ahead++)
                add_candidate(search, (struct point){{ahead, panel, blocks[b]}},
                              (union value){.sweep = {blocks[b], (enum look_ahead)ahead,
                                                      .panel = (enum panel_place)panel}});
    return search;
}

/* One kind of call in one place, on its way up through the classes of order. */
struct sweep_series {
    enum sweep_kind kind;
    bool is_resident;
    int next_class;
    struct point start;
    double cost; /* of a call in the next class, as far as can be told */
};

/* Twice the order has 8 times the arithmetic, and at most 4 times the rest. */
static double cost_after_doubling(const struct sample *sample)
{
    const double arithmetic =
        fmin(sample->cost, sample_flops(sample) / current_gpu(sample->tuner)->gemm_flops);
    return 8 * arithmetic + 3 * (sample->cost - arithmetic);
}

static struct sweep_series series_of(struct tuner *tuner, enum sweep_kind kind, bool is_resident)
{
    struct sample sample = sample_of(tuner, kind, is_resident, LEAST_CLASS_ORDER);
    const struct sweep_tuning poor =
        tuner->start.node[tuner->type->precision].sweep[kind][is_resident][0];
    struct sweep_series series = {kind,
                                  is_resident,
                                  0,
                                  {{LOOK_AHEAD_ON, PANEL_AUTO, 256}},
                                  sample_flops(&sample) / current_gpu(tuner)->gemm_flops};
    if (tuner->options->starts_poor)
        series.start = (struct point){{(int)poor.look_ahead, (int)poor.panel, poor.block}};
    for (int64_t order = tuner->quick_order; order < LEAST_CLASS_ORDER / 2; order *= 2)
        series.cost *= 2; /* so slow a node is far from its GEMM's rate */
    return series;
}

static void search_next_class(struct tuner *tuner, struct sweep_series *series)
{
    assert(0 <= series->next_class && series->next_class < ORDER_CLASSES);
    const bool is_first = series->next_class == 0;
    const double calls = (is_first ? 16 : 1) * (tuner->options->starts_poor ? 2 : 1) * MOST_CALLS;
    struct sample sample =
        sample_of(tuner, series->kind, series->is_resident, class_order(series->next_class++));
    struct parameter_search *search = sweep_search(&sample);
    const double enough = fmax(calls * series->cost, tuner_seconds_left(tuner) / 16);
    struct rules rules =
        rules_for(&sample, series->start, fmin(tuner->deadline, clock_seconds() + enough));
    rules.most_tries = is_first ? FIRST_SWEEP_TRIES : LATER_SWEEP_TRIES;

    char label[LABEL_SIZE];
    sample_label(&sample, label);
    const struct search_result result = tuner_run(tuner, search, &rules, label);
    series->cost = INFINITY;
    if (result.quickest != INCUMBENT) {
        series->start = search->space.point[result.quickest];
        /* A poor start's large calls would take too long. */
        if (series->next_class < ORDER_CLASSES &&
            (!tuner->options->starts_poor || sample.order < tuner->quick_order))
            series->cost = cost_after_doubling(&sample);
        tuner->largest_order = max64(tuner->largest_order, sample.order);
    }
    free(search);
}

/* Small orders first, since each class shows the next where to look. Solves are mostly a
 * factorisation, so they stay two classes behind. */
void tune_sweeps(struct tuner *tuner)
{
    struct sweep_series all[] = {
        series_of(tuner, SWEEP_FACTOR, false), series_of(tuner, SWEEP_INVERT, false),
        series_of(tuner, SWEEP_FACTOR, true),  series_of(tuner, SWEEP_INVERT, true),
        series_of(tuner, SWEEP_SOLVE, false),  series_of(tuner, SWEEP_SOLVE, true)};
    for (int round = 0; round < ORDER_CLASSES + 2; round++) {
        for (size_t l = 0; l < sizeof all / sizeof *all; l++) {
            struct sweep_series *series = &all[l];
            const double calls = (tuner->options->starts_poor ? 1.5 : 1) * LEAST_CALLS;
            if (series->next_class + 2 * (series->kind == SWEEP_SOLVE) == round &&
                calls * series->cost < tuner_seconds_left(tuner))
                search_next_class(tuner, series);
        }
    }
}

static void describe_steal(const union value *value, struct text *text)
{
    text_append(text, "%.3f", value->steal.fraction);
}

/* Around the fraction that balances the measured rates. False if the plan steals nothing here. */
static bool tune_steal(struct sample *sample, double deadline)
{
    static const int percents[] = {0, 50, 70, 85, 100, 115, 135, 160};
    struct steal *steal = &sweep_of(sample)->steal;
    const struct steal had = *steal;
    *steal = (struct steal){0};
    const bool steals = isfinite(sample_seconds(sample)) && sample->outcome.steal > 0;
    *steal = had;
    if (!steals)
        return false;

    struct parameter_search *search =
        parameter_search_create(steal, sizeof *steal, sample_measure(sample), 1, describe_steal);
    search->space.is_smooth[0] = true;
    for (size_t p = 0; p < sizeof percents / sizeof *percents; p++) {
        const double fraction = round(10 * percents[p] * sample->outcome.steal) / 1000;
        if (fraction <= 1)
            add_candidate(search, (struct point){{percents[p]}},
                          (union value){.steal = {true, fraction}});
    }
    char label[LABEL_SIZE], line[2 * LABEL_SIZE];
    sample_label(sample, label);
    snprintf(line, sizeof line, "steal in %s", label);
    search_numbers(search, 100, deadline, line);
    return true;
}

/* From the largest order that there is time for, down to where nothing is stolen. */
void tune_stealing(struct tuner *tuner)
{
    static const enum sweep_kind kinds[] = {SWEEP_FACTOR, SWEEP_INVERT, SWEEP_SOLVE};
    const double gpu = current_gpu(tuner)->gemm_flops, cpu = current_node(tuner)->cpu_gemm_flops;
    bool steals = false;
    for (int k = 0; k < SWEEP_KINDS && cpu > HOST_MARGIN * gpu; k++) {
        for (int c = order_class_of(max64(tuner->quick_order, tuner->largest_order)); c >= 0; c--) {
            struct sample sample = sample_of(tuner, kinds[k], false, class_order(c));
            const double deadline = tuner_slice(tuner, 2);
            if (clock_seconds() + LEAST_CALLS * sample_flops(&sample) / gpu > deadline)
                continue;
            if (!tune_steal(&sample, deadline))
                break;
            steals = true;
        }
    }
    if (!steals)
        progress_print(&tuner->progress, "  The CPU has nothing to gain by stealing, at the orders "
                                         "that there was time for");
}
