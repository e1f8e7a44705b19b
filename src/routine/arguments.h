/* What LAPACK, and then luge, demand of a call's arguments. Positions count from 1, as in the
 * signature, and 0 means that nothing is wrong. */
#ifndef LUGE_ROUTINE_ARGUMENTS_H
#define LUGE_ROUTINE_ARGUMENTS_H
#include "routine/signature.h"

/* Its arrays may be null. */
static inline bool call_is_query(const struct call *call)
{
    return call->lwork == -1;
}

/* The first wrong letter, size, leading dimension, stride or null array. It reads no table. */
int call_bad_argument(const struct call *, const struct signature *);

/* The first table in host memory that has a null entry. */
int call_null_entry(const struct call *, const struct signature *);

/* Turns the strides of a call without bad arguments into bytes. False if anything in it is too
 * large to index. */
bool call_measure(struct call *);
bool view_is_too_large(struct view);

/* Whether a factorisation could have made all the pivots that a measured call reads from host
 * memory. */
bool call_has_regular_pivots(const struct call *);

/* In luge.h's routine for one matrix. */
static inline int call_pivots_position(const struct call *call)
{
    return signatures[call->routine][VARIANT_NATIVE].position[ARGUMENT_ARRAY + OPERAND_IPIV];
}

/* Answers a query, or leaves WORK(1) as LAPACK does. With `keeps_more`, a provider's answer stays
 * unless it was rounded down or has overflowed. */
void call_report_workspace(const struct call *, bool keeps_more);
#endif
