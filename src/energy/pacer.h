/* LUGE_GREEN for one call. Threads sleep where they would spin; and the pacer times the two sides
 * of each step that has a CPU panel, and passes the governor's answer to the throttle.
 *
 * The functions for panels do nothing if the pacer is null. */
#ifndef LUGE_ENERGY_PACER_H
#define LUGE_ENERGY_PACER_H
#include "device/machine.h"
#include "energy/throttle.h"

enum { PACER_LEAVES = 64 };

/* A panel in the making, and what it should hide under. */
struct race {
    const struct fence *made; /* will be set by the time that the next panel begins */
    struct fence update;
    struct fence copies[MAX_DEVICES][LANE_COUNT]; /* that were queued before it */
    double begin, update_end, panel_end;          /* 0 until they are seen */
    double waited;                                /* for leaves */
};

struct pacer {
    const struct machine *machine;
    struct throttle throttle;
    struct governor governor;

    struct race before, race, next; /* `made` is null where there is none */
    int64_t leaves;                 /* of this panel, so far */
    double leaf_wait[PACER_LEAVES]; /* how long each took to arrive in the last panel */
    double download;                /* how long the last one's download took */

    int64_t panels, level_sum;
};

/* Unless it `may_slow`, the CPU keeps its full speed whenever it has work. */
void pacer_open(struct pacer *, enum green, bool may_slow, const struct machine *,
                struct engine_pool *, const struct topology *);
void pacer_close(struct pacer *);

/* Before a CPU panel. The updates queued on device d are those that the next panel waits for. */
void pacer_begin_panel(struct pacer *, int d, const struct fence *made);

/* Waits for a leaf, and has the team awake just as it arrives. `leaving` is from before its
 * download. */
void pacer_await_leaf(struct pacer *, struct fence leaving, struct fence arrived);

/* Where no CPU panel follows: back to full speed, for other work. */
void pacer_end_panels(struct pacer *);

/* The mean of the panels' speeds, as a fraction of the full one. */
double pacer_mean_speed(const struct pacer *);
#endif
