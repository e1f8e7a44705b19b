/* One of the LAPACK names that luge exports, and the arguments of a call to it. */
#ifndef LUGE_LAPACK_COMPAT_SYMBOL_H
#define LUGE_LAPACK_COMPAT_SYMBOL_H
#include "base/call.h"

enum spelling {
    SPELLING_FORTRAN,    /* dgetrf_ */
    SPELLING_BARE,       /* dgetrf */
    SPELLING_FORTRAN_64, /* dgetrf_64_ */
    SPELLING_BARE_64,    /* dgetrf_64 */
    SPELLING_SCIPY,      /* scipy_dgetrf_ */
    SPELLING_SCIPY_64,   /* scipy_dgetrf_64_ */
    SPELLING_COUNT
};

struct symbol {
    enum routine routine;
    enum precision precision;
    enum spelling spelling;
};

enum integer_width { WIDTH_UNKNOWN, WIDTH_32, WIDTH_64 };

/* LAPACK's own, by address; null where the routine has none. */
struct lapack_arguments {
    const char *trans;
    const void *m, *n, *nrhs, *lda, *ldb, *lwork;
    void *a, *b, *work, *ipiv, *info;
};

static inline int64_t integer_load(enum integer_width width, const void *array, int64_t index)
{
    return width == WIDTH_64 ? ((const int64_t *)array)[index] : ((const int32_t *)array)[index];
}

static inline void integer_store(enum integer_width width, void *array, int64_t index,
                                 int64_t value)
{
    if (width == WIDTH_64)
        ((int64_t *)array)[index] = value;
    else
        ((int32_t *)array)[index] = (int32_t)value;
}

/* One integer argument, or 0 if the routine has none such. */
static inline int64_t integer_argument(enum integer_width width, const void *argument)
{
    return argument ? integer_load(width, argument, 0) : 0;
}
#endif
