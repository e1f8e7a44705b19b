/* Where the parts of a chunk of a batch lie in a slot: the same in its pinned memory and on its
 * device. What goes up comes first and what comes back next, so that each is one transfer. */
#ifndef LUGE_PLAN_SLOT_LAYOUT_H
#define LUGE_PLAN_SLOT_LAYOUT_H
#include "routine/call.h"

/* A slot never holds C or RESULT. */
enum { SLOT_ALIGNMENT = 256, SLOT_SLACK_BYTES = (OPERAND_COUNT - 2) * SLOT_ALIGNMENT };

/* What a slot holds of one operand, member after member with no gaps. Of an operand on the GPU it
 * holds nothing, or only the table; INFO is always there, since it says what to unpack. */
struct packed_operand {
    struct view each; /* the shape of one member's part; all zero if the slot holds none */
    int64_t offset;
    bool goes_up, comes_back; /* through the slot's pinned memory */
    bool goes_up_directly;    /* instead, from the caller's pinned memory */
    bool is_table;            /* a share is a pointer to the member's array */
};

struct slot_layout {
    struct packed_operand operand[OPERAND_COUNT];
    int64_t up_end, back_begin, back_end, bytes;
    int64_t member_bytes; /* `bytes` is at most SLOT_SLACK_BYTES more than all members' */
    bool writes_to_gpu;   /* to the caller's arrays there */
};

/* For `count` members of the batch, which are not empty. */
struct slot_layout slot_layout_of(const struct call *, int64_t count);
#endif
