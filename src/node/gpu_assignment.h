/* Which of the GPUs that a rank sees are its own, and how much of a GPU it may fill. */
#ifndef LUGE_NODE_GPU_ASSIGNMENT_H
#define LUGE_NODE_GPU_ASSIGNMENT_H
#include "base/bounds.h"
#include "node/rank_placement.h"

#include <stdint.h>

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
