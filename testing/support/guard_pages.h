/* Matrices that show any access outside them. Only the pages that hold elements are mapped, and
 * the rest of those pages is NaN with a known payload. */
#ifndef LUGE_TESTING_SUPPORT_GUARD_PAGES_H
#define LUGE_TESTING_SUPPORT_GUARD_PAGES_H
#include "base/view.h"

enum layout {
    LAYOUT_PADDED,        /* three elements between columns; the last one ends at a guard page */
    LAYOUT_PACKED,        /* ld = rows; a guard page follows the matrix */
    LAYOUT_GUARD_AFTER,   /* a guard page follows every column */
    LAYOUT_GUARD_BEFORE,  /* a guard page precedes every column */
    LAYOUT_HUGE_DISTANCE, /* ld = 2^30 + 8, so that offsets overflow 32 bits */
    LAYOUT_COUNT
};

struct fenced {
    struct view view;
    char *mapping;
    size_t mapping_size;
};

const char *layout_name(enum layout layout);

/* The elements start as NaN too. */
struct fenced fence_create(const struct scalar *type, int64_t rows, int64_t cols,
                           enum layout layout);

/* Unmaps the matrix, and returns whether everything around its elements was as it began. */
bool fence_remove(struct fenced fenced);
#endif
