/* The ranks of a node cannot talk to each other. Each takes one of as many slots as there are
 * ranks, by rules that give no slot twice, and each slot has its part of the GPUs and cores. */
#ifndef LUGE_NODE_RANK_PLACEMENT_H
#define LUGE_NODE_RANK_PLACEMENT_H
#include "os/rank.h"

/* Where a rank is bound. The launcher's cores are numbered in hwloc's order, and form domains of
 * equal size: sockets, as a rule. All is zero if the machine or the binding is less regular. */
struct binding {
    int domains, domain_cores;
    int first, cores; /* the rank's */
};

struct slot_items {
    int begin, end;
};

/* A slot's run of the items. With fewer items than slots, neighbours have the same one. */
static inline struct slot_items slot_range(int slot, int slots, int items)
{
    const int begin = slot * items / slots, end = (slot + 1) * items / slots;
    return (struct slot_items){begin, end > begin ? end : begin + 1};
}

/* `domain` has each item's, in rising order. If it is null, the items are the domains. */
int rank_slot(const struct rank *, struct binding, const int *domain, int items);
#endif
