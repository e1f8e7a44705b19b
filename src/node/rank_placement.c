/* A rank's slot is its number. That suits ranks that are unbound or bound in order, but not ranks
 * that were mapped to the domains round-robin. So those that can tell this from their own binding
 * exchange slots among themselves. Each of them can work out which the others are, and a rank that
 * cannot tell keeps its slot. */
#include "node/rank_placement.h"

#include "base/view.h"

struct table {
    struct binding binding;
    int slots;
    const int *domain;
    int items;
};

/* Ranks that are bound to a whole domain share it. */
static int first_core_in_turn(struct binding binding, int rank)
{
    const int before = binding.cores == binding.domain_cores ? 0 : rank / binding.domains;
    return rank % binding.domains * binding.domain_cores + before * binding.cores;
}

static bool has_room_for_turns(const struct table *table)
{
    const struct binding binding = table->binding;
    return binding.cores > 0 &&
           (binding.cores == binding.domain_cores ||
            ceil_div(table->slots, binding.domains) * binding.cores <= binding.domain_cores);
}

/* Whether its place in turn differs from where packing the cores, filling each domain with its
 * quota, or spreading evenly would have put it. */
static bool could_tell(const struct table *table, int rank)
{
    const struct binding binding = table->binding;
    const int domain = rank % binding.domains;
    const bool looks_packed = binding.cores < binding.domain_cores &&
                              first_core_in_turn(binding, rank) == rank * binding.cores;
    return !looks_packed && domain != rank / ceil_div(table->slots, binding.domains) &&
           domain != rank * binding.domains / table->slots;
}

static bool is_near(const struct table *table, int slot, int rank)
{
    const int items = table->domain ? table->items : table->binding.domains;
    const struct slot_items slot_items = slot_range(slot, table->slots, items);
    const int middle = (slot_items.begin + slot_items.end - 1) / 2;
    return (table->domain ? table->domain[middle] : middle) == rank % table->binding.domains;
}

/* They choose in order: first those that find a slot near them, and then the others. */
static int exchange(const struct table *table, int own)
{
    bool is_free[MAX_LOCAL_RANKS], lacks_slot[MAX_LOCAL_RANKS];
    for (int rank = 0; rank < table->slots; rank++)
        is_free[rank] = lacks_slot[rank] = could_tell(table, rank);
    for (int turn = 0; turn < 2 * table->slots; turn++) {
        const int rank = turn % table->slots;
        for (int slot = 0; slot < table->slots && lacks_slot[rank]; slot++) {
            if (!is_free[slot] || (turn < table->slots && !is_near(table, slot, rank)))
                continue;
            if (rank == own)
                return slot;
            is_free[slot] = lacks_slot[rank] = false;
        }
    }
    return own;
}

int rank_slot(const struct rank *rank, struct binding binding, const int *domain, int items)
{
    const struct table table = {binding, rank->locals, domain, items};
    const bool exchanges = has_room_for_turns(&table) && could_tell(&table, rank->local) &&
                           binding.first == first_core_in_turn(binding, rank->local);
    return exchanges ? exchange(&table, rank->local) : rank->local;
}
