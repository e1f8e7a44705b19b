/* The simulated clock, and the queues that work by it.
 *
 * Each queue runs one operation at a time. Operations that want more of a resource than there is
 * all slow down in proportion, the urgent ones being served first. Speeds change only when
 * something starts or ends, so the clock jumps from one such moment to the next. */
#ifndef LUGE_BACKEND_SIM_EVENT_LOOP_H
#define LUGE_BACKEND_SIM_EVENT_LOOP_H
#include "backend/host/deferred_queue.h"
#include "backend/sim/prediction.h"
#include "device/machine.h"

enum role { ROLE_COMPUTE, ROLE_PANEL, ROLE_TRANSFER, ROLE_COPIER, ROLE_LANE, ROLE_CPU };

/* An operation's surroundings at the moment when it starts. */
struct situation {
    enum role role;
    int device;
    int source;         /* the device that OP_RECEIVE reads from */
    int64_t gemm_depth; /* of the update that is running on the device, or 0 */
    bool was_idle;      /* its queue */
    double team_delay;  /* until the staging threads have put down their chunks */
};

/* Of one GPU, one link or the host, as a share of all that it can do. */
struct demand {
    enum resource resource;
    int unit;
    double share;
};

enum { MAX_DEMANDS = 6 };

struct cost {
    double delay;   /* before it starts, taking up nothing */
    double seconds; /* at full speed */
    bool is_urgent; /* it is served before those that are not */
    int demands;
    struct demand demand[MAX_DEMANDS];
};

/* What one operation costs: how long it takes alone, and what it takes up. */
struct cost cost_of(const struct op *, const struct situation *, const struct scenario *);

/* How many times as long the team takes. Fewer cores than were measured are slower; more are not
 * taken to be faster. */
double cpu_shortage(const struct scenario *);

/* How long a staging thread is taken up by one chunk of an OP_UPLOAD or OP_DOWNLOAD. */
double chunk_seconds(const struct op *, const struct rates *);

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
