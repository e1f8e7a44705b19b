/* One LAPACK-like call, the same however it reached luge. */
#ifndef LUGE_BASE_CALL_H
#define LUGE_BASE_CALL_H
#include "base/view.h"

enum routine {
    ROUTINE_GETRF,
    ROUTINE_GETRI,
    ROUTINE_GETRS,
    ROUTINE_GESV,
    ROUTINE_GEINV,
    ROUTINE_COUNT
};

enum transposition { TRANSPOSE_NONE, TRANSPOSE_PLAIN, TRANSPOSE_CONJUGATE };

struct call {
    enum routine routine;
    enum transposition transposition; /* getrs */
    struct view a;
    struct view b;   /* getrs and gesv; otherwise all zero */
    int32_t *pivots; /* LAPACK's ipiv: read by getri and getrs, written by getrf and gesv */
};

/* "getrf" and so on, without the precision. */
const char *routine_name(enum routine routine);

/* Real floating-point operations, by the customary leading terms. */
double call_flops(const struct call *call);
#endif
