#include "tools/bench/report.h"

#include "tools/message.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum column {
    COLUMN_SECONDS,
    COLUMN_GFLOPS,
    COLUMN_GEMM_PERCENT,
    COLUMN_SPEEDUP,
    COLUMN_RESIDUAL,
    COLUMN_DEVICE_MEMORY,
    COLUMN_HOST_MIB,
    COLUMN_CPU_SECONDS,
    COLUMN_GPU_JOULES,
    COLUMN_CPU_JOULES,
    COLUMN_COUNT
};

static const struct {
    const char *csv_name, *heading, *format;
    int width;
} columns[COLUMN_COUNT] = {
    {"seconds", "seconds", "%.5f", 10},        {"gflops", "GFLOP/s", "%.1f", 9},
    {"gemm_percent", "% GEMM", "%.1f", 7},     {"luge_speedup", "luge x", "%.2f", 7},
    {"residual", "residual", "%.2g", 9},       {"device_memory_ratio", "dev mem", "%.3f", 8},
    {"extra_host_mib", "host MiB", "%.0f", 9}, {"cpu_seconds", "CPU s", "%.3f", 9},
    {"gpu_joules", "GPU J", "%.0f", 7},        {"cpu_joules", "CPU J", "%.1f", 8},
};

static void compute_cells(const struct row *row, double cells[COLUMN_COUNT])
{
    const struct problem *problem = row->trial->problem;
    const double rate = problem_flops(problem) / row->figures.seconds;
    cells[COLUMN_SECONDS] = row->figures.seconds;
    cells[COLUMN_GFLOPS] = rate / 1e9;
    cells[COLUMN_GEMM_PERCENT] = 100 * rate / row->gemm_rate;
    cells[COLUMN_SPEEDUP] = row->figures.seconds / row->luge_seconds;
    cells[COLUMN_RESIDUAL] = row->figures.residual;
    cells[COLUMN_DEVICE_MEMORY] = row->figures.extra.device / (double)view_bytes(problem->a);
    cells[COLUMN_HOST_MIB] = row->figures.extra.host / 0x1p20;
    cells[COLUMN_CPU_SECONDS] = row->figures.energy.cpu_seconds;
    cells[COLUMN_GPU_JOULES] = row->figures.energy.gpu_joules;
    cells[COLUMN_CPU_JOULES] = row->figures.energy.cpu_joules;
}

/* A further CSV field. The apostrophe keeps a spreadsheet from reading text as a formula. */
static void print_csv_text(const char *text)
{
    putchar(',');
    if (!*text)
        return;
    fputs(strchr("=+-@\t\r\n ", *text) ? "\"'" : "\"", stdout);
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    putchar('"');
}

static void print_csv_row(const struct trial *trial, const double cells[COLUMN_COUNT],
                          const struct platform *platform)
{
    const struct problem *problem = trial->problem;
    printf("%s,%c,%" PRId64 ",%" PRId64 ",%" PRId64 ",%s", task_name(problem->task),
           problem->a.type->letter, problem->a.rows, problem->b.cols, problem->a.ld,
           trial->contender->name);
    print_csv_text(trial->variant);
    for (int i = 0; i < COLUMN_COUNT; i++) {
        putchar(',');
        if (!isnan(cells[i]))
            printf("%.6g", cells[i]);
    }
    printf(",%s", verdict_name(trial->verdict));
    print_csv_text(trial->verdict == VERDICT_OK ? "" : trial->reason);
    print_csv_text(platform->gpu.count > 0 ? platform->gpu.name : "");
    print_csv_text(platform->cpu);
    putchar('\n');
}

static void print_table_row(const struct trial *trial, const double cells[COLUMN_COUNT])
{
    const struct problem *problem = trial->problem;
    printf("%c %-13s %6" PRId64 " %-17s", problem->a.type->letter, task_name(problem->task),
           problem->a.rows, trial->contender->name);
    for (int i = 0; i < COLUMN_COUNT; i++) {
        char cell[32] = "-";
        if (!isnan(cells[i]))
            snprintf(cell, sizeof cell, columns[i].format, cells[i]);
        printf(" %*s", columns[i].width - 1, cell);
    }
    if (*trial->variant)
        printf("  %s", trial->variant);
    if (trial->verdict != VERDICT_OK)
        printf("  %s: %s", verdict_name(trial->verdict), trial->reason);
    putchar('\n');
}

void report_heading(const struct platform *platform, bool is_csv)
{
    platform_print(platform, is_csv ? stderr : stdout);
    if (is_csv) {
        fputs("routine,precision,n,nrhs,ld,contender,variant", stdout);
        for (int i = 0; i < COLUMN_COUNT; i++)
            printf(",%s", columns[i].csv_name);
        puts(",status,reason,gpu,cpu");
    } else {
        printf("%-15s %6s %-17s", "routine", "n", "contender");
        for (int i = 0; i < COLUMN_COUNT; i++)
            printf("%*s", columns[i].width, columns[i].heading);
        putchar('\n');
    }
    flush_output();
}

void report_gemm_rate(const struct scalar *type, double rate, bool is_csv)
{
    if (!isnan(rate))
        fprintf(is_csv ? stderr : stdout, "%c gemm in cuBLAS: %.1f GFLOP/s\n", type->letter,
                rate / 1e9);
    flush_output();
}

/* On a terminal, the line stays open until report_row wipes it. */
void report_progress(const struct trial *trial, int64_t number, int64_t total)
{
    const struct problem *problem = trial->problem;
    fprintf(stderr, "[%" PRId64 "/%" PRId64 "] %c %s %" PRId64 " %s%s", number, total,
            problem->a.type->letter, task_name(problem->task), problem->a.rows,
            trial->contender->name, isatty(STDERR_FILENO) ? " " : "\n");
}

void report_row(const struct row *row, const struct platform *platform, bool is_csv)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    double cells[COLUMN_COUNT];
    compute_cells(row, cells);
    if (is_csv)
        print_csv_row(row->trial, cells, platform);
    else
        print_table_row(row->trial, cells);
    flush_output();
}
