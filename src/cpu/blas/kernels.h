/* Single-threaded arithmetic on host memory, for the widest vectors that the CPU has.
 *
 * These are our own rather than OpenBLAS's, because they run on many threads at once: OpenBLAS
 * would start its own threads inside each, and the switch that stops it is the program's too. */
#ifndef LUGE_CPU_BLAS_KERNELS_H
#define LUGE_CPU_BLAS_KERNELS_H
#include "base/view.h"

/* The first largest entry of a vector by |re| + |im|. NaNs are passed over; if nothing else is
 * there, the magnitude is negative. */
struct amax {
    double magnitude;
    int64_t index;
};

struct kernels {
    /* C := C - A B, where C has contiguous columns. */
    void (*gemm)(struct view c, struct view a, struct view b);
    /* y := y - alpha x, on contiguous vectors. */
    void (*axpy)(int64_t count, void *y, const void *alpha, const void *x);
    void (*scale)(int64_t count, void *x, const void *alpha);
    struct amax (*iamax)(int64_t count, const void *x);

    /* The parts of cpu/blas/threaded.h. A is packed in strips of tile_rows rows, and B in strips of
     * tile_cols columns; each call packs the depths from `begin` to `end` of all strips. */
    int64_t tile_rows, tile_cols;
    void (*pack_left)(void *packed, struct view a, int64_t begin, int64_t end);
    void (*pack_right)(void *packed, struct view b, int64_t begin, int64_t end);
    void (*gemm_packed)(struct view c, const void *a, const void *b, int64_t depth);
};

enum vector_unit { VECTORS_BASELINE, VECTORS_AVX2, VECTORS_AVX512 };

enum vector_unit widest_vector_unit(void);
const struct kernels *kernels_on(enum vector_unit, const struct scalar *type);

static inline const struct kernels *kernels_for(const struct scalar *type)
{
    return kernels_on(widest_vector_unit(), type);
}
#endif
