/* Counts the calls that are passed straight on. It is inline, as they take only nanoseconds. */
#ifndef LUGE_FRONT_TALLY_TINY_H
#define LUGE_FRONT_TALLY_TINY_H
#include "front/tally.h"
#include "front/tally_sheet.h"

struct tally_thread {
    struct tally_lane *lane;
    const void *pivots; /* of the tiny call under way, or null */
    uintptr_t frame;    /* after a longjmp out of that call, the next is no deeper */
};

/* The other TLS models would add the dynamic linker to libluge.so's dependencies. */
extern _Thread_local struct tally_thread tally_thread __attribute__((tls_model("initial-exec")));

void tally_take_lane(void);

/* It reads first, so that the cache line stays shared. */
static inline void tally_note_routine(struct tally_row *row, enum precision precision, int form)
{
    if (!(row->forms[precision] >> form & 1))
        row->forms[precision] |= 1U << form;
}

static inline void tally_tiny(enum precision precision, int form)
{
    if (!tally_thread.lane)
        tally_take_lane();
    struct tally_sheet *sheet = tally_sheet;
    struct tally_lane *lane = tally_thread.lane;
    if (lane < &sheet->lanes[TALLY_OWN_LANES]) /* spares the locked instruction */
        atomic_store_explicit(&lane->calls, lane->calls + 1, memory_order_relaxed);
    else
        lane->calls++;
    tally_note_routine(&sheet->tiny, precision, form);
}

/* The same for a call whose provider may call luge back with the same pivots, as the reference gesv
 * and LAPACKE do. False for such an inner call, which is not counted and needs no leave. */
static inline bool tally_tiny_enter(enum precision precision, enum routine routine,
                                    const void *pivots)
{
    const uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (pivots == tally_thread.pivots && pivots && frame < tally_thread.frame)
        return false;
    tally_thread.pivots = pivots;
    tally_thread.frame = frame;
    tally_tiny(precision, routine_form(routine, PIVOTING_PARTIAL, false));
    return true;
}

static inline void tally_tiny_leave(void)
{
    tally_thread.pivots = NULL;
}
#endif
