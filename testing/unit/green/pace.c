/* The pacer between a made-up GPU and team, on a simulated clock. */
#include "energy/pacer.h"
#include "testing/support/tap.h"
#include "testing/unit/green/green.h"

#include <math.h>

enum { THREADS = 16, LEAVES = 16, SETTLING_STEPS = 10, STEPS = 20 };

/* Seconds. A leaf takes `work` on one thread. */
static const double TRIP = 6e-4, DOWNLOAD = 2e-4, LAST_TRIP = 2e-3, NAP = 1e-4;

struct load {
    double update, work;
};

/* A fence's ticket is the time at which it passes. */
static bool is_simulating;
static uint64_t nanoseconds, update_end;

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    if (!is_simulating)
        return __real_clock_gettime(clock, time);
    *time = (struct timespec){(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
    nanoseconds += 1000;
    return 0;
}

static uint64_t in(double seconds)
{
    return nanoseconds + (uint64_t)(1e9 * seconds);
}

void __wrap_thread_doze(double since)
{
    if (is_simulating)
        nanoseconds = in(NAP);
    else
        __real_thread_doze(since);
}

static struct fence mark(struct queue *queue)
{
    return (struct fence){queue, queue->name ? update_end : 0};
}

static bool passed(struct fence fence)
{
    return nanoseconds >= fence.ticket;
}

static void wait_for(struct fence fence)
{
    nanoseconds = passed(fence) ? nanoseconds : fence.ticket;
}

/* Both sides start once both have finished the step before. Returns the step's seconds. */
static double take_step(struct pacer *pacer, struct load load, const struct fence *last_made,
                        struct fence *made)
{
    struct queue *queue = pacer->machine->device[0].compute;
    const uint64_t begin = (uint64_t)max64((int64_t)update_end, (int64_t)last_made->ticket);
    update_end = begin + (uint64_t)(1e9 * load.update);
    pacer_begin_panel(pacer, 0, made);
    for (int leaf = 0; leaf < LEAVES; leaf++) {
        const uint64_t leaving = leaf == 0 ? begin : in(TRIP);
        pacer_await_leaf(pacer, (struct fence){queue, leaving},
                         (struct fence){queue, leaving + (uint64_t)(1e9 * DOWNLOAD)});
        nanoseconds = in(load.work / pool_unparked(pacer->throttle.pool));
    }
    *made = (struct fence){queue, in(LAST_TRIP)};
    return 1e-9 * (double)(max64((int64_t)update_end, (int64_t)made->ticket) - (int64_t)begin);
}

static double panel_seconds(struct load load, int threads)
{
    return LEAVES * (TRIP + DOWNLOAD + load.work / threads) - TRIP + LAST_TRIP;
}

static void check_load(struct pacer *pacer, struct load load, struct fence made[2])
{
    int settled = 0;
    bool holds = true;
    const double best = fmax(load.update, panel_seconds(load, THREADS));
    for (int step = 0; step < STEPS; step++) {
        const double seconds = take_step(pacer, load, &made[(step + 1) % 2], &made[step % 2]);
        const int threads = pool_unparked(pacer->throttle.pool);
        settled = step <= SETTLING_STEPS ? threads : settled;
        holds = holds && (step < SETTLING_STEPS || (threads == settled && seconds < 1.01 * best));
    }
    tap_check(holds && (settled <= 2 || panel_seconds(load, settled - 2) > 0.85 * load.update),
              "simulated: updates of %.0f ms beside panels of %.0f ms settle on %d threads, and "
              "lose no time",
              1e3 * load.update, 1e3 * panel_seconds(load, THREADS), settled);
}

void test_pace(void)
{
    static const struct load loads[] = {{0.04, 6e-3},   {0.01, 6e-3}, {0.4, 6e-3},
                                        {0.04, 1.5e-2}, {0.04, 2e-3}, {0.04, 0.1}};
    static const struct queue_ops ops = {.mark = mark, .passed = passed, .wait = wait_for};
    struct monitor monitor = {0};
    struct queue compute = {&ops, &monitor, .name = "compute"},
                 idle = {&ops, &monitor, .device = 0};
    const struct machine machine = {&monitor, 1,
                                    .device = {{&compute, .lane = {&idle, &idle, &idle}}}};
    struct topology *topology = topology_open();
    struct engine_pool *pool = pool_open(topology, 1, THREADS); /* no worker is started */

    is_simulating = true;
    nanoseconds = update_end = in(1);
    struct pacer pacer;
    struct fence made[2] = {{0}};
    pacer_open(&pacer, GREEN_THREADS, true, &machine, pool, topology);
    for (int l = 0; l < COUNT_OF(loads); l++)
        check_load(&pacer, loads[l], made);
    pacer_close(&pacer);
    is_simulating = false;

    pool_close(pool);
    topology_close(topology);
}
