/* The LAPACK names: four routines, in four precisions, under six spellings. libluge.map must list
 * the same. Integers are void because a name does not always tell their width. getrs leaves out
 * Fortran's hidden length of `trans`, which callers in other languages do not pass. */
#include "lapack_compat/intercept.h"

#define EXPORT(name, routine, precision, spelling, parameters, ...)                                \
    __attribute__((visibility("default"))) void name parameters;                                   \
    void name parameters                                                                           \
    {                                                                                              \
        intercept(&(const struct symbol){routine, precision, spelling},                            \
                  __builtin_return_address(0), &(const struct lapack_arguments){__VA_ARGS__});     \
    }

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

#define IN_ALL_SPELLINGS(DEFINE, name, precision)                                                  \
    DEFINE(name##_, precision, SPELLING_FORTRAN)                                                   \
    DEFINE(name, precision, SPELLING_BARE)                                                         \
    DEFINE(name##_64_, precision, SPELLING_FORTRAN_64)                                             \
    DEFINE(name##_64, precision, SPELLING_BARE_64)                                                 \
    DEFINE(scipy_##name##_, precision, SPELLING_SCIPY)                                             \
    DEFINE(scipy_##name##_64_, precision, SPELLING_SCIPY_64)

#define IN_ALL_PRECISIONS(DEFINE, routine)                                                         \
    IN_ALL_SPELLINGS(DEFINE, s##routine, PRECISION_S)                                              \
    IN_ALL_SPELLINGS(DEFINE, d##routine, PRECISION_D)                                              \
    IN_ALL_SPELLINGS(DEFINE, c##routine, PRECISION_C)                                              \
    IN_ALL_SPELLINGS(DEFINE, z##routine, PRECISION_Z)

IN_ALL_PRECISIONS(GETRF, getrf)
IN_ALL_PRECISIONS(GETRI, getri)
IN_ALL_PRECISIONS(GETRS, getrs)
IN_ALL_PRECISIONS(GESV, gesv)
