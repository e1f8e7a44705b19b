/* The governor on made-up steps, with no clock. */
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/unit/green/green.h"

#include <math.h>

enum { SETTLING_STEPS = 10, STEPS = 40 };

/* The GPU takes 1. Of the CPU's time, `work` is at the full level. */
struct load {
    double trips, work;
    double response; /* 1 if the work's time is in inverse proportion to the level */
};

static struct step_times step_at(struct load load, int level, int highest)
{
    const double busy = load.work * pow((double)highest / level, load.response);
    return (struct step_times){1, load.trips + busy, busy};
}

/* The least level at which the CPU is done within that share of the GPU's time. */
static int level_for(struct load load, const struct governor *governor, double share)
{
    int level = governor->lowest;
    while (level < governor->highest && step_at(load, level, governor->highest).cpu > share)
        level++;
    return level;
}

struct tally {
    int changes, slow, turned, misplaced;
};

/* A level is right if the CPU is not late, unless at full speed, and is early only by a little. */
static void follow(struct governor *governor, struct load load, struct tally *tally)
{
    int last_move = 0, direction = 0, turns = 0;
    for (int step = 1; step <= STEPS; step++) {
        const int before = governor->level;
        __real_governor_observe(governor, step_at(load, before, governor->highest));
        const int move = governor->level - before;
        if (move != 0) {
            turns += move * direction < 0;
            direction = move;
            last_move = step;
        }
    }
    tally->changes++;
    tally->slow += last_move > SETTLING_STEPS;
    tally->turned += turns > 0;
    tally->misplaced += governor->level < level_for(load, governor, 1) ||
                        governor->level > level_for(load, governor, 0.85) + 1;
}

static void check_changes(struct governor governor, double response)
{
    static const double trips[] = {0, 0.3, 0.7, 1.5};
    static const double work[] = {0.001, 0.01, 0.03, 0.07, 0.15, 0.3, 0.55, 0.85, 2, 100};
    const int loads = COUNT_OF(trips) * COUNT_OF(work);
    struct tally tally = {0};
    for (int pair = 0; pair < loads * loads; pair++)
        for (int side = 0; side < 2; side++) {
            const int load = side ? pair / loads : pair % loads;
            follow(
                &governor,
                (struct load){trips[load / COUNT_OF(work)], work[load % COUNT_OF(work)], response},
                &tally);
        }
    if (!tap_check(tally.slow + tally.turned + tally.misplaced == 0,
                   "levels %d to %d, response %.1f: settles within ten steps of each of %d changes "
                   "of load, without turning back",
                   governor.lowest, governor.highest, response, tally.changes))
        tap_note("%d slow, %d turned back, %d at a wrong level", tally.slow, tally.turned,
                 tally.misplaced);
}

/* As in LU, where the update shrinks faster than the panel. Each time is up to 3% off. */
static void check_drift(void)
{
    struct governor governor = {16, 1, 16};
    uint64_t random = 1;
    double taken = 0, best = 0;
    int lowest = governor.level;
    for (int left = 64; left > 0; left--) {
        const double rows = left / 64.0,
                     noise = 1 + 1e-3 * (double)random_integer(&random, -30, 30);
        struct step_times times =
            step_at((struct load){0.2 * rows, 0.1 * rows, 1}, governor.level, governor.highest);
        times.gpu = rows * rows * noise;
        taken += fmax(times.gpu, times.cpu);
        best += fmax(times.gpu, 0.3 * rows);
        __real_governor_observe(&governor, times);
        lowest = (int)min64(lowest, governor.level);
    }
    tap_check(lowest <= 4 && governor.level == governor.highest && taken < 1.005 * best,
              "follows a shrinking, noisy load at a cost of under 0.5%%");
}

void test_controller(void)
{
    static const struct governor scales[] = {{2, 1, 2}, {16, 1, 16}, {20, 4, 20}, {64, 1, 64}};
    static const double responses[] = {0.8, 1, 1.2};
    for (int s = 0; s < COUNT_OF(scales); s++)
        for (int r = 0; r < COUNT_OF(responses); r++)
            check_changes(scales[s], responses[r]);
    check_drift();

    struct governor governor = {3, 1, 16};
    __real_governor_observe(&governor, (struct step_times){0});
    tap_check(governor.level == governor.highest, "a step too short to time means full speed");
}
