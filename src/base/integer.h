/* LAPACK's integers, which have either of two widths. */
#ifndef LUGE_BASE_INTEGER_H
#define LUGE_BASE_INTEGER_H
#include "base/scalar.h"

#include <stdint.h>

enum integer_width { WIDTH_UNKNOWN, WIDTH_32 = sizeof(int32_t), WIDTH_64 = sizeof(int64_t) };

/* Room for one of either width. */
union integer {
    int32_t narrow;
    int64_t wide;
};

/* In a view they pass for real numbers of their size, which is all that a copy looks at. */
static inline const struct scalar *integer_type(enum integer_width width)
{
    return &scalars[width == WIDTH_64 ? PRECISION_D : PRECISION_S];
}

static inline int64_t integer_load(size_t width, const void *array, int64_t index)
{
    return width == WIDTH_64 ? ((const int64_t *)array)[index] : ((const int32_t *)array)[index];
}

static inline void integer_store(size_t width, void *array, int64_t index, int64_t value)
{
    if (width == WIDTH_64)
        ((int64_t *)array)[index] = value;
    else
        ((int32_t *)array)[index] = (int32_t)value;
}
#endif
