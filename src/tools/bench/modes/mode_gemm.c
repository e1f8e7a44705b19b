/* luge bench --gemm: the best generated GEMM that a search finds, beside cuBLAS's. */
#include "engine/probe/tuning_entries.h"
#include "tools/bench/modes/model.h"
#include "tools/measure/gemm_search.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

static const struct column columns[] = {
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

static void print_row(struct report *report, struct parameter_search *search,
                      struct timed_kernel *timed, struct search_result result)
{
    double seconds[2];
    gemm_retime(search, timed, INCUMBENT, result.quickest, seconds);
    char design[LINE_SIZE];
    struct text text = text_in(design, sizeof design);
    search->describe(candidate_value(search, result.quickest), &text);

    report_text(report, precision_names[timed->kernel_timer->type->precision]);
    report_number(report, (double)timed->piece.order);
    report_number(report, (double)timed->piece.width);
    report_number(report, 1e-9 * kernel_rate(timed, seconds[0]));
    report_number(report, 1e-9 * kernel_rate(timed, seconds[1]));
    report_number(report, seconds[0] / seconds[1]);
    report_number(report, result.tried);
    report_number(report, result.wrong);
    report_text(report, design);
}

static void compare_at(struct bench *bench, struct kernel_timer *kernel_timer, int64_t order,
                       int64_t depth)
{
    struct gemm_design design = {0};
    struct timed_kernel timed = timed_gemm(kernel_timer, order, depth, &design);
    int pruned = 0;
    struct parameter_search *search = gemm_search(&timed, &design, &pruned);
    struct rules rules = gemm_rules(search, INFINITY);
    rules.rounds = 1; /* they are timed again below */
    const struct search_result result = parameter_search_run(search, &rules);
    if (result.quickest != INCUMBENT)
        print_row(&bench->report, search, &timed, result);
    else
        warnx("k = %" PRId64 ": of %d designs tried, none is right", depth, result.tried);
    bench->has_failure |= result.quickest == INCUMBENT || result.wrong > 0;
    free(search);
}

static void compare_all(struct kernel_timer *kernel_timer, void *context)
{
    struct bench *bench = context;
    for (int s = 0; s < bench->options.sizes.count; s++) {
        const int64_t order = bench->options.sizes.item[s];
        if (order > kernel_timer->order)
            warnx("order %" PRId64 " does not fit on the device", order);
        for (int64_t depth = 128; depth <= MOST_PIECE_WIDTH && order <= kernel_timer->order;
             depth *= 2)
            compare_at(bench, kernel_timer, order, depth);
    }
}

void mode_gemm(struct bench *bench)
{
    struct options *options = &bench->options;
    struct model model;
    model_open(&model, bench);
    if (!model.has_gpu)
        errx(EXIT_FAILURE, "--gemm needs a GPU");
    list_default(&options->sizes, "16384", NULL);
    platform_print(&bench->platform, bench->report.notes);
    fputs("GFLOP/s of C := C - A B, where C is n x n and A is n x k\n", bench->report.notes);
    report_heading(&bench->report, columns);
    for (int p = 0; p < options->precisions.count; p++) {
        char detail[STATUS_DETAIL_SIZE];
        if (model.engine->tuning->lend_kernel_timer(
                &model.settings, &scalars[options->precisions.item[p]], MOST_GEMM_ORDER,
                compare_all, bench, detail) != STATUS_OK)
            errx(EXIT_FAILURE, "%s", detail);
    }
}
