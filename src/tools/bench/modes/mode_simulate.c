/* luge bench --simulate: predicted times on several GPUs, and a check of them on one. */
#include "tools/bench/modes/model.h"

#include <err.h>
#include <inttypes.h>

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

/* With --slowdown: what the CPU's share gains beside slower GPUs. */
static const struct column slowdown_columns[] = {
    {"precision", "p", -1, 0},
    {"routine", "routine", -13, 0},
    {"n", "n", 6, 0},
    {"source", "source", -9, 0},
    {"gpus", "GPUs", 4, 0},
    {"slabs", "slabs", 5, 0},
    {"steal", "steal", 5, 3},
    {"unshared_seconds", "steal=0", 8, 3},
    {"seconds", "seconds", 8, 3},
    {"gain_percent", "gain%", 6, 1},
    {"allowed_percent", "allowed%", 8, 1},
    {"reached_percent", "reached%", 8, 1},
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

static void print_scaling(const struct model *model, const struct problem *problem)
{
    const struct options *options = &model->bench->options;
    if (model->has_gpu && problem->a.rows <= options->measure_limit)
        compare_with_real_run(model, *problem);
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

/* Every kernel takes so many times as long. Links, launches and the host stay as they are. */
static void slow_down(struct rates *rates, double factor)
{
    for (enum op_kind kind = 0; kind < OP_KIND_COUNT; kind++)
        if (kind != OP_UPLOAD && kind != OP_DOWNLOAD)
            rates->price[kind].rate /= factor;
    for (int p = 0; p < CURVE_POINTS; p++) {
        rates->gemm.y[p] /= factor;
        rates->gpu_leaf.y[p] *= factor;
    }
    rates->retirement *= factor;
}

static void print_steal_row(const struct model *model, const struct problem *problem,
                            struct server server)
{
    struct report *report = &model->bench->report;
    struct settings unshared = model->settings;
    unshared.steal = (struct steal){.is_fixed = true};
    const struct prediction alone = model_predict(model, problem, &unshared, server, false);
    if (alone.status != STATUS_OK)
        return;
    const struct prediction shared = model_predict(model, problem, &model->settings, server, false);
    const double gain = alone.seconds / shared.seconds - 1;
    const double allowed = shared.cpu_flops / shared.gpu_flops;
    report_text(report, precision_names[problem->a.type->precision]);
    report_text(report, tasks[problem->task].name);
    report_number(report, (double)problem->a.rows);
    report_text(report, "simulated");
    const double numbers[] = {shared.devices, (double)shared.slabs, shared.steal,
                              alone.seconds,  shared.seconds,       100 * gain,
                              100 * allowed,  100 * gain / allowed};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        report_number(report, numbers[i]);
}

static void print_stealing(const struct model *model, const struct problem *problem)
{
    const struct options *options = &model->bench->options;
    struct server server = options->server;
    for (int g = 0; g < options->gpus.count; g++) {
        server.gpus = (int)options->gpus.item[g];
        print_steal_row(model, problem, server);
    }
}

void mode_simulate(struct bench *bench)
{
    struct options *options = &bench->options;
    const bool is_slowed = options->slowdown > 0;
    list_default(&options->sizes, "16384,32768,64000", NULL);
    list_default(&options->gpus, is_slowed ? "1" : "1-8", NULL);
    struct model model;
    model_open(&model, bench);
    if (model.has_gpu && !is_slowed)
        platform_print(&bench->platform, bench->report.notes);
    model_print_server(&model);
    for (int64_t number = 0; number < problem_count(options); number++) {
        const struct problem problem = problem_numbered(options, number);
        if (begins_precision(options, number)) {
            model_take_rates(&model, problem.a.type);
            if (is_slowed) {
                slow_down(&model.rates, (double)options->slowdown);
                fprintf(bench->report.notes,
                        "Simulated, not measured: every kernel takes %" PRId64 " times as long\n",
                        options->slowdown);
            }
            fputc('\n', bench->report.notes);
            report_heading(&bench->report, is_slowed ? slowdown_columns : columns);
        }
        (is_slowed ? print_stealing : print_scaling)(&model, &problem);
    }
}
