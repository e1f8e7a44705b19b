/* Which of the cards that a rank sees are its own, and how much of a card it may fill. */
#ifndef LUGE_PLAN_DEAL_H
#define LUGE_PLAN_DEAL_H
#include "base/bounds.h"
#include "cpu/seat.h"

#include <stdint.h>

/* Where a card is. */
struct site {
    int core;        /* the first beside it, as struct binding numbers them */
    int64_t address; /* on the bus, which is the same for ranks that number the cards differently */
};

/* In indices of the cards. */
struct deal {
    int own, card[MAX_DEVICES];
    int ranks[MAX_DEVICES]; /* that own each card */
};

/* How many ranks see the same `cards` as this one, itself included. `asked` is LUGE_RANKS. */
int deal_rivals(const struct rank *, int64_t asked, int cards);

/* Every card gets a rank and every rank a card, as evenly as their numbers allow. */
struct deal deal_cards(const struct rank *, int rivals, struct binding, const struct site *,
                       int cards);

/* What one of a card's ranks may take of the `room` that is left on it. */
int64_t deal_memory(int64_t room, int64_t total_bytes, int ranks);
#endif
