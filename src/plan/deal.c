#include "plan/deal.h"

#include "base/view.h"

/* The last rank leaves this fraction, in case it is not the last. */
enum { SPARED_PART = 8 };

int deal_rivals(const struct rank *rank, int64_t asked, int cards)
{
    if (asked > 0)
        return (int)min64(asked, rank->locals);
    if (cards <= rank->gpus_per_rank)
        return 1;
    if (cards < rank->gpus_on_node)
        return (int)ceil_div((int64_t)rank->locals * cards, rank->gpus_on_node);
    return rank->locals;
}

static bool comes_before(struct site a, struct site b)
{
    return a.core != b.core ? a.core < b.core : a.address < b.address;
}

static void sort_by_site(int *order, const struct site *site, int cards)
{
    for (int card = 0; card < cards; card++) {
        int place = card;
        for (; place > 0 && comes_before(site[card], site[order[place - 1]]); place--)
            order[place] = order[place - 1];
        order[place] = card;
    }
}

struct deal deal_cards(const struct rank *rank, int rivals, struct binding binding,
                       const struct site *site, int cards)
{
    int order[MAX_DEVICES] = {0}, domain[MAX_DEVICES];
    sort_by_site(order, site, cards);
    for (int i = 0; i < cards; i++)
        domain[i] = binding.cores > 0 ? site[order[i]].core / binding.domain_cores : 0;
    /* Ranks that were shown the same few cards are taken to be neighbours. */
    const int own_seat =
        seat_of(rank, binding, rivals == rank->locals ? domain : NULL, cards) % rivals;

    struct deal deal = {0};
    for (int seat = 0; seat < rivals; seat++) {
        const struct portion portion = seat_portion(seat, rivals, cards);
        for (int i = portion.begin; i < portion.end; i++) {
            deal.ranks[order[i]]++;
            if (seat == own_seat)
                deal.card[deal.own++] = rivals == 1 ? i : order[i]; /* CUDA's order */
        }
    }
    return deal;
}

/* Each whole part that is gone counts as a rank that has had its turn, and the others split what is
 * left. So they also share the loss when the program has taken some of the card. */
int64_t deal_memory(int64_t room, int64_t total_bytes, int ranks)
{
    if (ranks <= 1)
        return room;
    room = min64(room, total_bytes);
    const int64_t waiting = ranks - (total_bytes - room) / ceil_div(total_bytes, ranks);
    return waiting > 1 ? room / waiting : room - room / SPARED_PART;
}
