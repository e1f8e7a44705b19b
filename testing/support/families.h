/* Test matrices. Unsafe block algorithms pass on random ones, so most families target one. */
#ifndef LUGE_TESTING_SUPPORT_FAMILIES_H
#define LUGE_TESTING_SUPPORT_FAMILIES_H
#include "routine/call.h"

enum family {
    FAMILY_RANDOM,
    FAMILY_SMOOTH_KERNEL, /* defeats products with the inverse of a diagonal block of U */
    FAMILY_BAD_L,         /* defeats an unguarded product with the inverse of L's first 32 x 32 */
    FAMILY_SWEEP_KILLER,  /* defeats an unguarded inversion in a single sweep */
    FAMILY_EXACT,         /* dense and in need of pivoting, yet LU and solves with small whole
                           * numbers never round, in any order of summation, up to order 500 */
    FAMILY_MILD_KILLER,   /* defeats a single sweep from order 700, with inv(L) under 10 n */
    FAMILY_COUNT
};

const char *family_name(enum family family);

/* A new matrix, for matrix_free. A tall or wide one is the corner of a square one. */
struct view family_matrix(enum family family, const struct scalar *type, int64_t rows, int64_t cols,
                          uint64_t seed);

/* Of the given rank and full of ties. Its elimination never rounds, whichever the pivots. */
struct view tied_matrix(const struct scalar *type, int64_t rows, int64_t cols, int64_t rank,
                        uint64_t seed);

/* Tall matrices whose LU never rounds, so that any right method equals the unblocked one. */
enum leaf_kind {
    LEAF_DENSE,
    LEAF_SUBNORMAL,    /* a pivot's reciprocal overflows */
    LEAF_TIED,         /* equal candidates far apart, which a true modulus would rank otherwise */
    LEAF_ZERO_COLUMNS, /* the middle one and the last */
    LEAF_KINDS
};

void make_leaf(struct view a, enum leaf_kind, uint64_t *state);

/* op(A) X for a random X. A random B would give an ill-conditioned A a huge solution, whose norm
 * would hide the residual of an unsafe solve. */
struct view right_hand_sides(struct view a, enum trans op, int64_t count, uint64_t seed);
#endif
