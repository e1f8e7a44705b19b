/* luge bench --steps: Gauss-Jordan inversion, gaining its published techniques one by one. */
#include "cpu/lapack/getrf_panel.h"
#include "tools/bench/modes/model.h"

#include <err.h>
#include <inttypes.h>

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

static const struct column columns[] = {
    {"precision", "p", -1, 0},          {"n", "n", 6, 0},
    {"source", "source", -9, 0},        {"step", "step", 4, 0},
    {"technique", "technique", -26, 0}, {"devices", "devices", 7, 0},
    {"block", "block", 5, 0},           {"seconds", "seconds", 9, 4},
    {"gflops", "GFLOP/s", 9, 1},        {"gain", "gain", 5, 2},
    {"residual", "residual", 8, 3},     {0},
};

/* A run's state. The engine keeps its devices for the next run. */
struct restricted {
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
static bool open_restricted(struct run *run)
{
    const struct restricted *state = run->state;
    struct node_report node;
    state->engine->describe(&state->settings, &node);
    return node.status == STATUS_OK || run_stop(run, VERDICT_FAILED, "%s", node.detail);
}

static bool call_restricted(struct run *run)
{
    struct restricted *state = run->state;
    struct outcome *outcome = &state->outcome;
    const struct call call = engine_call(&run->problem, 0);
    state->engine->run(&call, &state->settings, outcome);
    if (outcome->status != STATUS_OK)
        return run_stop(run, VERDICT_FAILED, "%s", outcome->detail);
    if (outcome->slabs > 1 || outcome->guard)
        return run_stop(run, VERDICT_FAILED, "it took %s, not Gauss-Jordan", outcome->method);
    return outcome->info == 0 || run_stop(run, VERDICT_FAILED, "a pivot was zero");
}

static struct result measure_step(const struct model *model, const struct problem *problem,
                                  enum step step)
{
    static const struct implementation restricted_luge = {"luge", .open = open_restricted,
                                                          .call = call_restricted};
    struct restricted state = {model->engine, .settings = settings_for(model, step)};
    struct run run = {&restricted_luge, *problem, .state = &state};
    const struct figures figures = time_single(&run, &model->bench->options, false);
    if (run.verdict != VERDICT_OK) {
        warnx("step %d FAILED: %s", (int)step, run.reason);
        model->bench->has_failure = true;
    }
    return (struct result){"measured", state.outcome.devices, state.outcome.block, figures.seconds,
                           figures.residual};
}

static struct result simulate_step(const struct model *model, const struct problem *problem,
                                   enum step step)
{
    const struct options *options = &model->bench->options;
    const struct settings settings = settings_for(model, step);
    struct server server = options->server;
    server.gpus = step < STEP_CYCLIC ? 1 : (int)options->gpus.item[0];
    const struct prediction prediction = model_predict(model, problem, &settings, server, false);
    return (struct result){"simulated", prediction.devices, prediction.block, prediction.seconds,
                           NAN};
}

typedef struct result step_function(const struct model *, const struct problem *, enum step);

static void print_steps(const struct model *model, const struct problem *problem, enum step first,
                        step_function *time_step)
{
    struct report *report = &model->bench->report;
    double seconds_before = NAN;
    for (enum step step = first; step <= STEP_UNRESTRICTED; step++) {
        const struct result result = time_step(model, problem, step);
        report_text(report, precision_names[problem->a.type->precision]);
        report_number(report, (double)problem->a.rows);
        report_text(report, result.source);
        report_number(report, step);
        /* A spreadsheet would read the plus as a formula. */
        report_text(report, step_names[step] + (report->is_csv && step > STEP_HYBRID ? 2 : 0));
        report_number(report, result.devices);
        report_number(report, (double)result.block);
        report_number(report, result.seconds);
        report_number(report, 1e-9 * problem_flops(problem) / result.seconds);
        report_number(report, seconds_before / result.seconds);
        report_number(report, result.residual);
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

void mode_steps(struct bench *bench)
{
    struct options *options = &bench->options;
    FILE *notes = bench->report.notes;
    platform_print(&bench->platform, notes);
    struct model model;
    model_open(&model, bench);
    list_default(&options->sizes, model.has_gpu ? "16384" : "1024", NULL);
    list_default(&options->gpus, "4", NULL); /* as published */
    if (!has_several_gpus(&model))
        fputs("Without a second GPU, step 4 is no multi-GPU measurement: logical devices share "
              "one GPU's speed.\n",
              notes);
    for (int64_t number = 0; number < problem_count(options); number++) {
        struct problem problem = problem_numbered(options, number);
        const bool simulates = !has_several_gpus(&model) && model_has_rates(&model, problem.a.type);
        if (begins_precision(options, number)) {
            if (simulates) {
                model_print_server(&model);
                model_take_rates(&model, problem.a.type);
                fputc('\n', notes);
            }
            report_heading(&bench->report, columns);
        }
        if (buffer_place(&bench->buffer, &problem))
            print_steps(&model, &problem, STEP_HYBRID, measure_step);
        else
            warnx("order %" PRId64 " does not fit in host memory", problem.a.rows);
        if (simulates)
            print_steps(&model, &problem, STEP_TWO_BLOCK_SIZES, simulate_step);
    }
}
