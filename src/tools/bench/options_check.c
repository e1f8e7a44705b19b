/* Which options go together. */
#include "tools/bench/implementations/with_luge.h"
#include "tools/bench/inputs.h"
#include "tools/bench/options.h"

#include <err.h>

static bool includes_luge(const struct options *options)
{
    const struct list *chosen = &options->implementations;
    for (int i = 0; i < chosen->count; i++)
        if (implementations_in(options->mode)[chosen->item[i]]->is_luge)
            return true;
    return chosen->count == 0;
}

static bool has_full_pivoting(const struct options *options)
{
    for (int i = 0; i < options->tasks.count; i++)
        if (tasks[options->tasks.item[i]].has_col_pivots)
            return true;
    return false;
}

static bool suits_gemm(const struct options *options)
{
    bool suits =
        options->tasks.count + options->implementations.count + options->variant_count == 0 &&
        !options->has_repeats && options->extra_ld == 0;
    for (int i = 0; i < options->sizes.count; i++)
        suits &=
            LEAST_GEMM_ORDER <= options->sizes.item[i] && options->sizes.item[i] <= MOST_GEMM_ORDER;
    if (!suits)
        warnx("--gemm takes only --precisions, --csv, and --sizes from %d to %d", LEAST_GEMM_ORDER,
              MOST_GEMM_ORDER);
    return suits;
}

static bool suits_simulator(const struct options *options)
{
    const bool simulates = options->mode == MODE_SIMULATE || options->mode == MODE_STEPS;
    int64_t most_gpus = 0;
    for (int i = 0; i < options->gpus.count; i++)
        most_gpus = max64(most_gpus, options->gpus.item[i]);
    if (most_gpus > MAX_DEVICES)
        warnx("--gpus: luge uses at most %d", MAX_DEVICES);
    else if (options->slowdown > 0 && options->mode != MODE_SIMULATE)
        warnx("--slowdown needs --simulate");
    else if (options->simulator_option && !simulates)
        warnx("--%s needs --simulate or --steps", options->simulator_option);
    else if (simulates && options->implementations.count + options->variant_count > 0)
        warnx("--simulate and --steps take neither --contenders nor --variant");
    else if (options->mode == MODE_STEPS && (options->tasks.count > 0 || options->gpus.count > 1))
        warnx("--steps takes no --routines, and one number for --gpus");
    else
        return true;
    return false;
}

static bool is_consistent(const struct options *options)
{
    const bool times_luge = options->mode != MODE_OVERHEAD && includes_luge(options);
    if (options->mode == MODE_OVERHEAD && options->sizes.count == 0 &&
        options->tasks.count + options->precisions.count > 0)
        warnx("with --overhead, --routines and --precisions need --sizes");
    else if (options->variant_count > 0 && !times_luge)
        warnx("--variant or --vary needs luge among the contenders");
    else if (options->family != FAMILY_RANDOM && has_full_pivoting(options))
        warnx("--family: ?getc2 would take such members for singular; leave out full pivoting");
    else if (times_luge && options->mode != MODE_BATCH && devices_in_environment() == DEVICES_NONE)
        warnx("LUGE_DEVICES is none, so luge has nothing to run on");
    else
        return true;
    return false;
}

bool options_check(const struct options *options)
{
    return suits_simulator(options) && is_consistent(options) &&
           (options->mode != MODE_GEMM || suits_gemm(options));
}
