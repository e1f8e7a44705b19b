/* Triangular systems T X = B, and how they are split for a recursive solve. */
#ifndef LUGE_BASE_TRIANGLE_H
#define LUGE_BASE_TRIANGLE_H
#include "base/view.h"

enum triangle { UNIT_LOWER, LOWER, UNIT_UPPER, UPPER };

static inline bool triangle_is_lower(enum triangle triangle)
{
    return triangle == UNIT_LOWER || triangle == LOWER;
}

static inline bool triangle_is_unit(enum triangle triangle)
{
    return triangle == UNIT_LOWER || triangle == UNIT_UPPER;
}

static inline enum triangle triangle_transposed(enum triangle triangle)
{
    return (enum triangle)(triangle ^ UNIT_UPPER);
}

/* About half of `count`, which exceeds `grain`, in whole grains. */
static inline int64_t half_in_grains(int64_t count, int64_t grain)
{
    return ceil_div(count, 2 * grain) * grain;
}

/* Part 1 is solved first: the top of a lower triangle, the bottom of an upper one. */
struct halves {
    struct view t11, t21, t22, b1, b2;
};

static inline struct halves triangle_halves(struct view b, struct view t, enum triangle triangle,
                                            int64_t grain)
{
    const int64_t n = b.rows, half = half_in_grains(n, grain);
    const bool lower = triangle_is_lower(triangle);
    const int64_t begin1 = lower ? 0 : half, end1 = lower ? half : n;
    const int64_t begin2 = lower ? half : 0, end2 = lower ? n : half;
    const struct halves halves = {
        view_square(t, begin1, end1), view_cols(view_rows(t, begin2, end2), begin1, end1),
        view_square(t, begin2, end2), view_rows(b, begin1, end1),
        view_rows(b, begin2, end2),
    };
    return halves;
}
#endif
