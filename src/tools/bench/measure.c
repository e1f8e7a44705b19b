#include "tools/bench/measure.h"

#include "os/clock.h"
#include "tools/bench/gpu.h"
#include "tools/bench/platform.h"
#include "tools/bench/with_luge.h"

#include <dlfcn.h>
#include <unistd.h>

enum { QUIET_MICROSECONDS = 10000, MOST_QUIET_TRIES = 100 };

/* What luge's earlier trials left allocated, such as pinned buffers. Later ones use it too. */
static double host_bytes_kept_by_luge;

void wait_for_quiet(void)
{
    for (int tries = 0; tries < MOST_QUIET_TRIES; tries++) {
        const clock_t before = clock(); /* this process's CPU time */
        usleep(QUIET_MICROSECONDS);
        if ((double)(clock() - before) / CLOCKS_PER_SEC < 0.25e-6 * QUIET_MICROSECONDS)
            return;
    }
}

static bool open_trial(struct trial *trial)
{
    const struct contender *contender = trial->contender;
    if (contender->open(trial))
        return true;
    /* A peer that does not fit on the GPU may do so once luge has let go. */
    if (!contender->needs_gpu || trial->verdict != VERDICT_SKIPPED || !wait_for_idle_engine())
        return false;
    contender->close(trial);
    trial->verdict = VERDICT_OK;
    return contender->open(trial);
}

static struct energy_meter *energy_meter(void)
{
    static struct energy_meter meter;
    static bool is_open;
    if (!is_open) {
        char address[MAX_DEVICES][PCI_ADDRESS_SIZE];
        const int gpus = gpu_pci_addresses(address);
        if (gpus > 0)
            energy_meter_add_gpus(&meter, dlopen("libnvidia-ml.so.1", RTLD_NOW), address, gpus);
        energy_meter_add_packages(&meter, "/sys/class/powercap");
        is_open = true;
    }
    return &meter;
}

/* `peak` is null if memory is not to be watched. */
static struct figures run_once(struct trial *trial, struct memory_use *peak)
{
    const struct contender *contender = trial->contender;
    problem_reset(trial->problem);
    if (contender->before_run && !contender->before_run(trial))
        return no_figures;

    struct memory_watch watch;
    if (peak)
        memory_watch_start(&watch);
    struct figures run = no_figures;
    energy_meter_start(energy_meter());
    const double start = clock_seconds();
    const bool worked = contender->run(trial);
    run.seconds = clock_seconds() - start;
    run.energy = energy_meter_stop(energy_meter(), run.seconds);
    if (peak)
        *peak = memory_watch_stop(&watch);

    if (worked && contender->after_run)
        contender->after_run(trial);
    return run;
}

/* The quicker run, with the worse residual. */
static struct figures combined(struct figures so_far, struct figures run)
{
    struct figures best = so_far.seconds <= run.seconds ? so_far : run;
    best.residual = fmax(so_far.residual, run.residual);
    return best;
}

/* Of a trial that did not end well, only the residual counts. */
static struct figures counted(const struct trial *trial, struct figures figures)
{
    struct figures spoilt = no_figures;
    spoilt.residual = figures.residual;
    return trial->verdict == VERDICT_OK ? figures : spoilt;
}

static struct figures run_all(struct trial *trial, struct method method, struct memory_use *peak)
{
    struct figures figures = no_figures;
    wait_for_quiet();
    const int64_t first = method.warms_up ? -1 : 0;
    for (int64_t round = first; round < method.repeats && trial->verdict == VERDICT_OK; round++) {
        struct figures run = run_once(trial, round == first ? peak : NULL);
        if (round < 0 || trial->verdict != VERDICT_OK)
            continue;
        run.residual = residual_ratio(trial->problem, trial->contender->inverse_side,
                                      method.earlier_runs + round);
        figures = combined(figures, run);
        if (run.residual >= RESIDUAL_LIMIT)
            trial_stop(trial, VERDICT_FAILED, "wrong result");
    }
    return counted(trial, figures);
}

static struct figures measure_time(struct trial *trial, struct method method)
{
    const struct figures figures = open_trial(trial) ? run_all(trial, method, NULL) : no_figures;
    trial->contender->close(trial);
    return figures;
}

static struct figures measure_time_and_memory(struct trial *trial, struct method method)
{
    problem_reset(trial->problem); /* its pages are not luge's */
    const double host_before = host_bytes_in_use();
    struct figures figures = no_figures;
    if (open_trial(trial)) {
        const double device_before = gpu_bytes_in_use();
        struct memory_use peak = no_figures.extra;
        figures = run_all(trial, method, &peak);
        figures.extra.device = peak.device - device_before;
        figures.extra.host = peak.host - host_before + host_bytes_kept_by_luge;
    }
    trial->contender->close(trial);

    /* The next trial must find the engine empty, or it would seem to need nothing. */
    wait_for_idle_engine();
    host_bytes_kept_by_luge = fmax(0, host_bytes_kept_by_luge + host_bytes_in_use() - host_before);
    return figures;
}

struct figures measure(struct trial *trial, struct method method)
{
    return (method.watches_memory ? measure_time_and_memory : measure_time)(trial, method);
}

void measure_in_turns(struct trial *trials, int count, struct method method,
                      struct figures *figures)
{
    for (int t = 0; t < count; t++)
        figures[t] = no_figures;
    for (int64_t round = 0; round < method.repeats; round++) {
        const struct method turn = {
            .warms_up = method.warms_up && round == 0, .repeats = 1, .earlier_runs = round};
        for (int t = 0; t < count; t++)
            if (trials[t].verdict == VERDICT_OK)
                figures[t] =
                    counted(&trials[t], combined(figures[t], measure_time(&trials[t], turn)));
    }
}
