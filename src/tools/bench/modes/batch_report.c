#include "tools/bench/modes/batch_report.h"

#include "tools/bench/inputs.h"

#include <inttypes.h>

enum {
    LUGE = 1 << BATCH_LUGE,
    OPENBLAS = 1 << BATCH_OPENBLAS,
    RESIDENT = 1 << BATCH_RESIDENT,
    CUBLAS = 1 << BATCH_CUBLAS,
    COPY = 1 << BATCH_COPY,
    VARIANTS = 1 << BATCH_COUNT,
};

/* Outside CSV, a column is shown only if all that it needs take part. */
static const struct {
    struct column column;
    unsigned needs;
} layout[] = {
    {{"routine", "routine", -10, 0}, 0},
    {{"precision", "p", -1, 0}, 0},
    {{"n", "n", 4, 0}, 0},
    {{"count", "count", 8, 0}, 0},
    {{"variant", "variant", 7, 0}, VARIANTS},
    {{"copy_ms", "copy", 8, 4}, COPY},
    {{"resident_ms", "resident", 9, 4}, RESIDENT},
    {{"cublas_ms", "cuBLAS", 9, 4}, CUBLAS},
    {{"luge_ms", "luge", 10, 4}, LUGE},
    {{"route", "route", -9, 0}, LUGE},
    {{"openblas_ms", "OpenBLAS", 11, 4}, OPENBLAS},
    {{"openblas_count", "timed", 8, 0}, OPENBLAS},
    {{"resident_over_cublas", "res/cuB", 7, 2}, RESIDENT | CUBLAS},
    {{"resident_over_openblas", "res/OB", 7, 1}, RESIDENT | OPENBLAS},
    {{"luge_over_openblas", "luge/OB", 7, 2}, LUGE | OPENBLAS},
    {{"luge_ratio", "ratio", 6, 3}, 0},
    {{"peer_ratio", "peers'", 6, 3}, 0},
    {{"status", "status", 7, 0}, 0},
};
enum { COLUMN_COUNT = sizeof layout / sizeof *layout, COMPARISON_COUNT = 3 };

static const struct {
    int own, peer;
} comparisons[COMPARISON_COUNT] = {
    {BATCH_RESIDENT, BATCH_CUBLAS}, {BATCH_RESIDENT, BATCH_OPENBLAS}, {BATCH_LUGE, BATCH_OPENBLAS}};

static struct lowest {
    double speedup;
    char where[LINE_SIZE];
    int cases, cases_below_one;
} lowest[COMPARISON_COUNT][TASK_COUNT];

void batch_report_begin(struct bench *bench)
{
    static struct column columns[COLUMN_COUNT + 1];
    const struct options *options = &bench->options;
    unsigned present = options->variant_count > 0 ? VARIANTS : 0;
    for (int index = 0; index < BATCH_COUNT; index++)
        present |= (unsigned)is_chosen(bench, index) << index;
    for (int i = 0; i < COLUMN_COUNT; i++) {
        columns[i] = layout[i].column;
        if (layout[i].needs & ~present)
            columns[i].heading = NULL;
    }

    FILE *notes = bench->report.notes;
    fprintf(notes, "Members: %s. Times are in milliseconds; x/y is x's speed-up over y.\n",
            family_names[options->family]);
    if (present & OPENBLAS)
        fputs("OpenBLAS's time is scaled up from the members that were timed.\n", notes);
    for (int i = 0; i < options->variant_count; i++)
        fprintf(notes, "Variant %d: %s\n", i + 1, options->variants[i]);
    report_heading(&bench->report, columns);
}

void batch_row_describe(const struct batch_row *row, char description[LINE_SIZE])
{
    const struct problem *problem = &row->problem;
    struct text text = text_in(description, LINE_SIZE);
    text_append(&text, "%c %s n=%" PRId64 " count=%" PRId64, problem->a.type->letter,
                tasks[problem->task].name, problem->a.rows, problem->count);
    if (row->variant > 0)
        text_append(&text, " variant=%d", row->variant);
}

static void note_speedup(struct lowest *low, const struct batch_row *row, double speedup)
{
    if (isnan(speedup))
        return;
    low->cases_below_one += speedup < 1;
    if (low->cases++ == 0 || speedup < low->speedup) {
        low->speedup = speedup;
        batch_row_describe(row, low->where);
    }
}

void batch_report_row(struct report *report, const struct batch_row *row)
{
    const struct figures *of = row->figures;
    report_text(report, tasks[row->problem.task].name);
    report_text(report, precision_names[row->problem.a.type->precision]);
    report_number(report, (double)row->problem.a.rows);
    report_number(report, (double)row->problem.count);
    report_number(report, row->variant > 0 ? (double)row->variant : NAN);
    report_number(report, 1e3 * of[BATCH_COPY].seconds);
    report_number(report, 1e3 * of[BATCH_RESIDENT].seconds);
    report_number(report, 1e3 * of[BATCH_CUBLAS].seconds);
    report_number(report, 1e3 * of[BATCH_LUGE].seconds);
    report_text(report, row->route);
    report_number(report, 1e3 * of[BATCH_OPENBLAS].seconds);
    report_number(report, of[BATCH_OPENBLAS].members);
    for (int i = 0; i < COMPARISON_COUNT; i++) {
        const double speedup = of[comparisons[i].peer].seconds / of[comparisons[i].own].seconds;
        report_number(report, speedup);
        note_speedup(&lowest[i][row->problem.task], row, speedup);
    }
    report_number(report, fmax(of[BATCH_RESIDENT].residual, of[BATCH_LUGE].residual));
    report_number(report, fmax(of[BATCH_CUBLAS].residual, of[BATCH_OPENBLAS].residual));

    enum verdict worst = VERDICT_OK;
    for (int index = 0; index < BATCH_COUNT; index++)
        worst = row->verdict[index] > worst ? row->verdict[index] : worst;
    report_text(report, verdict_names[worst]);
}

void batch_report_end(const struct report *report)
{
    for (int i = 0; i < COMPARISON_COUNT; i++)
        for (const struct lowest *low = lowest[i]; low < lowest[i] + TASK_COUNT; low++)
            if (low->cases > 0)
                fprintf(report->notes,
                        "Lowest speed-up of %s over %s: %.2f at %s; %d of %d are below 1\n",
                        batch_implementations[comparisons[i].own]->name,
                        batch_implementations[comparisons[i].peer]->name, low->speedup, low->where,
                        low->cases_below_one, low->cases);
}
