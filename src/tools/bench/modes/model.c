#include "tools/bench/modes/model.h"

#include "front/engine_loader.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

void model_open(struct model *model, struct bench *bench)
{
    const char *problem = NULL;
    *model = (struct model){bench, .engine = engine_load(&problem)};
    if (!model->engine)
        errx(EXIT_FAILURE, "%s", problem);
    settings_from_environment(&model->settings);
    if (bench->platform.luge_devices)
        setting_parse(setting_named("LUGE_DEVICES"), bench->platform.luge_devices,
                      &model->settings);
    model->engine->describe(&model->settings, &model->node);
    if (model->node.status != STATUS_OK)
        errx(EXIT_FAILURE, "%s", model->node.detail);
    model->has_gpu = model->settings.devices.kind != DEVICES_HOST;
}

bool model_has_rates(const struct model *model, const struct scalar *type)
{
    return model->has_gpu || type->precision == PRECISION_D;
}

static void print_curve(const char *label, const struct curve *curve, double scale, FILE *stream)
{
    fprintf(stream, "  %-28s", label);
    for (int p = 0; p < CURVE_POINTS; p++)
        fprintf(stream, "%s%.0f: %.1f", p > 0 ? ", " : "", curve->x[p], scale * curve->y[p]);
    fputc('\n', stream);
}

static void print_prices(const struct rates *rates, FILE *stream)
{
    static const struct {
        enum op_kind kind;
        const char *label;
    } listed[] = {
        {OP_UPLOAD, "Pinned upload"},   {OP_DOWNLOAD, "Pinned download"},
        {OP_LACPY, "Transposing copy"}, {OP_LASET, "Fill"},
        {OP_FLIP_SIGNS, "Sign flip"},   {OP_TRACK_NORM, "1-norm"},
        {OP_LASWP, "Row swaps"},        {OP_EXTRACT_ROWS, "Row extraction"},
        {OP_TRSM, "Triangular solve"},
    };
    for (size_t i = 0; i < sizeof listed / sizeof *listed; i++) {
        const struct price price = rates->price[listed[i].kind];
        fprintf(stream, "  %-28s%.1f us + %.1f %s\n", listed[i].label, 1e6 * price.latency,
                1e-9 * price.rate, listed[i].kind == OP_TRSM ? "GFLOP/s" : "GB/s");
    }
}

static void print_rates(const struct model *model, const struct scalar *type, FILE *stream)
{
    const struct rates *rates = &model->rates;
    fprintf(stream, "Rates in precision %c, %s: %s with %.0f GiB, and %d threads\n", type->letter,
            model->has_gpu ? "measured just now" : "built in, as there is no GPU to measure",
            rates->device, (double)rates->device_bytes / 0x1p30, rates->threads);
    print_curve("GEMM by depth, TFLOP/s", &rates->gemm, 1e-12, stream);
    print_curve("CPU leaf by rows, us", &rates->cpu_leaf, 1e6, stream);
    print_curve("GPU leaf by rows, us", &rates->gpu_leaf, 1e6, stream);
    fprintf(stream, "  %-28s%.1f\n", "CPU product, GFLOP/s", 1e-9 * rates->cpu_gemm);
    print_prices(rates, stream);
    fprintf(stream, "  %-28s%.1f in, %.1f out; a thread %.2f in, %.2f out\n", "Staging, GB/s",
            1e-9 * rates->stage_in, 1e-9 * rates->stage_out, 1e-9 * rates->thread_in,
            1e-9 * rates->thread_out);
    fprintf(stream, "  %-28slink both ways %.1f, row swaps on the host %.1f\n", "Other, GB/s",
            1e-9 * rates->duplex, 1e-9 * rates->host_swaps);
    fprintf(stream,
            "  %-28slaunch %.1f, on a held lane %.1f, wake-up %.1f, small GEMM %.1f, behind a GEMM "
            "%.1f\n",
            "Latencies, us", 1e6 * rates->launch, 1e6 * rates->held_launch, 1e6 * rates->wake,
            1e6 * rates->price[OP_GEMM].latency, 1e6 * rates->retirement);
}

void model_take_rates(struct model *model, const struct scalar *type)
{
    char detail[STATUS_DETAIL_SIZE];
    if (!model_has_rates(model, type))
        errx(EXIT_FAILURE, "without a GPU to measure, there are rates for precision d only");
    if (!model->has_gpu)
        model->rates = *model->engine->reference_rates;
    else if (model->engine->calibrate(&model->settings, type, &model->rates, detail) != STATUS_OK)
        errx(EXIT_FAILURE, "cannot measure the rates: %s", detail);
    print_rates(model, type, model->bench->report.notes);
}

void model_print_server(const struct model *model)
{
    const struct server *server = &model->bench->options.server;
    FILE *stream = model->bench->report.notes;
    fprintf(stream, "Simulated server, not measured: %d cores, host memory at %.0f GB/s, ",
            server->cores, 1e-9 * server->memory_rate);
    fprintf(stream, "GPUs per host link: %d, ", server->gpus_per_link);
    if (server->peer_link == PEER_NVLINK)
        fprintf(stream, "NVLink at %.0f GB/s\n", 1e-9 * server->nvlink_rate);
    else
        fprintf(stream, "%s\n", server->peer_link == PEER_PCIE ? "peers over PCIe" : "no peers");
}

static void add_prediction(struct prediction *sum, const struct prediction *part)
{
    if (part->status != STATUS_OK)
        sum->status = part->status;
    sum->slabs = max64(sum->slabs, part->slabs);
    sum->seconds += part->seconds;
    for (int a = 0; a < ACTIVITY_COUNT; a++)
        for (int r = 0; r < RESOURCE_COUNT; r++)
            sum->spent[a][r] += part->spent[a][r];
}

struct prediction model_predict(const struct model *model, const struct problem *problem,
                                const struct settings *settings, struct server server,
                                bool is_resident)
{
    const struct scenario scenario = {&model->rates, server, is_resident};
    if (engine_call_count(problem->task) == 0)
        errx(EXIT_FAILURE, "cannot simulate %s", tasks[problem->task].name);
    struct prediction sum = {0}, later;
    for (int i = 0; i < engine_call_count(problem->task); i++) {
        const struct call call = engine_call(problem, i);
        model->engine->predict(&call, problem->task == TASK_GESV_IDENTITY, settings, &scenario,
                               i == 0 ? &sum : &later);
        if (i > 0)
            add_prediction(&sum, &later);
    }
    if (sum.status != STATUS_OK) {
        warnx("cannot simulate order %" PRId64 ": it does not fit in memory", problem->a.rows);
        sum.seconds = NAN;
        model->bench->has_failure = true;
    }
    return sum;
}
