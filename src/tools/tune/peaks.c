/* What is measured, not searched: the peaks, and the rates that the plan's model rests on. */
#include "os/clock.h"
#include "tools/measure/random.h"
#include "tools/tune/calls.h"
#include "tools/tune/groups.h"

#include <math.h>

enum { LEAST_ORDER = 128, MOST_QUICK_ORDER = 8192, MOST_PANEL_COLS = 256, PANEL_RUNS = 3 };

/* The part has time for about so many figures, and none needs longer than this. */
static const double FIGURES = 40, MOST_FIGURE_SECONDS = 0.03;

/* The precision has time for so many quick calls. Twice the order takes up to so much longer. */
static const double QUICK_CALLS = 60, GROWTH = 6;

/* In a sweep the CPU's panel also shares its cores and the link with the updates' traffic. */
static const double CROWDING = 1.3;

static void print_node(struct tuner *tuner)
{
    const struct device_peaks *device = &tuner->device_peaks;
    const struct link_peaks *link = &tuner->link_peaks;
    struct progress *progress = &tuner->progress;
    progress_print(progress, "\nPeaks");
    if (device->memory_bytes > 0) {
        progress_print(progress, "  Arithmetic, TFLOP/s:  s %.1f, d %.1f, c %.1f, z %.1f",
                       1e-12 * device->flops[PRECISION_S], 1e-12 * device->flops[PRECISION_D],
                       1e-12 * device->flops[PRECISION_C], 1e-12 * device->flops[PRECISION_Z]);
        progress_print(
            progress, "  On the GPU, GB/s:    shared memory %.0f, cache %.0f, memory %.0f",
            1e-9 * device->shared_bytes, 1e-9 * device->cache_bytes, 1e-9 * device->memory_bytes);
    }
    for (int d = 0; d < tuner->node.devices; d++) {
        progress_print(progress, "  Link of device %d, GB/s: %.1f up, %.1f down", d,
                       1e-9 * link->up[d], 1e-9 * link->down[d]);
        if (link->peer[d] > 0)
            progress_print(progress, "  From device %d to %d, GB/s: %.1f", d - 1, d,
                           1e-9 * link->peer[d]);
    }
}

static void keep_figure(struct tuner *tuner, double *figure, double value)
{
    *figure = value;
    tuner_keep(tuner, figure, sizeof *figure);
}

static void measure_node(struct tuner *tuner, struct kernel_timer *kernel_timer, double seconds)
{
    const struct link_peaks *link = &tuner->link_peaks;
    kernel_timer->measure_device(kernel_timer, &tuner->device_peaks);
    kernel_timer->measure_links(kernel_timer, seconds, &tuner->link_peaks);
    keep_figure(tuner, &tuner->current.link_bytes, fmin(link->stage_in, link->stage_out));
    tuner_note_efficiency(tuner, link->stage_in, link->up[0], false, "link", "staging in");
    tuner_note_efficiency(tuner, link->stage_out, link->down[0], false, "link", "staging out");
    print_node(tuner);
}

void measure_peaks(struct tuner *tuner, struct kernel_timer *kernel_timer, bool is_first)
{
    const double seconds = fmin(MOST_FIGURE_SECONDS, fmax(0, tuner_seconds_left(tuner)) / FIGURES);
    if (is_first)
        measure_node(tuner, kernel_timer, seconds);
    struct work_peaks work;
    kernel_timer->measure_work(kernel_timer, seconds, &work);
    keep_figure(tuner, &current_gpu(tuner)->gemm_flops, work.gpu_gemm_flops);
    keep_figure(tuner, &current_gpu(tuner)->leaf_column_seconds, work.gpu_column_seconds);
    keep_figure(tuner, &current_node(tuner)->cpu_gemm_flops, work.cpu_gemm_flops);
    tuner_note_efficiency(tuner, work.cpu_panel_flops, work.cpu_gemm_flops, true, "CPU's GEMM",
                          "CPU's panel");
    progress_print(
        &tuner->progress,
        "\nPrecision %c\n  GFLOP/s: device's GEMM %.0f, CPU's GEMM %.0f, CPU's panel %.1f; "
        "a leaf's column on the device takes %.1f us",
        tuner->type->letter, 1e-9 * work.gpu_gemm_flops, 1e-9 * work.cpu_gemm_flops,
        1e-9 * work.cpu_panel_flops, 1e6 * work.gpu_column_seconds);
}

static int64_t find_quick_order(struct tuner *tuner)
{
    const double most = (tuner->end - clock_seconds()) / QUICK_CALLS;
    for (int64_t order = LEAST_ORDER;; order *= 2) {
        struct sample sample = sample_of(tuner, SWEEP_FACTOR, false, order);
        sample.tuning = &tuner->built_in;
        sample_seconds(&sample);
        if (GROWTH * sample.cost > most && sample.cost < tuner_seconds_left(tuner))
            sample_seconds(&sample); /* the first had kernels to load */
        if (order == MOST_QUICK_ORDER || GROWTH * sample.cost > most)
            return isfinite(sample.cost) ? order : max64(LEAST_ORDER, order / 2);
    }
}

/* A call that is all panel, so that the trips and staging's claims on the cores count too. */
static double cpu_column_seconds(struct tuner *tuner, const struct problem *square, int64_t rows)
{
    const int64_t cols = min64(MOST_PANEL_COLS, square->a.cols / 8);
    struct problem panel = *square;
    panel.a = view_of(tuner->type, square->a.data, rows, cols, rows);
    struct timed_call timed = {engine_call(&panel, 0), .tuning = &tuner->built_in};
    double least = INFINITY;
    for (int run = 0; run < PANEL_RUNS; run++) {
        fill_random(panel.a, SEED_A);
        least = fmin(least, time_in_buffer(tuner, &timed, PANEL_CPU));
    }
    return CROWDING * least / (double)cols;
}

void measure_calls(struct tuner *tuner)
{
    const int64_t order = tuner->quick_order = find_quick_order(tuner);
    struct problem square = problem_of(TASK_GETRF, tuner->type, order, 0, 0);
    if (!buffer_place(&tuner->buffer, &square))
        return;
    /* Not powers of two, whose columns would compete for the same cache sets. */
    const int64_t few = order / 4 + 8, many = 4 * order + 8;
    const double low = cpu_column_seconds(tuner, &square, few),
                 high = cpu_column_seconds(tuner, &square, many);
    const double per_row = (high - low) / (double)(many - few),
                 fixed = fmax(low / 4, low - per_row * (double)few);
    if (!isfinite(high) || !(per_row > 0))
        return;
    keep_figure(tuner, &current_node(tuner)->cpu_column_seconds, fixed);
    keep_figure(tuner, &current_node(tuner)->cpu_row_seconds, per_row);
    progress_print(&tuner->progress,
                   "  A panel's column on the CPU takes %.1f us, and %.2f ns a row", 1e6 * fixed,
                   1e9 * per_row);
}
