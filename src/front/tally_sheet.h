/* The counters that all processes under one `luge run` share. They lie in a System V segment that
 * is removed from the start, so they need no file and no descriptor, and outlive a crash. */
#ifndef LUGE_FRONT_TALLY_SHEET_H
#define LUGE_FRONT_TALLY_SHEET_H
#include "base/log.h"
#include "base/status.h"
#include "front/labels.h"

#include <stdatomic.h>

struct tally_sum {
    _Atomic int64_t calls, nanoseconds;
};

struct tally_row {
    _Alignas(64) struct tally_sum sum;
    _Atomic int64_t largest;                 /* side of a matrix */
    _Atomic uint32_t forms[PRECISION_COUNT]; /* a bit for each routine_form */
    atomic_bool has_detail;
    char detail[STATUS_DETAIL_SIZE]; /* the first that a call gave */
};
_Static_assert(ROUTINE_FORMS <= 32, "a form needs a bit");

/* A thread counts its tiny calls in a cache line of its own, while there are any left. */
enum { TALLY_OWN_LANES = 1024, TALLY_SHARED_LANES = 64 };
struct tally_lane {
    _Alignas(64) _Atomic int64_t calls;
};

struct tally_sheet {
    _Atomic int64_t key;       /* tells it from another's segment of the same number */
    _Atomic int64_t processes; /* that have begun a call */
    _Atomic int64_t lanes_taken;
    struct tally_sum early;     /* would have gained, had the engine been running */
    struct tally_sum missed;    /* would have been offloaded, had there been a GPU */
    _Atomic uint64_t stopwatch; /* runs while any missed call does */
    struct tally_row tiny;      /* its calls are in the lanes, and are not timed */
    struct tally_row rows[ROUTE_COUNT][REASON_COUNT];
    struct tally_lane lanes[TALLY_OWN_LANES + TALLY_SHARED_LANES];
};

/* A new sheet, which this process's environment then names. Null, with errno, if there is none. */
struct tally_sheet *tally_sheet_create(void);

/* The sheet that the environment names, if it is open. Always null in a setuid program. */
struct tally_sheet *tally_sheet_inherited(void);

void tally_sheet_close(struct tally_sheet *);
bool tally_sheet_is_open(const struct tally_sheet *);

/* Each start needs a stop. Calls that overlap count once. */
void tally_stopwatch_start(struct tally_sheet *);
void tally_stopwatch_stop(struct tally_sheet *);
double tally_stopwatch_seconds(const struct tally_sheet *);
#endif
