#include "tools/bench/contest.h"

#include "tools/bench/report.h"
#include "tools/bench/room.h"
#include "tools/bench/with_luge.h"
#include "tools/message.h"

#include <stdlib.h>

/* From about dgetrf at n = 4096, a run on the CPU is long enough to need no second look. */
#define LONG_RUN_FLOPS 4e10

struct contest {
    const struct options *options;
    struct platform platform;
    double gemm_rate;    /* in the current precision */
    double luge_seconds; /* on the current problem, in the row that others are compared with */
    struct room room;

    int64_t rows_begun, row_count;
    bool has_failure;
};

/* How many rows contenders[index] has for each problem. */
static int rows_of(const struct contest *contest, int index)
{
    const struct options *options = contest->options;
    const bool is_chosen = options->contenders.count > 0
                               ? list_has(&options->contenders, index)
                               : !contenders[index]->needs_gpu || contest->platform.gpu.count > 0;
    if (!is_chosen)
        return 0;
    return contenders[index]->is_luge ? !options->varied[0] + options->variant_count : 1;
}

static bool can_start(const struct contest *contest, struct trial *trial)
{
    const struct view a = trial->problem->a;
    if (!a.data)
        return trial_stop(trial, VERDICT_SKIPPED, "%.1f GiB do not fit in host memory",
                          (double)problem_bytes(trial->problem) / 0x1p30);
    if (trial->contender->needs_gpu && contest->platform.gpu.count == 0)
        return trial_stop(trial, VERDICT_SKIPPED, "no GPU");
    if (trial->contender->is_slow && a.rows > contest->options->openblas_limit)
        return trial_stop(trial, VERDICT_SKIPPED, "above --openblas-limit");
    return true;
}

static struct method method_for(const struct options *options, const struct trial *trial)
{
    if (trial->contender->is_slow && problem_flops(trial->problem) >= LONG_RUN_FLOPS)
        return (struct method){.repeats = 1};
    return (struct method){.warms_up = options->warms_up,
                           .repeats = options->repeats,
                           .watches_memory = options->watches_memory && trial->contender->is_luge};
}

static void report(struct contest *contest, const struct trial *trial, struct figures figures,
                   bool is_yardstick)
{
    contest->has_failure |= trial->verdict == VERDICT_FAILED;
    report_row(&(struct row){trial, figures, contest->gemm_rate, contest->luge_seconds},
               &contest->platform, contest->options->is_csv);
    if (is_yardstick)
        contest->luge_seconds = figures.seconds;
}

static void hold_one_by_one(struct contest *contest, struct trial plain, int rows)
{
    for (int row = 0; row < rows; row++) {
        struct trial trial = plain;
        trial.variant = row == 0 ? "" : contest->options->variants[row - 1];
        report_progress(&trial, ++contest->rows_begun, contest->row_count);
        const struct figures figures = can_start(contest, &trial)
                                           ? measure(&trial, method_for(contest->options, &trial))
                                           : no_figures;
        report(contest, &trial, figures, trial.contender->is_luge && row == 0);
    }
}

static void hold_in_turns(struct contest *contest, struct trial plain, int rows)
{
    struct trial *trials = allocated(malloc((size_t)rows * sizeof *trials));
    struct figures *figures = allocated(malloc((size_t)rows * sizeof *figures));
    report_progress(&plain, contest->rows_begun += rows, contest->row_count);
    can_start(contest, &plain);
    for (int row = 0; row < rows; row++) {
        trials[row] = plain;
        trials[row].variant = contest->options->variants[row];
    }
    measure_in_turns(trials, rows, method_for(contest->options, &plain), figures);
    for (int row = 0; row < rows; row++)
        report(contest, &trials[row], figures[row], row == 0);
    free(trials);
    free(figures);
}

static void hold_trials(struct contest *contest, struct problem problem)
{
    room_place(&contest->room, &problem);
    contest->luge_seconds = NAN;
    for (int index = 0; contenders[index]; index++) {
        const struct trial plain = {.contender = contenders[index],
                                    .problem = &problem,
                                    .devices = contest->platform.luge_devices};
        const int rows = rows_of(contest, index);
        const bool takes_turns = plain.contender->is_luge && contest->options->varied[0];
        if (rows > 0)
            (takes_turns ? hold_in_turns : hold_one_by_one)(contest, plain, rows);
    }
}

static const struct list *sizes_for(const struct contest *contest)
{
    static const struct list for_gpu = {4, {2048, 4096, 8192, 16384}}, for_cpu = {2, {512, 1024}};
    if (contest->options->sizes.count > 0)
        return &contest->options->sizes;
    return contest->platform.gpu.count > 0 ? &for_gpu : &for_cpu;
}

bool hold_contest(const struct options *options)
{
    struct contest contest = {.options = options};
    platform_probe(&contest.platform);
    report_heading(&contest.platform, options->is_csv);
    force_offloading();

    const struct list *sizes = sizes_for(&contest);
    for (int index = 0; contenders[index]; index++)
        contest.row_count += rows_of(&contest, index);
    contest.row_count *= (int64_t)options->precisions.count * options->tasks.count * sizes->count;

    for (int p = 0; p < options->precisions.count; p++) {
        const struct scalar *type = &scalars[options->precisions.item[p]];
        contest.gemm_rate = contest.platform.gpu.count > 0 ? gpu_gemm_rate(type) : NAN;
        report_gemm_rate(type, contest.gemm_rate, options->is_csv);
        for (int t = 0; t < options->tasks.count; t++)
            for (int s = 0; s < sizes->count; s++)
                hold_trials(&contest, problem_of((enum task)options->tasks.item[t], type,
                                                 sizes->item[s], options->nrhs, options->extra_ld));
    }
    free(contest.room.block);
    return !contest.has_failure;
}
