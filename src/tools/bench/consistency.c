#include "tools/bench/consistency.h"

#include "tools/bench/batch/entrant.h"
#include "tools/bench/gemm.h"
#include "tools/bench/with_luge.h"

#include <err.h>

static bool includes_luge(const struct options *options)
{
    const struct list *chosen = &options->contenders;
    for (int i = 0; i < chosen->count; i++)
        if (options->mode == MODE_BATCH ? entrants[chosen->item[i]]->is_luge
                                        : contenders[chosen->item[i]]->is_luge)
            return true;
    return chosen->count == 0;
}

static bool suits_gemm(const struct options *options)
{
    bool suits = options->tasks.count + options->contenders.count + options->variant_count == 0 &&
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
    if (options->slowdown > 0 && options->mode != MODE_SIMULATE)
        warnx("--slowdown needs --simulate");
    else if (options->simulator_option && !simulates)
        warnx("--%s needs --simulate or --steps", options->simulator_option);
    else if (simulates && options->contenders.count + options->variant_count > 0)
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
    else if (options->family != FAMILY_RANDOM && (list_has(&options->tasks, BATCH_GETC2) ||
                                                  list_has(&options->tasks, BATCH_GETRF_FULL)))
        warnx("--family: ?getc2 would take such members for singular; leave out full pivoting");
    else if (times_luge && options->mode != MODE_BATCH && devices_in_environment() == DEVICES_NONE)
        warnx("LUGE_DEVICES is none, so luge has nothing to run on");
    else
        return true;
    return false;
}

bool options_agree(const struct options *options)
{
    return suits_simulator(options) && is_consistent(options) &&
           (options->mode != MODE_GEMM || suits_gemm(options));
}
