/* The ranks of a node cannot talk to each other. Each takes one of as many slots as there are
 * ranks, by rules that give no slot twice, and each slot has its part of the GPUs and cores. */
#ifndef LUGE_NODE_RANK_PLACEMENT_H
#define LUGE_NODE_RANK_PLACEMENT_H
#include "base/bounds.h"
#include "os/rank.h"

#include <stdint.h>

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

/* Where a GPU is. */
struct gpu_location {
    int core;        /* the first beside it, as struct binding numbers them */
    int64_t address; /* on the bus, which is the same for ranks that number the GPUs differently */
};

/* In indices of the GPUs. */
struct gpu_assignment {
    int own, gpu[MAX_DEVICES];
    int ranks[MAX_DEVICES]; /* that own each GPU */
};

/* How many ranks see the same `gpus` as this one, itself included. `asked` is LUGE_RANKS. */
int ranks_sharing_gpus(const struct rank *, int64_t asked, int gpus);

/* Every GPU gets a rank and every rank a GPU, as evenly as their numbers allow. */
struct gpu_assignment assign_gpus(const struct rank *, int ranks_sharing, struct binding,
                                  const struct gpu_location *, int gpus);

/* What one of a GPU's ranks may take of the `room` that is left on it. */
int64_t assign_memory(int64_t room, int64_t total_bytes, int ranks);
#endif
