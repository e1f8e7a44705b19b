/* Includes the file TEMPLATE once per real type and vector unit, having defined:
 *
 *   REAL, NAME(function)       the type, and a suffix that keeps the copies apart
 *   TARGET, VECTOR_BYTES       the instruction set
 *   FUSES                      whether it has a fused multiply-add
 *
 * The baseline is SSE2 on x86-64, and NEON on AArch64. */
#include <math.h>

#define LANES ((int64_t)(VECTOR_BYTES / sizeof(REAL)))
#define MAGNITUDE(x) _Generic((x), float : fabsf, double : fabs)(x)

/* With a check on every access, unrolled code takes minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#define UNROLLED
#define INLINED TARGET static inline
#else
#define UNROLLED _Pragma("GCC unroll 16")
#define INLINED TARGET __attribute__((always_inline)) static inline
#endif

#define TARGET
#if defined(FP_FAST_FMA) || defined(__aarch64__) /* clang leaves the first undefined */
#define FUSES true
#else
#define FUSES false
#endif
#define VECTOR_BYTES 16
#define REAL float
#define NAME(function) function##_float_baseline
#include TEMPLATE
#undef REAL
#undef NAME
#define REAL double
#define NAME(function) function##_double_baseline
#include TEMPLATE
#undef REAL
#undef NAME
#undef TARGET
#undef FUSES
#undef VECTOR_BYTES

#ifdef __x86_64__
#define TARGET __attribute__((target("avx2,fma")))
#define FUSES true
#define VECTOR_BYTES 32
#define REAL float
#define NAME(function) function##_float_avx2
#include TEMPLATE
#undef REAL
#undef NAME
#define REAL double
#define NAME(function) function##_double_avx2
#include TEMPLATE
#undef REAL
#undef NAME
#undef TARGET
#undef FUSES
#undef VECTOR_BYTES

#define TARGET __attribute__((target("avx512f,avx512vl,fma")))
#define FUSES true
#define VECTOR_BYTES 64
#define REAL float
#define NAME(function) function##_float_avx512
#include TEMPLATE
#undef REAL
#undef NAME
#define REAL double
#define NAME(function) function##_double_avx512
#include TEMPLATE
#undef REAL
#undef NAME
#undef TARGET
#undef FUSES
#undef VECTOR_BYTES
#endif

/* The copies of `name`, by enum vector_unit and then by is_double. */
#ifdef __x86_64__
#define EACH_VECTOR_UNIT(name)                                                                     \
    {                                                                                              \
        {name##_float_baseline, name##_double_baseline}, {name##_float_avx2, name##_double_avx2},  \
        {                                                                                          \
            name##_float_avx512, name##_double_avx512                                              \
        }                                                                                          \
    }
#else
#define EACH_VECTOR_UNIT(name)                                                                     \
    {                                                                                              \
        {                                                                                          \
            name##_float_baseline, name##_double_baseline                                          \
        }                                                                                          \
    }
#endif
