/* LAPACK's names and oneMKL's, in four precisions and several spellings. libluge.map must list
 * the same. Integers are void because a name does not always tell their width. getrs leaves out
 * Fortran's hidden length of `trans`, which callers in other languages do not pass. */
#include "lapack_compat/bare.h"
#include "lapack_compat/getc2.h"
#include "lapack_compat/intercept.h"
#include "lapack_compat/mkl.h"

#define DEFINE_FUNCTION(name, parameters, symbol_, ...)                                            \
    __attribute__((visibility("default"))) void name parameters;                                   \
    void name parameters                                                                           \
    {                                                                                              \
        const struct symbol *symbol = symbol_;                                                     \
        __VA_ARGS__;                                                                               \
    }

#define DEFINE_BARE(name, parameters, symbol_, ...)                                                \
    static void body_##name parameters                                                             \
    {                                                                                              \
        const struct symbol *symbol = symbol_;                                                     \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    EXPORT_BARE(name, symbol_, body_##name)

#define DEFINE_SPELLING_FORTRAN DEFINE_FUNCTION
#define DEFINE_SPELLING_FORTRAN_64 DEFINE_FUNCTION
#define DEFINE_SPELLING_SCIPY DEFINE_FUNCTION
#define DEFINE_SPELLING_SCIPY_64 DEFINE_FUNCTION
#define DEFINE_SPELLING_BARE DEFINE_BARE
#define DEFINE_SPELLING_BARE_64 DEFINE_BARE

#define DEFINE_SYMBOL(name, routine, precision, spelling, variant, parameters, ...)                \
    static const struct symbol symbol_of_##name = {routine, precision, spelling, variant};         \
    DEFINE_##spelling(name, parameters, &symbol_of_##name, __VA_ARGS__)

#define EXPORT(name, routine, precision, spelling, parameters, ...)                                \
    DEFINE_SYMBOL(name, routine, precision, spelling, VARIANT_PLAIN, parameters,                   \
                  intercept(symbol, __builtin_return_address(0),                                   \
                            &(const struct lapack_arguments){__VA_ARGS__}))

#define EXPORT_MKL(name, routine, precision, spelling, variant, parameters, ...)                   \
    DEFINE_SYMBOL(name, routine, precision, spelling, variant, parameters,                         \
                  intercept_mkl(&(struct mkl_call){symbol, .arguments = {__VA_ARGS__}},            \
                                __builtin_return_address(0)))

typedef const void *in;
typedef void *out;

#define GETRF(name, precision, spelling)                                                           \
    EXPORT(name, ROUTINE_GETRF, precision, spelling,                                               \
           (in m, in n, out a, in lda, out ipiv, out info), .m = m, .n = n, .a = a, .lda = lda,    \
           .ipiv = ipiv, .info = info)

#define GETRI(name, precision, spelling)                                                           \
    EXPORT(name, ROUTINE_GETRI, precision, spelling,                                               \
           (in n, out a, in lda, out ipiv, out work, in lwork, out info), .n = n, .a = a,          \
           .lda = lda, .ipiv = ipiv, .work = work, .lwork = lwork, .info = info)

#define GETRS(name, precision, spelling)                                                           \
    EXPORT(name, ROUTINE_GETRS, precision, spelling,                                               \
           (in trans, in n, in nrhs, out a, in lda, out ipiv, out b, in ldb, out info),            \
           .trans = trans, .n = n, .nrhs = nrhs, .a = a, .lda = lda, .ipiv = ipiv, .b = b,         \
           .ldb = ldb, .info = info)

#define GESV(name, precision, spelling)                                                            \
    EXPORT(name, ROUTINE_GESV, precision, spelling,                                                \
           (in n, in nrhs, out a, in lda, out ipiv, out b, in ldb, out info), .n = n,              \
           .nrhs = nrhs, .a = a, .lda = lda, .ipiv = ipiv, .b = b, .ldb = ldb, .info = info)

#define GETC2(name, precision, spelling)                                                           \
    DEFINE_SYMBOL(name, ROUTINE_GETRF, precision, spelling, VARIANT_GETC2,                         \
                  (in n, out a, in lda, out ipiv, out jpiv, out info),                             \
                  intercept_getc2(symbol, __builtin_return_address(0),                             \
                                  &(const struct getc2_arguments){n, lda, a, ipiv, jpiv, info}))

#define GETRF_GROUPS(name, precision, spelling)                                                    \
    EXPORT_MKL(name, ROUTINE_GETRF, precision, spelling, VARIANT_BATCH,                            \
               (in m, in n, in a, in lda, in ipiv, in group_count, in group_size, out info), m, n, \
               a, lda, ipiv, group_count, group_size, info)

#define GETRI_OOP_GROUPS(name, precision, spelling)                                                \
    EXPORT_MKL(name, ROUTINE_GETRI, precision, spelling, VARIANT_OOP_BATCH,                        \
               (in n, in a, in lda, in ipiv, in ainv, in ldainv, in group_count, in group_size,    \
                out info),                                                                         \
               n, a, lda, ipiv, ainv, ldainv, group_count, group_size, info)

#define GETRF_STRIDED(name, precision, spelling)                                                   \
    EXPORT_MKL(                                                                                    \
        name, ROUTINE_GETRF, precision, spelling, VARIANT_BATCH_STRIDED,                           \
        (in m, in n, out a, in lda, in stride_a, out ipiv, in stride_ipiv, in count, out info), m, \
        n, a, lda, stride_a, ipiv, stride_ipiv, count, info)

#define GETRI_STRIDED(name, precision, spelling)                                                   \
    EXPORT_MKL(name, ROUTINE_GETRI, precision, spelling, VARIANT_BATCH_STRIDED,                    \
               (in n, out a, in lda, in stride_a, in ipiv, in stride_ipiv, out work, in lwork,     \
                in count, out info),                                                               \
               n, a, lda, stride_a, ipiv, stride_ipiv, work, lwork, count, info)

#define GETRI_OOP_STRIDED(name, precision, spelling)                                               \
    EXPORT_MKL(name, ROUTINE_GETRI, precision, spelling, VARIANT_OOP_BATCH_STRIDED,                \
               (in n, in a, in lda, in stride_a, in ipiv, in stride_ipiv, out ainv, in ldainv,     \
                in stride_ainv, in count, out info),                                               \
               n, a, lda, stride_a, ipiv, stride_ipiv, ainv, ldainv, stride_ainv, count, info)

#define GETRS_STRIDED(name, precision, spelling)                                                   \
    EXPORT_MKL(name, ROUTINE_GETRS, precision, spelling, VARIANT_BATCH_STRIDED,                    \
               (in trans, in n, in nrhs, in a, in lda, in stride_a, in ipiv, in stride_ipiv,       \
                out b, in ldb, in stride_b, in count, out info),                                   \
               trans, n, nrhs, a, lda, stride_a, ipiv, stride_ipiv, b, ldb, stride_b, count, info)

#define AS_MKL_SPELLS(DEFINE, name, precision)                                                     \
    DEFINE(name##_, precision, SPELLING_FORTRAN)                                                   \
    DEFINE(name, precision, SPELLING_BARE)                                                         \
    DEFINE(name##_64_, precision, SPELLING_FORTRAN_64)                                             \
    DEFINE(name##_64, precision, SPELLING_BARE_64)

#define IN_ALL_SPELLINGS(DEFINE, name, precision)                                                  \
    AS_MKL_SPELLS(DEFINE, name, precision)                                                         \
    DEFINE(scipy_##name##_, precision, SPELLING_SCIPY)                                             \
    DEFINE(scipy_##name##_64_, precision, SPELLING_SCIPY_64)

#define IN_ALL_PRECISIONS(SPELL, DEFINE, routine)                                                  \
    SPELL(DEFINE, s##routine, PRECISION_S)                                                         \
    SPELL(DEFINE, d##routine, PRECISION_D)                                                         \
    SPELL(DEFINE, c##routine, PRECISION_C)                                                         \
    SPELL(DEFINE, z##routine, PRECISION_Z)

IN_ALL_PRECISIONS(IN_ALL_SPELLINGS, GETRF, getrf)
IN_ALL_PRECISIONS(IN_ALL_SPELLINGS, GETRI, getri)
IN_ALL_PRECISIONS(IN_ALL_SPELLINGS, GETRS, getrs)
IN_ALL_PRECISIONS(IN_ALL_SPELLINGS, GESV, gesv)
IN_ALL_PRECISIONS(IN_ALL_SPELLINGS, GETC2, getc2)
IN_ALL_PRECISIONS(AS_MKL_SPELLS, GETRF_GROUPS, getrf_batch)
IN_ALL_PRECISIONS(AS_MKL_SPELLS, GETRI_OOP_GROUPS, getri_oop_batch)
IN_ALL_PRECISIONS(AS_MKL_SPELLS, GETRF_STRIDED, getrf_batch_strided)
IN_ALL_PRECISIONS(AS_MKL_SPELLS, GETRI_STRIDED, getri_batch_strided)
IN_ALL_PRECISIONS(AS_MKL_SPELLS, GETRI_OOP_STRIDED, getri_oop_batch_strided)
IN_ALL_PRECISIONS(AS_MKL_SPELLS, GETRS_STRIDED, getrs_batch_strided)
