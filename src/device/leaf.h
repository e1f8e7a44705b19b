/* How wide a leaf a device factors at once. */
#ifndef LUGE_DEVICE_LEAF_H
#define LUGE_DEVICE_LEAF_H
#include "base/view.h"

enum { LEAF_MAX_COLS = 64, LEAF_MAX_ROW_BYTES = 512, LEAF_MAX_FOLD = 4 };

/* A leaf lives in registers, which hold `full_rows` rows at full width, twice as many at half of
 * it, and so on. Taller ones go a column at a time. */
static inline int64_t leaf_cols(const struct scalar *type, int64_t rows, int64_t full_rows)
{
    const int64_t full_cols = min64(LEAF_MAX_COLS, LEAF_MAX_ROW_BYTES / (int64_t)type->size);
    for (int64_t fold = 1; fold <= LEAF_MAX_FOLD; fold *= 2)
        if (rows <= fold * full_rows)
            return full_cols / fold;
    return 1;
}
#endif
