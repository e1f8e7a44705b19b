/* One LAPACK-like call, the same however it reached luge. */
#ifndef LUGE_ROUTINE_CALL_H
#define LUGE_ROUTINE_CALL_H
#include "base/view.h"

enum routine {
    ROUTINE_GETRF,
    ROUTINE_GETRI,
    ROUTINE_GETRS,
    ROUTINE_GESV,
    ROUTINE_GEINV,
    ROUTINE_COUNT
};

enum trans { TRANSPOSE_NONE, TRANSPOSE_PLAIN, TRANSPOSE_CONJUGATE };

enum memory_kind { PLACE_HOST, PLACE_PINNED, PLACE_DEVICE };

struct location {
    enum memory_kind place;
    int gpu; /* for PLACE_DEVICE */
};

struct call {
    enum routine routine;
    enum trans trans; /* getrs */
    struct view a;
    struct view b;   /* getrs and gesv; otherwise all zero */
    int32_t *pivots; /* LAPACK's ipiv: read by getri and getrs, written by getrf and gesv */
    struct location a_at, b_at, pivots_at;
    void *stream; /* the program's CUDA stream, which arrays on a device may still be queued on */
};

/* The GPU that holds any of the arrays, or -1 if the CPU can reach them all. */
static inline int call_gpu(const struct call *call)
{
    if (call->a_at.place == PLACE_DEVICE)
        return call->a_at.gpu;
    if (call->b_at.place == PLACE_DEVICE)
        return call->b_at.gpu;
    return call->pivots_at.place == PLACE_DEVICE ? call->pivots_at.gpu : -1;
}

/* "getrf" and so on, without the precision. */
const char *routine_name(enum routine routine);

/* Real floating-point operations, by the customary leading terms. */
double call_flops(const struct call *call);
#endif
