/* luge bench: single matrices, with a row for each implementation and variant. */
#include "tools/bench/implementations/with_luge.h"
#include "tools/bench/modes/modes.h"
#include "tools/message.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const struct column columns[] = {
    {"routine", "routine", -15, 0},
    {"precision", NULL, 0, 0},
    {"n", "n", 6, 0},
    {"nrhs", NULL, 0, 0},
    {"ld", NULL, 0, 0},
    {"contender", "contender", -17, 0},
    {"variant", NULL, 0, 0},
    {"seconds", "seconds", 9, 5},
    {"gflops", "GFLOP/s", 8, 1},
    {"gemm_percent", "% GEMM", 6, 1},
    {"luge_speedup", "luge x", 6, 2},
    {"residual", "residual", 8, -2},
    {"device_memory_ratio", "dev mem", 7, 3},
    {"extra_host_mib", "host MiB", 8, 0},
    {"cpu_seconds", "CPU s", 8, 3},
    {"gpu_joules", "GPU J", 6, 0},
    {"cpu_joules", "CPU J", 7, 1},
    {"status", NULL, 0, 0},
    {"reason", NULL, 0, 0},
    {"gpu", NULL, 0, 0},
    {"cpu", NULL, 0, 0},
    {NULL, "", 0, 0}, /* the variant */
    {NULL, "", 0, 0}, /* the status and the reason */
    {0},
};

struct dense {
    struct bench *bench;
    double gemm_rate;    /* flops per second in the current precision, or NaN */
    double luge_seconds; /* on the current problem, in the row that others are compared with */
    int64_t rows_begun, row_count;
};

/* On a terminal, the line stays open until print_row wipes it. */
static void print_progress(struct dense *dense, const struct run *run, int rows)
{
    const struct problem *problem = &run->problem;
    fprintf(stderr, "[%" PRId64 "/%" PRId64 "] %c %s %" PRId64 " %s%s", dense->rows_begun += rows,
            dense->row_count, problem->a.type->letter, tasks[problem->task].name, problem->a.rows,
            run->implementation->name, isatty(STDERR_FILENO) ? " " : "\n");
}

static void print_row(struct dense *dense, const struct run *run, struct figures figures)
{
    struct report *report = &dense->bench->report;
    const struct platform *platform = &dense->bench->platform;
    const struct view a = run->problem.a;
    const char *name = tasks[run->problem.task].name;
    const double rate = problem_flops(&run->problem) / figures.seconds;
    char label[32], remark[LINE_SIZE] = "";
    snprintf(label, sizeof label, "%c %s", a.type->letter, name);
    if (run->verdict != VERDICT_OK)
        snprintf(remark, sizeof remark, "%s: %s", verdict_names[run->verdict], run->reason);
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);

    report_text(report, report->is_csv ? name : label);
    report_text(report, precision_names[a.type->precision]);
    report_number(report, (double)a.rows);
    report_number(report, (double)run->problem.b.cols);
    report_number(report, (double)a.ld);
    report_text(report, run->implementation->name);
    report_quoted(report, run->variant);
    report_number(report, figures.seconds);
    report_number(report, rate / 1e9);
    report_number(report, 100 * rate / dense->gemm_rate);
    report_number(report, figures.seconds / dense->luge_seconds);
    report_number(report, figures.residual);
    report_number(report, figures.extra.device / (double)view_bytes(a));
    report_number(report, figures.extra.host / 0x1p20);
    report_number(report, figures.energy.cpu_seconds);
    report_number(report, figures.energy.gpu_joules);
    report_number(report, figures.energy.cpu_joules);
    report_text(report, verdict_names[run->verdict]);
    report_quoted(report, run->verdict == VERDICT_OK ? "" : run->reason);
    report_quoted(report, platform->gpu.count > 0 ? platform->gpu.name : "");
    report_quoted(report, platform->cpu);
    report_text(report, run->variant);
    report_text(report, remark);
    dense->bench->has_failure |= run->verdict == VERDICT_FAILED;
}

/* The others are compared with luge's first row. */
static void time_rows(struct dense *dense, struct run plain, int rows)
{
    const struct options *options = &dense->bench->options;
    const bool is_luge = plain.implementation->is_luge, takes_turns = is_luge && options->varied[0];
    struct run *runs = allocated(malloc((size_t)rows * sizeof *runs));
    struct figures *figures = allocated(malloc((size_t)rows * sizeof *figures));
    for (int row = 0; row < rows; row++) {
        const int variant = takes_turns ? row : row - 1;
        runs[row] = plain;
        runs[row].variant = variant < 0 ? "" : options->variants[variant];
    }
    if (takes_turns) {
        print_progress(dense, &plain, rows);
        time_in_turns(runs, rows, options, figures);
    }
    for (int row = 0; row < rows; row++) {
        if (!takes_turns) {
            print_progress(dense, &plain, 1);
            figures[row] = time_single(&runs[row], options, is_luge && !options->skips_memory);
        }
        print_row(dense, &runs[row], figures[row]);
        if (is_luge)
            dense->luge_seconds = figures[0].seconds;
    }
    free(runs);
    free(figures);
}

/* How many rows an implementation has for the problem. */
static int rows_of(const struct bench *bench, int index, const struct problem *problem)
{
    const struct options *options = &bench->options;
    const struct implementation *implementation = dense_implementations[index];
    if (!is_chosen(bench, index) || (options->implementations.count == 0 && implementation->has &&
                                     !implementation->has(problem->task)))
        return 0;
    return implementation->is_luge ? !options->varied[0] + options->variant_count : 1;
}

static void time_problem(struct dense *dense, struct problem problem)
{
    struct bench *bench = dense->bench;
    const bool fits = buffer_place(&bench->buffer, &problem);
    dense->luge_seconds = NAN;
    for (int index = 0; dense_implementations[index]; index++) {
        const struct implementation *implementation = dense_implementations[index];
        struct run run = {implementation, problem, .devices = bench->platform.luge_devices};
        if (!fits)
            run_stop(&run, VERDICT_SKIPPED, "%.1f GiB do not fit in host memory",
                     problem_bytes(&problem) / 0x1p30);
        if (implementation->needs_gpu && bench->platform.gpu.count == 0)
            run_stop(&run, VERDICT_SKIPPED, "no GPU");
        if (tasks[problem.task].is_complex && problem.a.type->components == 1)
            run_stop(&run, VERDICT_SKIPPED, "the routine is for c and z");
        if (implementation->is_slow && problem.a.rows > bench->options.openblas_limit)
            run_stop(&run, VERDICT_SKIPPED, "above --openblas-limit");
        const int rows = rows_of(bench, index, &problem);
        if (rows > 0)
            time_rows(dense, run, rows);
    }
}

void mode_dense(struct bench *bench)
{
    struct options *options = &bench->options;
    const bool has_gpu = bench->platform.gpu.count > 0;
    list_default(&options->sizes, has_gpu ? "2048,4096,8192,16384" : "512,1024", NULL);
    platform_print(&bench->platform, bench->report.notes);
    report_heading(&bench->report, columns);
    if (!force_offloading(NULL))
        err(EXIT_FAILURE, "cannot set luge's variables");

    struct dense dense = {bench, .gemm_rate = NAN};
    for (int64_t number = 0; number < problem_count(options); number++) {
        const struct problem problem = problem_numbered(options, number);
        for (int index = 0; dense_implementations[index]; index++)
            dense.row_count += rows_of(bench, index, &problem);
    }
    for (int64_t number = 0; number < problem_count(options); number++) {
        const struct problem problem = problem_numbered(options, number);
        if (has_gpu && begins_precision(options, number)) {
            dense.gemm_rate = gpu_gemm_rate(problem.a.type);
            if (!isnan(dense.gemm_rate))
                fprintf(bench->report.notes, "%c gemm in cuBLAS: %.1f GFLOP/s\n",
                        problem.a.type->letter, dense.gemm_rate / 1e9);
            flush_output();
        }
        time_problem(&dense, problem);
    }
}
