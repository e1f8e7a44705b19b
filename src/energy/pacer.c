#include "energy/pacer.h"

#include "device/trace.h"
#include "os/clock.h"
#include "os/thread.h"

#include <math.h>

static const double ROUSING_ALLOWANCE = 1.5; /* times what it took last */

static void save_energy(const struct pacer *pacer, bool saves)
{
    pacer->machine->monitor->saves_energy = saves;
    pool_save_energy(pacer->throttle.pool, saves);
}

void pacer_open(struct pacer *pacer, enum green green, bool may_slow, const struct machine *machine,
                struct engine_pool *pool, const struct topology *topology)
{
    const struct throttle throttle = throttle_open(green, pool, topology);
    const int full = throttle.highest;
    *pacer = (struct pacer){machine, throttle,
                            .governor = {full, may_slow ? throttle.lowest : full, full}};
    save_energy(pacer, true);
}

void pacer_close(struct pacer *pacer)
{
    save_energy(pacer, false);
    throttle_close(&pacer->throttle);
}

static bool copies_are_done(const struct pacer *pacer, const struct race *race)
{
    bool are_done = true;
    for (int d = 0; d < pacer->machine->devices; d++)
        for (int lane = 0; lane < LANE_COUNT; lane++)
            are_done = are_done && fence_passed(race->copies[d][lane]);
    return are_done;
}

void pacer_begin_panel(struct pacer *pacer, int d, const struct fence *made)
{
    if (!pacer)
        return;
    const struct machine *machine = pacer->machine;
    pacer->leaves = 0;
    pacer->next = (struct race){made, .update = queue_mark(machine->device[d].compute)};
    for (int each = 0; each < machine->devices; each++)
        for (int lane = 0; lane < LANE_COUNT; lane++)
            pacer->next.copies[each][lane] = queue_mark(machine->device[each].lane[lane]);
}

static bool has_ended(struct fence fence, double *end)
{
    if (*end == 0 && fence_passed(fence))
        *end = clock_seconds();
    return *end != 0;
}

/* The next panel's column needs both sides, so nothing is lost by waiting for them. */
static struct step_times finish_race(struct race *race)
{
    const double arrival = clock_seconds();
    for (;; thread_doze(arrival)) {
        const bool has_panel = has_ended(*race->made, &race->panel_end);
        if (has_ended(race->update, &race->update_end) && has_panel)
            break;
    }
    return (struct step_times){.gpu = race->update_end - race->begin,
                               .cpu = race->panel_end - race->begin,
                               .busy = arrival - race->begin - race->waited};
}

/* False if the time comes first. */
static bool spin_until(struct fence fence, double time)
{
    for (; !fence_passed(fence); thread_pause())
        if (clock_seconds() >= time)
            return false;
    return true;
}

static void plot_seconds(const struct pacer *pacer, const char *name, double seconds)
{
    trace_count(pacer->machine->monitor->trace, name, (int64_t)(1e6 * seconds));
}

static void set_level(struct pacer *pacer)
{
    const struct governor *governor = &pacer->governor;
    const bool by_clock = pacer->throttle.cpufreq != NULL;
    throttle_set(&pacer->throttle, governor->level);
    trace_count(pacer->machine->monitor->trace, by_clock ? "frequency (%)" : "panel threads",
                by_clock ? 100 * governor->level / governor->highest : governor->level);
}

static void govern(struct pacer *pacer, struct race *last)
{
    const struct step_times times = finish_race(last);
    governor_observe(&pacer->governor, times);
    plot_seconds(pacer, "step: GPU (us)", times.gpu);
    plot_seconds(pacer, "step: GPU - CPU (us)", times.gpu - times.cpu);
    plot_seconds(pacer, "step: CPU busy (us)", times.busy);
}

/* A lower frequency slows staging too. If that is a whole step behind, it is the bottleneck. */
static void start_race(struct pacer *pacer, struct fence leaving)
{
    const bool copies_lag = !copies_are_done(pacer, &pacer->before);
    if (pacer->race.made)
        govern(pacer, &pacer->race);
    else
        fence_wait(leaving);
    if (copies_lag && pacer->throttle.cpufreq)
        pacer->governor.level = pacer->governor.highest;
    set_level(pacer);
    pacer->panels++;
    pacer->level_sum += pacer->governor.level;
    pacer->before = pacer->race;
    pacer->race = pacer->next;
    pacer->race.begin = clock_seconds();
}

/* The team is roused just in time for the end of the download, by how long the last one took. If
 * waking takes longer than that, it goes by this leaf's whole wait in the last panel. This thread
 * stays awake, as any delay of its own would add to every leaf. */
void pacer_await_leaf(struct pacer *pacer, struct fence leaving, struct fence arrived)
{
    if (!pacer)
        return;
    if (pacer->leaves == 0)
        start_race(pacer, leaving);
    struct engine_pool *pool = pacer->throttle.pool;
    double *last_wait = &pacer->leaf_wait[pacer->leaves++ % PACER_LEAVES];
    const double begin = clock_seconds();
    const double lead = ROUSING_ALLOWANCE * pool_rousing_seconds(pool);
    const bool has_left =
        spin_until(leaving, lead < pacer->download ? INFINITY : begin + *last_wait - lead);
    const double left = clock_seconds();
    spin_until(arrived, left + pacer->download - lead);
    pool_rouse(pool);
    fence_wait_awake(arrived);

    /* Waking the team may have outlasted the download, so a longer one is believed only by degrees.
     */
    if (has_left)
        pacer->download = fmin(clock_seconds() - left, pacer->download + lead);
    *last_wait = clock_seconds() - begin;
    pacer->race.waited += *last_wait;
    has_ended(pacer->race.update, &pacer->race.update_end);
}

void pacer_end_panels(struct pacer *pacer)
{
    if (!pacer || !pacer->race.made)
        return;
    pacer->race.made = NULL;
    pacer->governor.level = pacer->governor.highest;
    set_level(pacer);
}

double pacer_mean_speed(const struct pacer *pacer)
{
    if (pacer->panels == 0)
        return 1;
    return (double)pacer->level_sum / (double)(pacer->panels * pacer->governor.highest);
}
