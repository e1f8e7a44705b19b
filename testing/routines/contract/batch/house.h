/* Lays a batch out as a program would, with NaN or guard words in every gap. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_BATCH_HOUSE_H
#define LUGE_TESTING_ROUTINES_CONTRACT_BATCH_HOUSE_H
#include "testing/routines/contract/batch/members.h"
#include "testing/routines/contract/batch/room.h"

enum arrangement {
    ARRANGED_PACKED,  /* no gaps, and well aligned */
    ARRANGED_PADDED,  /* gaps between columns and members, and only an element's alignment */
    ARRANGED_STACKED, /* one under the other, in a tall matrix */
    ARRANGED_TABLE,   /* padded, last member first, and reached through pointers */
    ARRANGEMENT_COUNT
};

struct whereabouts {
    enum memory_kind parts[PART_COUNT], tables;
    bool is_exact; /* nothing surrounds an array, so that a memory checker sees any overrun */
};

/* What a routine is given. A part that the task lacks is null. */
struct batch_arguments {
    struct shape shape;
    bool has_tables; /* for A and B */
    void *data[PART_COUNT];
    int64_t ld[PART_COUNT], stride[PART_COUNT];
};

/* Starts as all zero. Batches of one shape, place and arrangement get the same addresses. */
struct house {
    struct batch_arguments arguments;
    struct room rooms[PART_COUNT], tables[PART_B + 1];
    int64_t margins[PART_COUNT]; /* elements before and after each part */
    int64_t extra_ld;            /* widens the gaps between columns, where there are any */
};

const char *arrangement_name(enum arrangement arrangement);

void house_move_in(struct house *house, const struct members *members,
                   const struct whereabouts *whereabouts, enum arrangement arrangement);

/* Returns a new batch, and reports to expect() a write outside the members. */
struct members house_move_out(struct house *house);
void house_close(struct house *house);
#endif
