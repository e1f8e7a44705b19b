/* How a batch will run: on which devices, in what chunks, in how much memory. */
#ifndef LUGE_PLAN_BATCH_PLAN_H
#define LUGE_PLAN_BATCH_PLAN_H
#include "routine/call.h"
#include "settings/settings.h"

/* While the team fills one and empties another, the rest keep the link busy both ways. */
enum { SLOTS_PER_DEVICE = 4 };

enum batch_way {
    WAY_PIPELINE,  /* chunks of members stream through the slots */
    WAY_WHOLE_GPU, /* full pivoting, one member at a time on one device */
    WAY_LOOPED,    /* each member is a call, with a plan of its own; the rest of this is zero */
};

struct batch_plan {
    enum batch_way way;
    int devices;
    int device[MAX_DEVICES]; /* indices of the candidates */
    int slots;               /* on each device */
    int64_t members, chunks; /* the last chunk may have fewer members */
    int64_t slot_bytes;
    int64_t bytes; /* on each device: its slots, and then any matrix */

    /* Where a member that has the whole GPU is copied to, if it is on the host. */
    int64_t matrix_offset, matrix_ld;
};

/* `room` has the bytes that each candidate may use. The members are not empty. False if they need
 * full pivoting, and no candidate can hold one. */
bool batch_plan_make(struct batch_plan *, const struct call *, const int64_t *room, int candidates);
#endif
