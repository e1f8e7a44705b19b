#ifndef LUGE_ROUTINE_FLOPS_H
#define LUGE_ROUTINE_FLOPS_H
#include "base/scalar.h"

/* Of a multiplication and an addition. */
static inline double flops_per_term(const struct scalar *type)
{
    return 2.0 * type->components * type->components;
}
#endif
