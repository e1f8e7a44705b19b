#ifndef LUGE_BASE_NAN_H
#define LUGE_BASE_NAN_H
#include "base/view.h"

#include <string.h>

/* By their bits, since comparing a signalling NaN could trap: without its sign, a NaN exceeds
 * infinity, and the difference is negative. There is no branch, as small calls feel this scan. */
static inline bool run_holds_nan(const char *data, int64_t components, bool is_double)
{
    uint64_t borrows = 0;
    for (int64_t i = 0; is_double && i < components; i++) {
        uint64_t bits = 0;
        memcpy(&bits, data + i * (int64_t)sizeof bits, sizeof bits);
        borrows |= (UINT64_C(0x7ff) << 52) - (bits & INT64_MAX);
    }
    for (int64_t i = 0; !is_double && i < components; i++) {
        uint32_t bits = 0;
        memcpy(&bits, data + i * (int64_t)sizeof bits, sizeof bits);
        borrows |= (UINT64_C(0xff) << 23) - (bits & INT32_MAX);
    }
    return borrows > INT64_MAX;
}

/* For a column-major matrix. */
static inline bool holds_nan(struct view a)
{
    const int64_t together = a.ld == a.rows ? a.cols : 1;
    for (int64_t col = 0; col < a.cols; col += together)
        if (run_holds_nan(view_at(a, 0, col), together * a.rows * a.type->components,
                          a.type->is_double))
            return true;
    return false;
}
#endif
