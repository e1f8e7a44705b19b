/* Lays a call's arrays out as a program would, in any kind of memory, with NaN or guard words in
 * every gap. */
#ifndef LUGE_TESTING_SUPPORT_PLACEMENT_H
#define LUGE_TESTING_SUPPORT_PLACEMENT_H
#include "testing/support/arrays.h"
#include "testing/support/guard_pages.h"

/* Unless A is packed, every array has only an element's alignment. */
enum storage {
    STORED_GUARDED, /* between guard pages, in host memory */
    STORED_PACKED,  /* no gaps */
    STORED_PADDED,  /* gaps between columns, and more between members */
    STORED_STACKED, /* one under the other, in a tall matrix */
    STORED_TABLE,   /* padded, last member first, and reached through pointers */
    STORED_PITCHED, /* side by side, in a wide matrix with an odd leading dimension */
    STORED_SPACED,  /* gaps only between members */
    STORED_BY_ROWS, /* padded */
};

struct placement {
    enum memory_kind memory[OPERAND_COUNT], tables[OPERAND_COUNT];
    enum storage storage[OPERAND_COUNT];
    enum guard guard;
    int64_t extra;    /* widens the margins, and the padding of columns */
    bool is_exact;    /* there are no margins, so that a memory checker sees any overrun */
    bool only_malloc; /* which host devices take for memory of any kind */
};

/* Memory of any kind. `seen` is for luge, and the same as the CPU's `near` unless on the GPU. */
struct buffer {
    enum memory_kind memory;
    char *near, *seen;
    size_t bytes, capacity;
};

/* Starts as all zero. It keeps its memory, so that like calls get the same addresses. */
struct placed {
    struct arrays seen; /* what luge is to be given */
    struct arrays near, given;
    struct buffer buffer[OPERAND_COUNT], table[OPERAND_COUNT], hidden[OPERAND_COUNT];
    struct guarded guarded[OPERAND_COUNT];
};

const char *storage_name(const struct placement *);
const char *memory_name(enum memory_kind);

/* Every array and table. */
struct placement placement_in(enum memory_kind);
bool placement_is_resident(const struct placement *);

/* Sets how the matrices are stored. Integers are guarded with them, and otherwise packed. */
void placement_store(struct placement *, enum storage);

/* Copies wait for the default stream, but not for non-blocking ones. `given` must last. */
void place_arrays(struct placed *, const struct arrays *given, const struct placement *);

/* Once after each place_arrays(). Reports to expect() a write to an input or outside the members.
 */
bool placed_fetch(struct placed *, const struct arrays *result);

/* The same into new arrays. */
struct arrays placed_result(struct placed *);
void placed_free(struct placed *);

/* With CUDA: queues a move of the arrays on the GPU, away or back, which leaves NaN behind. */
void placed_queue_move(struct placed *, bool is_away, void *stream);
#endif
