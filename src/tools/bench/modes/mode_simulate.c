/* luge bench --simulate: predicted times on several GPUs, and a check of them on one. */
#include "tools/bench/modes/model.h"

#include <err.h>

/* Below this share of the time, something other than the updates is named as the limit. */
static const double BUSY_ENOUGH = 0.8;

enum { LIMIT_SIZE = 48 };

static const struct column columns[] = {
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

static void print_line(struct report *report, const struct line *line)
{
    const struct prediction *whole = &line->timing.whole, *sweep = &line->timing.sweep;
    const struct timing *one = line->on_one_gpu;
    char limit[LIMIT_SIZE];
    report_text(report, precision_names[line->problem->a.type->precision]);
    report_text(report, tasks[line->problem->task].name);
    report_number(report, (double)line->problem->a.rows);
    report_text(report, line->is_measured ? "measured" : "simulated");
    report_text(report, line->is_this_node ? "this" : "server");
    report_number(report, whole->devices);
    report_number(report, line->is_measured ? NAN : (double)whole->slabs);
    report_number(report, whole->seconds);
    report_number(report, one ? one->whole.seconds / whole->seconds : NAN);
    report_number(report, sweep->seconds);
    report_number(report, one ? one->sweep.seconds / sweep->seconds : NAN);
    report_number(report, 100 * (whole->seconds / line->measured_seconds - 1));
    for (enum activity a = 0; a < ACTIVITY_COUNT; a++)
        report_number(report,
                      line->is_measured ? NAN : 100 * seconds_on(whole, a) / whole->seconds);
    report_text(report, line->is_measured ? "" : name_limit(whole, limit));
    report_text(report, name_limit(sweep, limit));
}

/* Out of core the transfers are part of the sweep, which then has no time of its own. */
static struct timing simulate(const struct model *model, const struct problem *problem,
                              struct server server)
{
    struct timing timing = {model_predict(model, problem, &model->settings, server, false),
                            {.seconds = NAN}};
    if (timing.whole.status == STATUS_OK && timing.whole.slabs == 1)
        timing.sweep = model_predict(model, problem, &model->settings, server, true);
    return timing;
}

static void compare_with_real_run(const struct model *model, struct problem problem)
{
    struct bench *bench = model->bench;
    if (!buffer_place(&bench->buffer, &problem)) {
        warnx("not enough host memory for a real run");
        return;
    }
    char first_gpu[16];
    snprintf(first_gpu, sizeof first_gpu, "%d", model->node.device[0].ordinal);
    struct run run = {&luge_native, problem, first_gpu, .variant = ""};
    const double seconds = time_single(&run, &bench->options, false).seconds;
    if (run.verdict != VERDICT_OK) {
        warnx("the real run failed: %s", run.reason);
        bench->has_failure = true;
    }

    /* What this node's memory can do is part of its measured rates already. */
    const struct server here = {
        .gpus = 1, .gpus_per_link = 1, .cores = model->rates.threads, .memory_rate = INFINITY};
    const struct timing real = {{.devices = 1, .seconds = seconds}, {.seconds = NAN}};
    print_line(&bench->report, &(struct line){&problem, true, true, real, NULL, NAN});
    print_line(&bench->report, &(struct line){&problem, false, true,
                                              simulate(model, &problem, here), NULL, seconds});
}

static void simulate_server(const struct model *model, const struct problem *problem)
{
    const struct options *options = &model->bench->options;
    struct server server = options->server;
    server.gpus = 1;
    const struct timing one = simulate(model, problem, server);
    for (int g = 0; g < options->gpus.count; g++) {
        server.gpus = (int)options->gpus.item[g];
        const struct timing timing = server.gpus == 1 ? one : simulate(model, problem, server);
        if (timing.whole.status == STATUS_OK)
            print_line(&model->bench->report,
                       &(struct line){problem, false, false, timing, &one, NAN});
    }
}

void mode_simulate(struct bench *bench)
{
    struct options *options = &bench->options;
    list_default(&options->sizes, SIMULATED_SIZES, NULL);
    list_default(&options->gpus, "1-8", NULL);
    struct model model;
    model_open(&model, bench);
    if (model.has_gpu)
        platform_print(&bench->platform, bench->report.notes);
    model_print_server(&model);
    for (int64_t number = 0; number < problem_count(options); number++) {
        const struct problem problem = problem_numbered(options, number);
        if (begins_precision(options, number)) {
            model_take_rates(&model, problem.a.type);
            fputc('\n', bench->report.notes);
            report_heading(&bench->report, columns);
        }
        if (model.has_gpu && problem.a.rows <= options->measure_limit)
            compare_with_real_run(&model, problem);
        simulate_server(&model, &problem);
    }
}
