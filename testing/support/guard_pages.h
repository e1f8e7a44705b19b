/* Matrices that show any access outside them. Only the pages that hold elements are mapped, and
 * the rest of those pages is NaN with a known payload. */
#ifndef LUGE_TESTING_SUPPORT_GUARD_PAGES_H
#define LUGE_TESTING_SUPPORT_GUARD_PAGES_H
#include "base/view.h"

enum guard {
    GUARD_PADDED,  /* three elements between columns; the last one ends at a guard page */
    GUARD_PACKED,  /* ld = rows; a guard page follows the matrix */
    GUARD_AFTER,   /* a guard page follows every column */
    GUARD_BEFORE,  /* a guard page precedes every column */
    GUARD_HUGE_LD, /* ld = 2^30 + 8, so that offsets overflow 32 bits */
    GUARD_COUNT
};

struct guarded {
    struct view view;
    char *mapping;
    size_t mapping_size;
};

const char *guard_name(enum guard guard);

/* The elements start as NaN too. */
struct guarded guard_pages_map(const struct scalar *type, int64_t rows, int64_t cols,
                               enum guard guard);

/* Unmaps the matrix, and returns whether everything around its elements was as it began. */
bool guard_pages_unmap(struct guarded guarded);
#endif
