#include "tools/bench/timing.h"

#include "os/clock.h"
#include "tools/bench/gpu.h"
#include "tools/bench/implementations/with_luge.h"
#include "tools/measure/proc.h"

#include <dlfcn.h>
#include <unistd.h>

enum { QUIET_MICROSECONDS = 10000, MOST_QUIET_TRIES = 100 };

/* The round of the warm-up, which is neither timed nor checked. Each other has its own check. */
enum { WARM_UP = -1 };

/* From about dgetrf at n = 4096, a call on the CPU is long enough to need no second look. */
static const double LONG_CALL_FLOPS = 4e10;

/* What luge's earlier runs left allocated, such as pinned buffers. Later ones use it too. */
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

struct figures time_call(struct run *run, struct energy_meter *meter, struct memory_use *peak)
{
    const struct implementation *implementation = run->implementation;
    struct figures figures = no_figures;
    struct memory_watch watch;
    run->result = run->problem;
    run->seconds = NAN;
    if (implementation->before_call && !implementation->before_call(run))
        return figures;
    if (peak)
        memory_watch_start(&watch);
    if (meter)
        energy_meter_start(meter);

    const double start = clock_seconds();
    implementation->call(run);
    const double seconds = clock_seconds() - start;

    if (meter)
        figures.energy = energy_meter_stop(meter, seconds);
    if (peak)
        *peak = memory_watch_stop(&watch);
    if (implementation->after_call)
        implementation->after_call(run);
    figures.seconds = isnan(run->seconds) ? seconds : run->seconds;
    return figures;
}

/* A peer that does not fit on the GPU may do so once luge has given its memory back. */
static bool open_patiently(struct run *run)
{
    if (run_open(run))
        return true;
    if (!run->implementation->needs_gpu || run->verdict != VERDICT_SKIPPED ||
        !wait_for_idle_engine())
        return false;
    run_close(run);
    run->verdict = VERDICT_OK;
    return run_open(run);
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

/* Takes the call if it is the quickest so far, and its residual if that is the worst. */
static void add_call(struct run *run, struct figures call, int64_t round, struct figures *best)
{
    const double residual = residual_ratio(&run->problem, run->implementation->inverse_side, round);
    call.residual = best->residual = fmax(best->residual, residual);
    if (!(best->seconds <= call.seconds))
        *best = call;
    if (residual >= RESIDUAL_LIMIT)
        run_stop(run, VERDICT_FAILED, "wrong result");
}

/* Opens the run for rounds [first, end). Of one that does not end well only the residual counts. */
static void time_rounds(struct run *run, int64_t first, int64_t end, bool watches_memory,
                        struct figures *best)
{
    struct memory_use peak = no_figures.extra;
    double device_before = NAN;
    if (open_patiently(run)) {
        device_before = watches_memory ? gpu_bytes_in_use() : NAN;
        wait_for_quiet();
    }
    for (int64_t round = first; round < end && run->verdict == VERDICT_OK; round++) {
        problem_reset(&run->problem);
        const struct figures call =
            time_call(run, energy_meter(), watches_memory && round == first ? &peak : NULL);
        if (round != WARM_UP && run->verdict == VERDICT_OK)
            add_call(run, call, round, best);
    }
    if (run->verdict != VERDICT_OK) {
        const double residual = best->residual;
        *best = no_figures;
        best->residual = residual;
    }
    best->extra = (struct memory_use){peak.device - device_before, peak.host};
    run_close(run);
}

struct figures time_single(struct run *run, const struct options *options, bool watches_memory)
{
    if (run->verdict != VERDICT_OK)
        return no_figures;
    const bool is_long =
        run->implementation->is_slow && problem_flops(&run->problem) >= LONG_CALL_FLOPS;
    const int64_t first = options->skips_warm_up || is_long ? 0 : WARM_UP;
    struct figures best = no_figures;
    if (!watches_memory) {
        time_rounds(run, first, is_long ? 1 : options->repeats, false, &best);
        return best;
    }
    problem_reset(&run->problem); /* its pages are not luge's */
    const double host_before = host_bytes_in_use();
    time_rounds(run, first, options->repeats, true, &best);
    best.extra.host += host_bytes_kept_by_luge - host_before;

    /* The next run must find the engine empty, or it would seem to need nothing. */
    wait_for_idle_engine();
    host_bytes_kept_by_luge = fmax(0, host_bytes_kept_by_luge + host_bytes_in_use() - host_before);
    return best;
}

void time_in_turns(struct run *runs, int count, const struct options *options,
                   struct figures *figures)
{
    for (int r = 0; r < count; r++)
        figures[r] = no_figures;
    for (int64_t round = 0; round < options->repeats; round++) {
        const int64_t first = round == 0 && !options->skips_warm_up ? WARM_UP : round;
        for (int r = 0; r < count; r++)
            if (runs[r].verdict == VERDICT_OK)
                time_rounds(&runs[r], first, round + 1, false, &figures[r]);
    }
}
