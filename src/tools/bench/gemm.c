#include "tools/bench/gemm.h"

#include "engine/probe/tuning_entries.h"
#include "tools/bench/model.h"
#include "tools/bench/table.h"
#include "tools/tune/gemm_quest.h"

#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const struct table_column columns[] = {
    {"precision", "p", -1, 0},
    {"n", "n", 6, 0},
    {"k", "k", 5, 0},
    {"cublas_gflops", "cuBLAS", 8, 0},
    {"generated_gflops", "luge", 8, 0},
    {"speedup", "luge x", 6, 3},
    {"tried", "tried", 5, 0},
    {"wrong", "wrong", 5, 0},
    {"design", "design", -1, 0},
    {0},
};

struct match {
    const struct list *sizes;
    struct table table;
    bool has_failure;
};

static void print_row(struct match *match, struct quest *quest, struct kernel_trial *trial,
                      struct finding finding)
{
    double seconds[2];
    gemm_retime(quest, trial, INCUMBENT, finding.quickest, seconds);
    char design[LINE_SIZE];
    struct text text = text_in(design, sizeof design);
    quest->describe(quest_value(quest, finding.quickest), &text);

    struct table *table = &match->table;
    table_text(table, (char[]){trial->kernel_timer->type->letter, '\0'});
    table_number(table, (double)trial->piece.order);
    table_number(table, (double)trial->piece.width);
    table_number(table, 1e-9 * kernel_rate(trial, seconds[0]));
    table_number(table, 1e-9 * kernel_rate(trial, seconds[1]));
    table_number(table, seconds[0] / seconds[1]);
    table_number(table, finding.tried);
    table_number(table, finding.wrong);
    table_text(table, design);
}

static void compare_at(struct match *match, struct kernel_timer *kernel_timer, int64_t order,
                       int64_t depth)
{
    struct gemm_design design = {0};
    struct kernel_trial trial = gemm_trial(kernel_timer, order, depth, &design);
    int pruned = 0;
    struct quest *quest = gemm_quest(&trial, &design, &pruned);
    struct rules rules = gemm_rules(quest, INFINITY);
    rules.rounds = 1; /* they are timed again below */
    const struct finding finding = quest_run(quest, &rules);
    if (finding.quickest != INCUMBENT)
        print_row(match, quest, &trial, finding);
    else
        warnx("k = %" PRId64 ": of %d designs tried, none is right", depth, finding.tried);
    match->has_failure |= finding.quickest == INCUMBENT || finding.wrong > 0;
    free(quest);
}

static void compare_all(struct kernel_timer *kernel_timer, void *context)
{
    struct match *match = context;
    for (int s = 0; s < match->sizes->count; s++) {
        const int64_t order = match->sizes->item[s];
        if (order > kernel_timer->order)
            warnx("order %" PRId64 " does not fit on the device", order);
        for (int64_t depth = 128; depth <= MOST_PIECE_WIDTH && order <= kernel_timer->order;
             depth *= 2)
            compare_at(match, kernel_timer, order, depth);
    }
}

bool report_gemms(const struct options *options)
{
    static const struct list usual_sizes = {1, {MOST_GEMM_ORDER}};
    struct match match = {options->sizes.count > 0 ? &options->sizes : &usual_sizes,
                          {columns, options->is_csv, 0},
                          false};
    struct platform platform;
    struct model model;
    platform_probe(&platform);
    model_open(&model, &platform);
    if (!model.has_gpu)
        errx(EXIT_FAILURE, "--gemm needs a GPU");
    platform_print(&platform, table_notes(&match.table));
    fputs("GFLOP/s of C := C - A B, where C is n x n and A is n x k\n", table_notes(&match.table));
    table_heading(&match.table);
    for (int p = 0; p < options->precisions.count; p++) {
        char detail[STATUS_DETAIL_SIZE];
        if (model.engine->tuning->lend_kernel_timer(
                &model.settings, &scalars[options->precisions.item[p]], MOST_GEMM_ORDER,
                compare_all, &match, detail) != STATUS_OK)
            errx(EXIT_FAILURE, "%s", detail);
    }
    return !match.has_failure;
}
