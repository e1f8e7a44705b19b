/* Counts the calls that are passed straight on. It is inline, as they take only nanoseconds. */
#ifndef LUGE_FRONT_TALLY_TINY_H
#define LUGE_FRONT_TALLY_TINY_H
#include "front/tally.h"
#include "front/tally_sheet.h"

/* The other TLS models would add the dynamic linker to libluge.so's dependencies. */
extern _Thread_local struct tally_lane *tally_own_lane __attribute__((tls_model("initial-exec")));

void tally_take_lane(void);

/* It reads first, so that the cache line stays shared. */
static inline void tally_note_routine(struct tally_row *row, enum precision precision, int form)
{
    if (!(row->forms[precision] >> form & 1))
        row->forms[precision] |= 1U << form;
}

static inline void tally_tiny(enum precision precision, int form)
{
    if (!tally_own_lane)
        tally_take_lane();
    struct tally_sheet *sheet = tally_sheet;
    struct tally_lane *lane = tally_own_lane;
    if (lane < &sheet->lanes[TALLY_OWN_LANES]) /* spares the locked instruction */
        atomic_store_explicit(&lane->calls, lane->calls + 1, memory_order_relaxed);
    else
        lane->calls++;
    tally_note_routine(&sheet->tiny, precision, form);
}
#endif
