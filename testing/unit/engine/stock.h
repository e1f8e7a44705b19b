/* One series of a test's batch: its arrays with gaps around them, in any kind of memory. */
#ifndef LUGE_TESTING_UNIT_ENGINE_STOCK_H
#define LUGE_TESTING_UNIT_ENGINE_STOCK_H
#include "routine/call.h"
#include "testing/unit/engine/rig.h"

enum form { FORM_PACKED, FORM_PADDED, FORM_SPACED, FORM_TABLE, FORM_TABLE_ON_GPU };

struct placing {
    enum memory_kind at;
    enum form form; /* a table is on the GPU only if its arrays are */
};

/* The copies that the test holds in its own memory. */
enum copy { COPY_INPUT, COPY_RESULT, COPY_KEPT, COPIES };

struct stock {
    struct placing placing;
    struct view each; /* one member's array, with no data */
    int64_t count, stride, bytes;
    char *copy[COPIES]; /* null in a stock that was never opened */
    char *lent, *lent_table;
    char **table;
};

/* Integers go as single precision. Every byte of the input starts as filler. */
void stock_open(struct stock *, struct placing, const struct scalar *, int64_t rows, int64_t cols,
                int64_t count);
void stock_close(struct stock *);

struct view stock_member(const struct stock *, enum copy, int64_t index);

static inline int32_t *stock_integers(const struct stock *stock, enum copy copy, int64_t index)
{
    return (int32_t *)stock_member(stock, copy, index).data;
}

/* Puts the input where the placing says, and then brings the result from there. On a GPU the rig's
 * node is open and stays so; host devices take the test's memory for any kind. */
void stock_lend(struct stock *, struct rig *, struct operand *);
void stock_take_back(struct stock *, struct rig *);

/* Whether the result has the bytes of the input, gaps included, but for the members marked. */
bool stock_is_intact(const struct stock *, const bool *may_differ);
#endif
