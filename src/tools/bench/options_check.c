/* Which options go together. */
#include "tools/bench/implementations/with_luge.h"
#include "tools/bench/inputs.h"
#include "tools/bench/options.h"
#include "tools/message.h"

static bool includes_luge(const struct options *options)
{
    const struct list *chosen = &options->implementations;
    for (int i = 0; i < chosen->count; i++)
        if (implementations_in(options->mode)[chosen->item[i]]->is_luge)
            return true;
    return chosen->count == 0;
}

static bool needs_own_members(const struct options *options)
{
    for (int i = 0; i < options->tasks.count; i++)
        if (tasks[options->tasks.item[i]].has_col_pivots || tasks[options->tasks.item[i]].structure)
            return true;
    return false;
}

static void check_gemm(const struct options *options)
{
    bool suits =
        options->tasks.count + options->implementations.count + options->variant_count == 0 &&
        !options->has_repeats && options->extra_ld == 0;
    for (int i = 0; i < options->sizes.count; i++)
        suits &=
            LEAST_GEMM_ORDER <= options->sizes.item[i] && options->sizes.item[i] <= MOST_GEMM_ORDER;
    if (!suits)
        refuse("--gemm takes only --precisions, --csv, and --sizes from %d to %d", LEAST_GEMM_ORDER,
               MOST_GEMM_ORDER);
}

static void check_simulator(const struct options *options)
{
    const bool simulates = options->mode == MODE_SIMULATE || options->mode == MODE_STEPS;
    for (int i = 0; i < options->gpus.count; i++)
        if (options->gpus.item[i] > MAX_DEVICES)
            refuse("--gpus: luge uses at most %d", MAX_DEVICES);
    if (options->slowdown > 0 && options->mode != MODE_SIMULATE)
        refuse("--slowdown needs --simulate");
    if (options->simulator_option && !simulates)
        refuse("--%s needs --simulate or --steps", options->simulator_option);
    if (simulates && options->implementations.count + options->variant_count > 0)
        refuse("--simulate and --steps take neither --contenders nor --variant");
    if (options->mode == MODE_STEPS && (options->tasks.count > 0 || options->gpus.count > 1))
        refuse("--steps takes no --routines, and one number for --gpus");
}

void options_check(const struct options *options)
{
    check_simulator(options);
    const bool times_luge = options->mode != MODE_OVERHEAD && includes_luge(options);
    if (options->mode == MODE_OVERHEAD && options->sizes.count == 0 &&
        options->tasks.count + options->precisions.count > 0)
        refuse("with --overhead, --routines and --precisions need --sizes");
    if (options->variant_count > 0 && !times_luge)
        refuse("--variant or --vary needs luge among the contenders");
    if (options->family != FAMILY_RANDOM && needs_own_members(options))
        refuse("--family: ?getc2 would take such members for singular, and they are not symmetric; "
               "leave out full pivoting and Cholesky");
    if (times_luge && options->mode != MODE_BATCH && devices_in_environment() == DEVICES_NONE)
        refuse("LUGE_DEVICES is none, so luge has nothing to run on");
    if (options->mode == MODE_CALLERS &&
        (options->callers > MAX_THREADS ||
         options->implementations.count + options->variant_count > 0))
        refuse("--callers takes up to %d threads, and neither --contenders nor --variant",
               MAX_THREADS);
    if (options->mode == MODE_GEMM)
        check_gemm(options);
}
