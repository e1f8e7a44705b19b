#include "tools/bench/stealing.h"

#include "tools/bench/model.h"
#include "tools/bench/table.h"

#include <inttypes.h>

static const struct table_column columns[] = {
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

static bool print_row(struct table *table, const struct model *model, const struct problem *problem,
                      struct server server)
{
    struct settings unshared = model->settings;
    unshared.steal = (struct steal){.is_fixed = true};
    const struct prediction alone = model_predict(model, problem, &unshared, server, false);
    if (alone.status != STATUS_OK)
        return false;
    const struct prediction shared = model_predict(model, problem, &model->settings, server, false);
    const double gain = alone.seconds / shared.seconds - 1;
    const double allowed = shared.cpu_flops / shared.gpu_flops;
    table_text(table, (char[]){problem->a.type->letter, '\0'});
    table_text(table, task_name(problem->task));
    table_number(table, (double)problem->a.rows);
    table_text(table, "simulated");
    const double numbers[] = {shared.devices, (double)shared.slabs, shared.steal,
                              alone.seconds,  shared.seconds,       100 * gain,
                              100 * allowed,  100 * gain / allowed};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        table_number(table, numbers[i]);
    return shared.status == STATUS_OK;
}

static bool print_rows(struct table *table, const struct model *model,
                       const struct options *options, const struct problem problem)
{
    static const struct list one = {1, {1}};
    const struct list *gpus = options->gpus.count > 0 ? &options->gpus : &one;
    struct server server = options->server;
    bool passed = true;
    for (int g = 0; g < gpus->count; g++) {
        server.gpus = (int)gpus->item[g];
        passed &= print_row(table, model, &problem, server);
    }
    return passed;
}

bool report_stealing(const struct options *options)
{
    const struct list *sizes = simulated_sizes(options);
    struct table table = {columns, options->is_csv, 0};
    FILE *notes = table_notes(&table);
    struct platform platform;
    struct model model;
    platform_probe(&platform);
    model_open(&model, &platform);
    model_print_server(&options->server, notes);

    bool passed = true;
    for (int p = 0; p < options->precisions.count; p++) {
        const struct scalar *type = &scalars[options->precisions.item[p]];
        model_require_rates(&model, type, notes);
        fprintf(notes, "Simulated, not measured: every kernel takes %" PRId64 " times as long\n\n",
                options->slowdown);
        slow_down(&model.rates, (double)options->slowdown);
        if (p == 0 || !options->is_csv)
            table_heading(&table);
        for (int t = 0; t < options->tasks.count; t++)
            for (int s = 0; s < sizes->count; s++)
                passed &= print_rows(&table, &model, options,
                                     problem_of((enum task)options->tasks.item[t], type,
                                                sizes->item[s], options->nrhs, options->extra_ld));
    }
    return passed;
}
