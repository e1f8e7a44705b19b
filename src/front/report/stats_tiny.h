/* Counts the calls that are passed straight on. It is inline, as they take only nanoseconds. */
#ifndef LUGE_FRONT_REPORT_STATS_TINY_H
#define LUGE_FRONT_REPORT_STATS_TINY_H
#include "front/report/stats.h"
#include "front/report/stats_shm.h"

/* The other TLS models would add the dynamic linker to libluge.so's dependencies. */
extern _Thread_local struct stats_lane *stats_own_lane __attribute__((tls_model("initial-exec")));

void stats_take_lane(void);

/* It reads first, so that the cache line stays shared. */
static inline void stats_note_routine(struct stats_row *row, enum precision precision, int form)
{
    if (!(row->forms[precision] >> form & 1))
        row->forms[precision] |= 1U << form;
}

static inline void stats_tiny(enum precision precision, int form)
{
    if (!stats_own_lane)
        stats_take_lane();
    struct stats_shm *shm = stats_shm;
    struct stats_lane *lane = stats_own_lane;
    if (lane < &shm->lanes[STATS_OWN_LANES]) /* spares the locked instruction */
        atomic_store_explicit(&lane->calls, lane->calls + 1, memory_order_relaxed);
    else
        lane->calls++;
    stats_note_routine(&shm->tiny, precision, form);
}
#endif
