#include "tools/bench/steps.h"

#include "cpu/lapack/getrf_panel.h"
#include "tools/bench/measure.h"
#include "tools/bench/model.h"
#include "tools/bench/room.h"
#include "tools/bench/table.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

/* Each has all those before it. The last is no published step, but what luge does by itself. */
enum step {
    STEP_HYBRID = 1,
    STEP_LOOK_AHEAD,
    STEP_TWO_BLOCK_SIZES,
    STEP_CYCLIC,
    STEP_MERGED,
    STEP_UNRESTRICTED,
};

static const char *const step_names[] = {
    [STEP_HYBRID] = "CPU panel with GPU updates",
    [STEP_LOOK_AHEAD] = "+ look-ahead",
    [STEP_TWO_BLOCK_SIZES] = "+ two block sizes",
    [STEP_CYCLIC] = "+ cyclic distribution",
    [STEP_MERGED] = "+ merged update",
    [STEP_UNRESTRICTED] = "+ luge's choice of panel",
};

static const struct table_column columns[] = {
    {"precision", "p", -1, 0},          {"n", "n", 6, 0},
    {"source", "source", -9, 0},        {"step", "step", 4, 0},
    {"technique", "technique", -26, 0}, {"devices", "devices", 7, 0},
    {"block", "block", 5, 0},           {"seconds", "seconds", 9, 4},
    {"gflops", "GFLOP/s", 9, 1},        {"gain", "gain", 5, 2},
    {"residual", "residual", 8, 3},     {0},
};

struct climb {
    const struct options *options;
    struct model model;
    struct table table;
    struct room room;
    bool has_failure;
};

/* A trial's state. */
struct attempt {
    const struct engine *engine;
    struct settings settings;
    struct outcome outcome;
};

struct result {
    const char *source;
    int devices;
    int64_t block;
    double seconds, residual;
};

/* Devices are always listed, as the plan may otherwise leave some out. */
static struct settings settings_for(const struct model *model, enum step step)
{
    struct settings settings = model->settings;
    settings.devices.kind = model->has_gpu ? DEVICES_CUDA : DEVICES_HOST;
    settings.devices.count = step < STEP_CYCLIC ? 1 : model->node.devices;
    for (int d = 0; d < model->node.devices; d++)
        settings.devices.ordinal[d] = model->node.device[d].ordinal;
    if (step < STEP_TWO_BLOCK_SIZES)
        settings.block = CPU_PANEL_MAX_COLS;
    if (step < STEP_UNRESTRICTED)
        settings.panel = PANEL_CPU;
    settings.ablation = (struct ablation){.no_look_ahead = step < STEP_LOOK_AHEAD,
                                          .one_block_size = step < STEP_TWO_BLOCK_SIZES,
                                          .no_merged_update = step < STEP_MERGED};
    return settings;
}

/* Opens the step's devices outside its time. */
static bool open_attempt(struct trial *trial)
{
    const struct attempt *attempt = trial->state;
    struct node_report node;
    attempt->engine->describe(&attempt->settings, &node);
    return node.status == STATUS_OK || trial_stop(trial, VERDICT_FAILED, "%s", node.detail);
}

static bool run_attempt(struct trial *trial)
{
    struct attempt *attempt = trial->state;
    struct outcome *outcome = &attempt->outcome;
    attempt->engine->run(&(struct call){ROUTINE_GEINV, .a = trial->problem->a}, &attempt->settings,
                         outcome);
    if (outcome->status != STATUS_OK)
        return trial_stop(trial, VERDICT_FAILED, "%s", outcome->detail);
    if (outcome->slabs > 1 || outcome->guard)
        return trial_stop(trial, VERDICT_FAILED, "it took %s, not Gauss-Jordan", outcome->method);
    return outcome->info == 0 || trial_stop(trial, VERDICT_FAILED, "a pivot was zero");
}

static void close_attempt(struct trial *trial)
{
    (void)trial; /* the engine keeps its devices for the next */
}

static struct result measure_step(struct climb *climb, const struct problem *problem,
                                  enum step step)
{
    static const struct contender restricted_luge = {.name = "luge",
                                                     .inverse_side = SMALL_XA_MINUS_I,
                                                     .open = open_attempt,
                                                     .run = run_attempt,
                                                     .close = close_attempt};
    struct attempt attempt = {climb->model.engine, .settings = settings_for(&climb->model, step)};
    struct trial trial = {&restricted_luge, problem, .state = &attempt};
    const struct figures figures = measure(
        &trial, (struct method){climb->options->warms_up, .repeats = climb->options->repeats});
    if (trial.verdict != VERDICT_OK) {
        warnx("step %d FAILED: %s", (int)step, trial.reason);
        climb->has_failure = true;
    }
    return (struct result){"measured", attempt.outcome.devices, attempt.outcome.block,
                           figures.seconds, figures.residual};
}

static struct result simulate_step(struct climb *climb, const struct problem *problem,
                                   enum step step)
{
    enum { PUBLISHED_GPUS = 4 };
    const struct list *asked = &climb->options->gpus;
    const struct settings settings = settings_for(&climb->model, step);
    struct server server = climb->options->server;
    server.gpus = asked->count > 0 ? (int)asked->item[0] : PUBLISHED_GPUS;
    if (step < STEP_CYCLIC)
        server.gpus = 1;
    const struct prediction prediction =
        model_predict(&climb->model, problem, &settings, server, false);
    climb->has_failure |= prediction.status != STATUS_OK;
    return (struct result){"simulated", prediction.devices, prediction.block, prediction.seconds,
                           NAN};
}

typedef struct result step_function(struct climb *, const struct problem *, enum step);

static void print_steps(struct climb *climb, const struct problem *problem, enum step first,
                        step_function *time_step)
{
    struct table *table = &climb->table;
    double seconds_before = NAN;
    for (enum step step = first; step <= STEP_UNRESTRICTED; step++) {
        const struct result result = time_step(climb, problem, step);
        table_text(table, (char[]){problem->a.type->letter, '\0'});
        table_number(table, (double)problem->a.rows);
        table_text(table, result.source);
        table_number(table, step);
        /* A spreadsheet would read the plus as a formula. */
        table_text(table, step_names[step] + (table->is_csv && step > STEP_HYBRID ? 2 : 0));
        table_number(table, result.devices);
        table_number(table, (double)result.block);
        table_number(table, result.seconds);
        table_number(table, 1e-9 * problem_flops(problem) / result.seconds);
        table_number(table, seconds_before / result.seconds);
        table_number(table, result.residual);
        seconds_before = result.seconds;
    }
}

static bool has_several_gpus(const struct model *model)
{
    for (int d = 1; d < model->node.devices; d++)
        if (model->node.device[d].ordinal != model->node.device[0].ordinal)
            return model->has_gpu;
    return false;
}

static void climb_in(struct climb *climb, const struct scalar *type, bool is_first)
{
    static const struct list for_gpu = {1, {16384}}, for_cpu = {1, {1024}};
    const struct options *options = climb->options;
    const struct list *usual_sizes = climb->model.has_gpu ? &for_gpu : &for_cpu;
    const struct list *sizes = options->sizes.count > 0 ? &options->sizes : usual_sizes;
    const bool simulates =
        !has_several_gpus(&climb->model) && model_take_rates(&climb->model, type);
    if (simulates) {
        model_print_server(&options->server, table_notes(&climb->table));
        model_print_rates(&climb->model, type, table_notes(&climb->table));
        fputc('\n', table_notes(&climb->table));
    }
    if (is_first || !options->is_csv)
        table_heading(&climb->table);
    for (int s = 0; s < sizes->count; s++) {
        struct problem problem = problem_of(TASK_GEINV, type, sizes->item[s], 0, options->extra_ld);
        if (room_place(&climb->room, &problem))
            print_steps(climb, &problem, STEP_HYBRID, measure_step);
        else
            warnx("order %" PRId64 " does not fit in host memory", problem.a.rows);
        if (simulates)
            print_steps(climb, &problem, STEP_TWO_BLOCK_SIZES, simulate_step);
    }
}

bool report_steps(const struct options *options)
{
    struct climb climb = {.options = options, .table = {columns, options->is_csv, 0}};
    struct platform platform;
    platform_probe(&platform);
    platform_print(&platform, table_notes(&climb.table));
    model_open(&climb.model, &platform);
    if (!has_several_gpus(&climb.model))
        fputs("Without a second GPU, step 4 is no multi-GPU measurement: logical devices share "
              "one card's speed.\n",
              table_notes(&climb.table));
    for (int p = 0; p < options->precisions.count; p++)
        climb_in(&climb, &scalars[options->precisions.item[p]], p == 0);
    free(climb.room.block);
    return !climb.has_failure;
}
