/* The ranks of a node cannot talk to each other. Each takes one of as many seats as there are
 * ranks, by rules that give no seat twice, and each seat has its portion of the cards and cores. */
#ifndef LUGE_CPU_SEAT_H
#define LUGE_CPU_SEAT_H
#include "base/rank.h"

/* Where a rank is bound. The launcher's cores are numbered in hwloc's order, and form domains of
 * equal size: sockets, as a rule. All is zero if the machine or the binding is less regular. */
struct binding {
    int domains, domain_cores;
    int first, cores; /* the rank's */
};

struct portion {
    int begin, end;
};

/* A seat's run of the items. With fewer items than seats, neighbours have the same one. */
static inline struct portion seat_portion(int seat, int seats, int items)
{
    const int begin = seat * items / seats, end = (seat + 1) * items / seats;
    return (struct portion){begin, end > begin ? end : begin + 1};
}

/* `domain` has each item's, in rising order. If it is null, the items are the domains. */
int seat_of(const struct rank *, struct binding, const int *domain, int items);
#endif
