/* luge bench --simulate --slowdown: what the CPU's share gains beside slower GPUs. */
#include "tools/bench/modes/model.h"

#include <inttypes.h>

static const struct column columns[] = {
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

static void print_row(const struct model *model, const struct problem *problem,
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

void mode_slowdown(struct bench *bench)
{
    struct options *options = &bench->options;
    list_default(&options->sizes, SIMULATED_SIZES, NULL);
    list_default(&options->gpus, "1", NULL);
    struct model model;
    model_open(&model, bench);
    model_print_server(&model);
    for (int64_t number = 0; number < problem_count(options); number++) {
        const struct problem problem = problem_numbered(options, number);
        if (begins_precision(options, number)) {
            model_take_rates(&model, problem.a.type);
            slow_down(&model.rates, (double)options->slowdown);
            fprintf(bench->report.notes,
                    "Simulated, not measured: every kernel takes %" PRId64 " times as long\n\n",
                    options->slowdown);
            report_heading(&bench->report, columns);
        }
        struct server server = options->server;
        for (int g = 0; g < options->gpus.count; g++) {
            server.gpus = (int)options->gpus.item[g];
            print_row(&model, &problem, server);
        }
    }
}
