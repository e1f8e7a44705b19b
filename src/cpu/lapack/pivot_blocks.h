/* The 1 x 1 and 2 x 2 blocks of D in Bunch and Kaufman's factors. */
#ifndef LUGE_CPU_LAPACK_PIVOT_BLOCKS_H
#define LUGE_CPU_LAPACK_PIVOT_BLOCKS_H
#include "base/region.h"

/* A 1 x 1 block has only `first`. */
struct pivot_block {
    double _Complex first, above, below, second;
};

/* From the first element, the one below it and the last. A Hermitian diagonal is real. */
struct pivot_block pivot_block_of(enum structure, double _Complex first, double _Complex below,
                                  double _Complex second);

/* (X1; X2) := inv(D) (X1; X2), for two rows; X2 is empty if the block is 1 x 1. It forms no
 * determinant, which could overflow. */
void pivot_block_divide(struct pivot_block, struct view x1, struct view x2);

/* The first zero on a diagonal, counting from 1; or 0. With sytrf's pivots, it is the first zero
 * 1 x 1 block that sytrf met in that triangle. */
int64_t first_zero_pivot(struct view diagonal, const int32_t *ipiv, enum uplo);
#endif
