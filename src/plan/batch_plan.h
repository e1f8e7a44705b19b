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

/* A slot never holds C or RESULT. */
enum { SLOT_ALIGNMENT = 256, SLOT_SLACK_BYTES = (OPERAND_COUNT - 2) * SLOT_ALIGNMENT };

/* What a slot holds of one operand, member after member with no gaps. Of an operand on the GPU it
 * holds nothing, or only the table; INFO is always there, since it says what to unpack. */
struct packed_operand {
    struct view each; /* the shape of one member's part; all zero if the slot holds none */
    int64_t offset;
    bool goes_up, comes_back; /* through the slot's pinned memory */
    bool goes_up_directly;    /* instead, from the caller's pinned memory */
    bool is_table;            /* a member's part is a pointer to its array */
};

/* The same in a slot's pinned memory and on its device. What goes up comes first and what comes
 * back next, so that each is one transfer. */
struct slot_layout {
    struct packed_operand operand[OPERAND_COUNT];
    int64_t up_end, back_begin, back_end, bytes;
    int64_t member_bytes; /* `bytes` is at most SLOT_SLACK_BYTES more than all members' */
    bool writes_to_gpu;   /* to the caller's arrays there */
};

/* For `count` members of the batch, which are not empty. */
struct slot_layout slot_layout_of(const struct call *, int64_t count);
#endif
