#include "cpu/blas/kernels.h"

#include <string.h>

/* A strip of A stays in the first cache level, and the packed part of B in the second. */
enum { PACKED_DEPTH = 128, PACKED_COLS = 128, IAMAX_RUN = 64 };

/* With both factors packed it is a strip of B that stays in the first level, at this depth. */
enum { RUN_DEPTH = 256, LINE_BYTES = 64 };

#define TEMPLATE "cpu/blas/kernels_template.h"
#include "cpu/blas/each_vector_unit.h"

enum vector_unit widest_vector_unit(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl"))
        return VECTORS_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return VECTORS_AVX2;
#endif
    return VECTORS_BASELINE;
}

const struct kernels *kernels_on(enum vector_unit unit, const struct scalar *type)
{
    static const struct kernels *const tables[][2] = EACH_VECTOR_UNIT(kernels);
    return &tables[unit][type->is_double][type->components - 1];
}
