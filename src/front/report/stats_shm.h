/* The counters that all processes under one `luge run` share. They outlive a crash. */
#ifndef LUGE_FRONT_REPORT_STATS_SHM_H
#define LUGE_FRONT_REPORT_STATS_SHM_H
#include "base/status.h"
#include "front/report/labels.h"
#include "front/report/log.h"

#include <stdatomic.h>

struct stats_sum {
    _Atomic int64_t calls, nanoseconds;
};

struct stats_row {
    _Alignas(64) struct stats_sum sum;
    _Atomic int64_t largest; /* side of a matrix */
    atomic_bool has_met[ROUTINE_COUNT][FORM_COUNT][PRECISION_COUNT];
    atomic_bool has_detail;
    char detail[STATUS_DETAIL_SIZE]; /* the first that a call gave */
};

struct stats_call {
    bool is_timed; /* so the routine is an enum timed, and the sizes are negative */
    uint8_t routine, precision, form;
    int64_t m, n;
};

/* A thread has a cache line of its own, while there are any left. There it counts its tiny calls,
 * and leaves word of its outermost call in case it is killed. */
enum { STATS_OWN_LANES = 1024, STATS_SHARED_LANES = 64, STATS_SHARDS = 64 };
struct stats_lane {
    _Alignas(64) _Atomic int64_t calls;
    _Atomic int64_t started; /* in nanoseconds; 0 between calls */
    struct stats_call call;
};

/* Threads add to different ones, so that short calls do not wait for each other. */
struct stats_shard {
    _Alignas(64) _Atomic int64_t nanoseconds[TIMED_COUNT];
};

struct stats_shm {
    _Atomic int64_t key;       /* see struct segment_name */
    _Atomic int64_t processes; /* that have begun a call */
    _Atomic int64_t lanes_taken;
    struct stats_sum early;          /* would have gained, had the engine been running */
    struct stats_sum missed;         /* would have been offloaded, had there been a GPU */
    struct stats_sum forecast;       /* what those would take on a GPU node, if that can be told */
    struct stats_sum forked;         /* would have been too, but for a fork */
    _Atomic int64_t slow_blas_flops; /* on one core; 0 unless the program's BLAS is slow */
    _Atomic uint64_t stopwatch;      /* runs while any missed call does */
    struct stats_row tiny;           /* its calls are in the lanes, and are not timed */
    struct stats_row rows[ROUTE_COUNT][REASON_COUNT];
    struct stats_lane lanes[STATS_OWN_LANES + STATS_SHARED_LANES];
    struct stats_shard timed[STATS_SHARDS];
};

/* A new segment, which this process's environment then names. Null, with errno, if there is none.
 */
struct stats_shm *stats_shm_create(void);

/* The segment that the environment names, if it is open. Always null in a setuid program. */
struct stats_shm *stats_shm_inherited(void);

void stats_shm_close(struct stats_shm *);
bool stats_shm_is_open(const struct stats_shm *);

/* Each start needs a stop. Calls that overlap count once. */
void stats_stopwatch_start(struct stats_shm *);
void stats_stopwatch_stop(struct stats_shm *);
double stats_stopwatch_seconds(const struct stats_shm *);
#endif
