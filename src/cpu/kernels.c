#include "cpu/kernels.h"

#include <math.h>
#include <string.h>

/* A strip of A stays in the first cache level, and the packed part of B in the second. */
enum { PACKED_DEPTH = 128, PACKED_COLS = 128, PEAK_RUN = 64 };

#define UNROLLED _Pragma("GCC unroll 8")

#define TARGET
#ifdef FP_FAST_FMA
#define FUSES true
#else
#define FUSES false
#endif
#define VECTOR_BYTES 16
#define TILE_VECTORS 2
#define TILE_COLS 4
#define REAL float
#define NAME(function) function##_float_baseline
#include "cpu/kernels_template.h"
#define REAL double
#define NAME(function) function##_double_baseline
#include "cpu/kernels_template.h"
#undef TARGET
#undef FUSES
#undef VECTOR_BYTES
#undef TILE_VECTORS
#undef TILE_COLS

#ifdef __x86_64__
#define TARGET __attribute__((target("avx2,fma")))
#define FUSES true
#define VECTOR_BYTES 32
#define TILE_VECTORS 3
#define TILE_COLS 4
#define REAL float
#define NAME(function) function##_float_avx2
#include "cpu/kernels_template.h"
#define REAL double
#define NAME(function) function##_double_avx2
#include "cpu/kernels_template.h"
#undef TARGET
#undef FUSES
#undef VECTOR_BYTES
#undef TILE_VECTORS
#undef TILE_COLS

#define TARGET __attribute__((target("avx512f,avx512vl,fma")))
#define FUSES true
#define VECTOR_BYTES 64
#define TILE_VECTORS 3
#define TILE_COLS 8
#define REAL float
#define NAME(function) function##_float_avx512
#include "cpu/kernels_template.h"
#define REAL double
#define NAME(function) function##_double_avx512
#include "cpu/kernels_template.h"
#undef TARGET
#undef FUSES
#undef VECTOR_BYTES
#undef TILE_VECTORS
#undef TILE_COLS
#endif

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
    static const struct kernels *const tables[][2] = {
        {kernels_float_baseline, kernels_double_baseline},
#ifdef __x86_64__
        {kernels_float_avx2, kernels_double_avx2},
        {kernels_float_avx512, kernels_double_avx512},
#endif
    };
    return &tables[unit][type->is_double][type->components - 1];
}
