#include "node/rank_placement.h"

#include "base/view.h"

/* The last rank leaves this fraction, in case it is not the last. */
enum { SPARED_PART = 8 };

int ranks_sharing_gpus(const struct rank *rank, int64_t asked, int gpus)
{
    if (asked > 0)
        return (int)min64(asked, rank->locals);
    if (gpus <= rank->gpus_per_rank)
        return 1;
    if (gpus < rank->gpus_on_node)
        return (int)ceil_div((int64_t)rank->locals * gpus, rank->gpus_on_node);
    return rank->locals;
}

static bool comes_before(struct gpu_location a, struct gpu_location b)
{
    return a.core != b.core ? a.core < b.core : a.address < b.address;
}

static void sort_by_location(int *order, const struct gpu_location *location, int gpus)
{
    for (int gpu = 0; gpu < gpus; gpu++) {
        int place = gpu;
        for (; place > 0 && comes_before(location[gpu], location[order[place - 1]]); place--)
            order[place] = order[place - 1];
        order[place] = gpu;
    }
}

struct gpu_assignment assign_gpus(const struct rank *rank, int ranks_sharing,
                                  struct binding binding, const struct gpu_location *location,
                                  int gpus)
{
    int order[MAX_DEVICES] = {0}, domain[MAX_DEVICES];
    sort_by_location(order, location, gpus);
    for (int i = 0; i < gpus; i++)
        domain[i] = binding.cores > 0 ? location[order[i]].core / binding.domain_cores : 0;
    /* Ranks that were shown the same few GPUs are taken to be neighbours. */
    const int own_slot =
        rank_slot(rank, binding, ranks_sharing == rank->locals ? domain : NULL, gpus) %
        ranks_sharing;

    struct gpu_assignment assignment = {0};
    for (int slot = 0; slot < ranks_sharing; slot++) {
        const struct slot_items slot_items = slot_range(slot, ranks_sharing, gpus);
        for (int i = slot_items.begin; i < slot_items.end; i++) {
            assignment.ranks[order[i]]++;
            if (slot == own_slot)
                assignment.gpu[assignment.own++] =
                    ranks_sharing == 1 ? i : order[i]; /* CUDA's order */
        }
    }
    return assignment;
}

/* Each whole part that is gone counts as a rank that has had its turn, and the others split what is
 * left. So they also share the loss when the program has taken some of the GPU. */
int64_t assign_memory(int64_t room, int64_t total_bytes, int ranks)
{
    if (ranks <= 1)
        return room;
    room = min64(room, total_bytes);
    const int64_t waiting = ranks - (total_bytes - room) / ceil_div(total_bytes, ranks);
    return waiting > 1 ? room / waiting : room - room / SPARED_PART;
}
