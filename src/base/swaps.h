/* A run of LAPACK's row interchanges. */
#ifndef LUGE_BASE_SWAPS_H
#define LUGE_BASE_SWAPS_H
#include <stdbool.h>
#include <stdint.h>

/* Row i of a view trades places with its row with[i] - origin, for i < count. That row is never
 * above row i. */
struct swaps {
    int32_t *with;
    int64_t count;
    int64_t origin;
    bool undo; /* last swap first */
};

/* Entries [begin, end) of an ipiv, for a view that starts at row `begin` of the matrix. */
static inline struct swaps swaps_of(int32_t *pivots, int64_t begin, int64_t end)
{
    const struct swaps swaps = {pivots + begin, end - begin, begin + 1, false};
    return swaps;
}

/* Swaps [begin, end), for a view that starts `begin` rows further down. */
static inline struct swaps swaps_part(struct swaps swaps, int64_t begin, int64_t end)
{
    swaps.with += begin;
    swaps.origin += begin;
    swaps.count = end - begin;
    return swaps;
}
#endif
