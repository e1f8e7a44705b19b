/* The simulated clock, and the queues that work by it.
 *
 * Each queue runs one operation at a time. Operations that want more of a resource than there is
 * all slow down in proportion, the urgent ones being served first. Speeds change only when
 * something starts or ends, so the clock jumps from one such moment to the next. */
#ifndef LUGE_BACKEND_SIM_EVENT_LOOP_H
#define LUGE_BACKEND_SIM_EVENT_LOOP_H
#include "backend/host/deferred_queue.h"
#include "backend/sim/cost.h"
#include "device/machine.h"

struct timed_queue {
    struct deferred_queue deferred_queue;
    struct event_loop *loop;
    enum role role;

    bool is_running;    /* its first entry */
    struct cost left;   /* of that */
    double speed;       /* 1 is full speed */
    enum resource pace; /* what it is shortest of */
    double last_end;
};

/* Each device's compute, panel and transfer queues, its copier and its lanes, in turn; then the
 * CPU's. */
enum {
    QUEUES_PER_DEVICE = 4 + LANE_COUNT,
    EVENT_LOOP_QUEUES = QUEUES_PER_DEVICE * MAX_DEVICES + 1
};

struct event_loop {
    struct scenario scenario;
    int devices, queues;
    struct timed_queue queue[EVENT_LOOP_QUEUES];

    const char *memory; /* the devices' addresses, one after the other */
    int64_t bytes_each;

    double now;
    double origin; /* what an OP_STAMP writes at time 0 */
    double spent[ACTIVITY_COUNT][RESOURCE_COUNT];
};

/* While the driver is busy. */
void event_loop_run_until(struct event_loop *, double time);

/* While the driver waits. */
void event_loop_run_past(struct event_loop *, struct fence);

/* How long a team would now wait for its threads: none of them leaves a chunk half copied. */
double event_loop_team_delay(const struct event_loop *);
#endif
