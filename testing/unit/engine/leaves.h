/* Tall matrices whose LU never rounds, so that any right method equals the unblocked one. */
#ifndef LUGE_TESTING_UNIT_ENGINE_LEAVES_H
#define LUGE_TESTING_UNIT_ENGINE_LEAVES_H
#include "testing/unit/engine/rig.h"

enum leaf_kind {
    LEAF_DENSE,
    LEAF_SUBNORMAL,    /* a pivot's reciprocal overflows */
    LEAF_TIED,         /* equal candidates far apart, which a true modulus would rank otherwise */
    LEAF_ZERO_COLUMNS, /* the middle one and the last */
    LEAF_KINDS
};

void make_leaf(struct rig *, struct view a, enum leaf_kind);
#endif
