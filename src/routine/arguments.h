/* What LAPACK, and then luge, demand of a call's arguments. */
#ifndef LUGE_ROUTINE_ARGUMENTS_H
#define LUGE_ROUTINE_ARGUMENTS_H
#include "routine/call.h"

static inline bool routine_solves(enum routine routine)
{
    return routine == ROUTINE_GETRS || routine == ROUTINE_GESV;
}

static inline bool routine_inverts(enum routine routine)
{
    return routine == ROUTINE_GETRI || routine == ROUTINE_GEINV;
}

static inline bool routine_reads_pivots(enum routine routine)
{
    return routine == ROUTINE_GETRI || routine == ROUTINE_GETRS;
}

static inline bool routine_writes_pivots(enum routine routine)
{
    return routine == ROUTINE_GETRF || routine == ROUTINE_GESV;
}

/* Whether getrf could have put `pivot` at this index, which counts from 0. */
static inline bool pivot_is_regular(int64_t pivot, int64_t index, int64_t order)
{
    return index < pivot && pivot <= order;
}

static inline bool pivots_are_regular(const int32_t *pivots, int64_t order)
{
    for (int64_t i = 0; i < order; i++)
        if (!pivot_is_regular(pivots[i], i, order))
            return false;
    return true;
}

/* False unless the letter is N, T or C, in either case. */
bool trans_from_letter(char letter, enum trans *);
char trans_letter(enum trans);

/* The position of the first wrong size, leading dimension or null array, or 0. Positions are the
 * same in LAPACK and in luge.h. */
int call_bad_argument(const struct call *);
int routine_matrix_position(enum routine);
int routine_pivots_position(enum routine);

/* These two take a call without bad arguments. gesv with no right-hand side is not empty. */
bool call_is_empty(const struct call *);
bool call_is_too_large(const struct call *);
bool view_is_too_large(struct view);
#endif
