/* The engine's worker threads. They join the driving thread as a team when it asks, and do a
 * background task (staging) in between, so the two kinds of work never fight over a core.
 *
 * Threads are numbered from 0, the driver; only the driver calls these functions, pool_wake
 * excepted. */
#ifndef LUGE_NODE_ENGINE_POOL_H
#define LUGE_NODE_ENGINE_POOL_H
#include "node/topology.h"

struct engine_pool;

enum task_result {
    TASK_NONE,    /* nothing to do until the next pool_wake */
    TASK_BLOCKED, /* ask again soon */
    TASK_DONE,    /* did a little; ask again at once */
};

typedef enum task_result task_function(void *context, int thread);
typedef void team_function(void *context, int member, int members);

/* Starts threads 1 to threads - 1, and binds them and the driver. Teams have at most `team_limit`
 * members. Null if a thread cannot be started. */
struct engine_pool *pool_open(const struct topology *, int threads, int team_limit);

/* The same, but its threads may run on all the cores, since other pools use them too. They
 * sleep between jobs. */
struct engine_pool *pool_open_unbound(const struct topology *, int threads, int team_limit);
void pool_close(struct engine_pool *);

/* Between calls: goes on as if it had been opened with these numbers, and the other threads sleep.
 * False if it was opened with smaller ones. */
bool pool_resize(struct engine_pool *, int threads, int team_limit);

/* Gives the thread that opened the pool its own cores, as at first, or all of them. */
void pool_bind_caller(struct engine_pool *, bool binds);

int pool_threads(const struct engine_pool *);
int pool_team_limit(const struct engine_pool *);

/* The background task stays until the pool is closed, and its context must outlive the pool. */
void pool_set_task(struct engine_pool *, task_function *, void *context);
void pool_wake(struct engine_pool *);

/* Runs the function on threads 0 to members - 1 at once, and returns when all have. */
void pool_run(struct engine_pool *, int members, team_function *, void *context);

/* Workers spin for a moment after their last job, as the next is usually near. This ends it. */
void pool_rest(struct engine_pool *);

/* While it saves energy, workers sleep between jobs instead. */
void pool_save_energy(struct engine_pool *, bool saves);

/* Leaves the threads from this one on out of panels, and asleep unless there is other work. */
void pool_park_from(struct engine_pool *, int thread);
int pool_unparked(const struct engine_pool *);

/* Has the unparked workers wake up and spin, for a job that is about to come. */
void pool_rouse(struct engine_pool *);

/* How long the slowest of them took to wake up when they last had to. */
double pool_rousing_seconds(const struct engine_pool *);
#endif
