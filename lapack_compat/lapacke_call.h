/* A call to one of LAPACKE's names. */
#ifndef LUGE_LAPACK_COMPAT_LAPACKE_CALL_H
#define LUGE_LAPACK_COMPAT_LAPACKE_CALL_H
#include "front/provider/symbol.h"

/* Zero where the routine has none, but m is n for a square matrix. Integers come by value, each in
 * a register or a stack slot of 64 bits, whose upper half is garbage if the caller's have 32. */
struct lapacke_arguments {
    int layout;
    char trans;
    int64_t m, n, nrhs, lda, ldb, lwork;
    void *a, *b, *work, *ipiv;
};

static inline int64_t integer_passed(enum integer_width width, int64_t value)
{
    return width == WIDTH_64 ? value : (int32_t)value;
}

static inline bool layout_is_known(int layout)
{
    return layout == LAYOUT_BY_ROWS || layout == LAYOUT_BY_COLUMNS;
}

static inline bool symbol_takes_workspace(const struct symbol *symbol)
{
    return symbol->routine == ROUTINE_GETRI && symbol->variant == VARIANT_LAPACKE_WORK;
}

struct lapacke_call {
    const struct symbol *symbol;
    enum integer_width width;
    struct lapacke_arguments given; /* without the garbage */
    struct call call;               /* its views have the caller's layout, and it has no pivots */
};

struct lapacke_call lapacke_call_from(const struct symbol *, enum integer_width,
                                      const struct lapacke_arguments *);

bool lapacke_is_query(const struct lapacke_call *);

/* Whether LAPACKE or the Fortran routine would find fault with an argument. */
bool lapacke_is_bad(const struct lapacke_call *);

/* These two give the position of an argument that LAPACKE itself refuses, or 0. */
int lapacke_bad_layout(const struct lapacke_call *);
int lapacke_array_with_nan(const struct lapacke_call *);
#endif
