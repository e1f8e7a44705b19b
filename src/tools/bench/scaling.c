#include "tools/bench/scaling.h"

#include "tools/bench/measure.h"
#include "tools/bench/model.h"
#include "tools/bench/room.h"
#include "tools/bench/table.h"
#include "tools/bench/with_luge.h"

#include <err.h>
#include <stdlib.h>

/* Below this share of the time, something other than the updates is named as the limit. */
static const double BUSY_ENOUGH = 0.8;

enum { LIMIT_SIZE = 48 };

static const struct table_column columns[] = {
    {"precision", "p", -1, 0},
    {"routine", "routine", -13, 0},
    {"n", "n", 6, 0},
    {"source", "source", -9, 0},
    {"node", "node", -6, 0},
    {"gpus", "GPUs", 4, 0},
    {"slabs", "slabs", 5, 0},
    {"seconds", "seconds", 8, 3},
    {"speedup", "x", 5, 2},
    {"sweep_seconds", "sweep", 8, 3},
    {"sweep_speedup", "x", 5, 2},
    {"error_percent", "error%", 6, 1},
    {"updates_percent", "upd", 3, 0}, /* these follow enum activity */
    {"upload_percent", "in", 3, 0},
    {"download_percent", "out", 3, 0},
    {"panels_percent", "pan", 3, 0},
    {"broadcast_percent", "bc", 3, 0},
    {"imbalance_percent", "imb", 3, 0},
    {"host_percent", "cpu", 3, 0},
    {"limit", "limited by", -24, 0},
    {"sweep_limit", "sweep limited by", 0, 0},
    {0},
};

struct study {
    const struct options *options;
    struct model model;
    struct table table;
    struct room room;
    bool has_failure;
};

/* From host memory and back, and the sweep alone. Unknown seconds are NaN. */
struct timing {
    struct prediction whole, sweep;
};

struct line {
    const struct problem *problem;
    bool is_measured, is_this_node;
    struct timing timing;
    const struct timing *on_one_gpu; /* or null */
    double measured_seconds;         /* to compare with; or NaN */
};

static double seconds_on(const struct prediction *prediction, enum activity activity)
{
    double seconds = 0;
    for (int r = 0; r < RESOURCE_COUNT; r++)
        seconds += prediction->spent[activity][r];
    return seconds;
}

static const char *name_limit(const struct prediction *prediction, char name[LIMIT_SIZE])
{
    static const char *const activities[ACTIVITY_COUNT] = {
        "updates", "upload", "download", "panels", "broadcast", "imbalance", "host"};
    static const char *const resources[RESOURCE_COUNT] = {
        "GPU", "host link", "host link", "host link", "NVLink", "host memory", "cores"};
    if (isnan(prediction->seconds))
        return "";
    enum activity worst = ACTIVITY_UPDATES;
    if (seconds_on(prediction, worst) < BUSY_ENOUGH * prediction->seconds)
        for (enum activity a = worst = ACTIVITY_UPLOAD; a < ACTIVITY_COUNT; a++)
            worst = seconds_on(prediction, a) > seconds_on(prediction, worst) ? a : worst;
    int scarcest = 0;
    for (int r = 1; r < RESOURCE_COUNT; r++)
        scarcest = prediction->spent[worst][r] > prediction->spent[worst][scarcest] ? r : scarcest;
    snprintf(name, LIMIT_SIZE, "%s (%s)", activities[worst], resources[scarcest]);
    return name;
}

static void print_line(struct table *table, const struct line *line)
{
    const struct prediction *whole = &line->timing.whole, *sweep = &line->timing.sweep;
    const struct timing *one = line->on_one_gpu;
    char limit[LIMIT_SIZE];
    table_text(table, (char[]){line->problem->a.type->letter, '\0'});
    table_text(table, task_name(line->problem->task));
    table_number(table, (double)line->problem->a.rows);
    table_text(table, line->is_measured ? "measured" : "simulated");
    table_text(table, line->is_this_node ? "this" : "server");
    table_number(table, whole->devices);
    table_number(table, line->is_measured ? NAN : (double)whole->slabs);
    table_number(table, whole->seconds);
    table_number(table, one ? one->whole.seconds / whole->seconds : NAN);
    table_number(table, sweep->seconds);
    table_number(table, one ? one->sweep.seconds / sweep->seconds : NAN);
    table_number(table, 100 * (whole->seconds / line->measured_seconds - 1));
    for (enum activity a = 0; a < ACTIVITY_COUNT; a++)
        table_number(table, line->is_measured ? NAN : 100 * seconds_on(whole, a) / whole->seconds);
    table_text(table, line->is_measured ? "" : name_limit(whole, limit));
    table_text(table, name_limit(sweep, limit));
}

/* Out of core the transfers are part of the sweep, which then has no time of its own. */
static struct timing simulate(struct study *study, const struct problem *problem,
                              struct server server)
{
    const struct model *model = &study->model;
    struct timing timing = {model_predict(model, problem, &model->settings, server, false),
                            {.seconds = NAN}};
    if (timing.whole.status != STATUS_OK)
        study->has_failure = true;
    else if (timing.whole.slabs == 1)
        timing.sweep = model_predict(model, problem, &model->settings, server, true);
    return timing;
}

static double measure_on_first_gpu(struct study *study, const struct problem *problem)
{
    char ordinal[16];
    snprintf(ordinal, sizeof ordinal, "%d", study->model.node.device[0].ordinal);
    struct trial trial = {&luge_from_malloc, problem, ordinal, .variant = ""};
    const struct figures figures = measure(
        &trial, (struct method){study->options->warms_up, .repeats = study->options->repeats});
    if (trial.verdict != VERDICT_OK) {
        warnx("the real run failed: %s", trial.reason);
        study->has_failure = true;
    }
    return figures.seconds;
}

/* What this node's memory can do is part of its measured rates already. */
static void compare_with_real_run(struct study *study, struct problem problem)
{
    if (!room_place(&study->room, &problem)) {
        warnx("not enough host memory for a real run");
        return;
    }
    const double seconds = measure_on_first_gpu(study, &problem);
    const struct server here = {.gpus = 1,
                                .gpus_per_link = 1,
                                .cores = study->model.rates.threads,
                                .memory_rate = INFINITY};
    const struct timing real = {{.devices = 1, .seconds = seconds}, {.seconds = NAN}};
    print_line(&study->table, &(struct line){&problem, true, true, real, NULL, NAN});
    print_line(&study->table, &(struct line){&problem, false, true, simulate(study, &problem, here),
                                             NULL, seconds});
}

static void study_problem(struct study *study, struct problem problem)
{
    static const struct list one_to_eight = {8, {1, 2, 3, 4, 5, 6, 7, 8}};
    const struct options *options = study->options;
    const struct list *counts = options->gpus.count > 0 ? &options->gpus : &one_to_eight;
    if (study->model.has_gpu && problem.a.rows <= options->measure_limit)
        compare_with_real_run(study, problem);

    struct server server = options->server;
    server.gpus = 1;
    const struct timing one = simulate(study, &problem, server);
    for (int c = 0; c < counts->count; c++) {
        server.gpus = (int)counts->item[c];
        const struct timing timing = server.gpus == 1 ? one : simulate(study, &problem, server);
        if (timing.whole.status == STATUS_OK)
            print_line(&study->table, &(struct line){&problem, false, false, timing, &one, NAN});
    }
}

static void study_precision(struct study *study, const struct scalar *type, bool is_first)
{
    const struct options *options = study->options;
    const struct list *sizes = simulated_sizes(options);
    model_require_rates(&study->model, type, table_notes(&study->table));
    fputc('\n', table_notes(&study->table));
    if (is_first || !options->is_csv)
        table_heading(&study->table);
    for (int t = 0; t < options->tasks.count; t++)
        for (int s = 0; s < sizes->count; s++)
            study_problem(study, problem_of((enum task)options->tasks.item[t], type, sizes->item[s],
                                            options->nrhs, options->extra_ld));
}

bool report_scaling(const struct options *options)
{
    struct study study = {.options = options, .table = {columns, options->is_csv, 0}};
    struct platform platform;
    platform_probe(&platform);
    model_open(&study.model, &platform);
    if (study.model.has_gpu)
        platform_print(&platform, table_notes(&study.table));
    model_print_server(&options->server, table_notes(&study.table));
    for (int p = 0; p < options->precisions.count; p++)
        study_precision(&study, &scalars[options->precisions.item[p]], p == 0);
    free(study.room.block);
    return !study.has_failure;
}
