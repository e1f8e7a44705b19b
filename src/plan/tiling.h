/* How a product is cut up for the devices. */
#ifndef LUGE_PLAN_TILING_H
#define LUGE_PLAN_TILING_H
#include "plan/layout.h"

/* C := alpha A B + beta C with the call's transposes applied, and turned so that C has contiguous
 * columns. */
struct product_operands {
    struct operand a, b, c;
};
struct product_operands product_operands_of(const struct call *);

/* A factor on the devices' own GPU needs no buffers, and nor does such a C unless it is a triangle.
 */
static inline bool tiling_uses_in_place(const struct operand *x)
{
    return x->at.place == PLACE_DEVICE && x->uplo == UPLO_GENERAL;
}

/* A buffer in the shape and the layout of a part of the caller's array. */
struct view tiling_buffer(char *memory, struct view part);

/* Makes the tiles as large as `limit` bytes per device allow. Slices are `depth` deep, or if that
 * is 0, as suits the tiles. False if not even one element fits, or a device would get no tile. */
bool tiling_fit(struct layout *, const struct call *, int64_t depth, int devices, int64_t limit);

struct tile_place {
    struct range rows, cols;
};

/* Of tile `index`. Only tiles that C's region reaches are counted. */
struct tile_place tiling_place(const struct tiling *, const struct operand *c, int64_t index);
#endif
