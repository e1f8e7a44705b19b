/* Where the parts of a chunk of a batch lie in a slot: the same in its pinned memory and on its
 * device. What goes up comes first and what comes back next, so that each is one transfer. */
#ifndef LUGE_PLAN_SLOT_LAYOUT_H
#define LUGE_PLAN_SLOT_LAYOUT_H
#include "routine/batch.h"

enum packed_name {
    PACKED_A,
    PACKED_B,
    PACKED_ROW_PIVOTS,
    PACKED_COL_PIVOTS,
    PACKED_INFO,
    PACKED_OPERANDS
};

enum { SLOT_ALIGNMENT = 256, SLOT_SLACK_BYTES = PACKED_OPERANDS * SLOT_ALIGNMENT };

/* What a slot holds of one series, member after member with no gaps. A series on the GPU has no
 * packed operand, or only its table; INFO always has one, since it says what to unpack. */
struct packed_operand {
    struct view
        each; /* the shape of one member's share; all zero if there is no such packed operand */
    int64_t offset;
    bool goes_up, comes_back; /* through the slot's pinned memory */
    bool goes_up_directly;    /* instead, from the caller's pinned memory */
    bool is_table;            /* a share is a pointer to the member's array */
};

struct slot_layout {
    struct packed_operand packed_operand[PACKED_OPERANDS];
    int64_t up_end, back_begin, back_end, bytes;
    int64_t member_bytes; /* `bytes` is at most SLOT_SLACK_BYTES more than all members' */
    bool writes_to_gpu;   /* to the caller's arrays there */
};

/* For `count` members of the batch, which are not empty. */
struct slot_layout slot_layout_of(const struct batch *, int64_t count);

/* Works on a batch that is const, and on one that is not. */
#define PACKED_SERIES(batch)                                                                       \
    {                                                                                              \
        &(batch)->a, &(batch)->b, &(batch)->row_pivots, &(batch)->col_pivots, &(batch)->info       \
    }
#endif
