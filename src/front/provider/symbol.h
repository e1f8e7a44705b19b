/* One of the LAPACK names that luge exports, and the arguments of a call to it. */
#ifndef LUGE_FRONT_PROVIDER_SYMBOL_H
#define LUGE_FRONT_PROVIDER_SYMBOL_H
#include "routine/arguments.h"
#include "routine/batch_arguments.h"

#include <string.h>

enum { LAYOUT_BY_ROWS = 101, LAYOUT_BY_COLUMNS = 102 };

enum spelling {
    SPELLING_FORTRAN,    /* dgetrf_ */
    SPELLING_BARE,       /* dgetrf */
    SPELLING_FORTRAN_64, /* dgetrf_64_, and LAPACKE_dgetrf64_ */
    SPELLING_BARE_64,    /* dgetrf_64 */
    SPELLING_SCIPY,      /* scipy_dgetrf_ */
    SPELLING_SCIPY_64,   /* scipy_dgetrf_64_ */
    SPELLING_COUNT
};

enum variant {
    VARIANT_PLAIN,             /* dgetri */
    VARIANT_GETC2,             /* dgetc2, of ROUTINE_GETRF */
    VARIANT_LAPACKE,           /* LAPACKE_dgetri */
    VARIANT_LAPACKE_WORK,      /* LAPACKE_dgetri_work */
    VARIANT_BATCH,             /* dgetrf_batch, and the rest are oneMKL's too */
    VARIANT_OOP_BATCH,         /* dgetri_oop_batch */
    VARIANT_BATCH_STRIDED,     /* dgetri_batch_strided */
    VARIANT_OOP_BATCH_STRIDED, /* dgetri_oop_batch_strided */
    VARIANT_COUNT
};

struct symbol {
    enum routine routine;
    enum precision precision;
    enum spelling spelling;
    enum variant variant;
};

static inline bool symbols_match(const struct symbol *a, const struct symbol *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool symbol_is_mkls(const struct symbol *symbol)
{
    return symbol->variant >= VARIANT_BATCH;
}

static inline bool symbol_is_lapackes(const struct symbol *symbol)
{
    return symbol->variant == VARIANT_LAPACKE || symbol->variant == VARIANT_LAPACKE_WORK;
}

/* Whether luge can do without a library that has it, and so never loads one for it. */
static inline bool symbol_is_optional(const struct symbol *symbol)
{
    return symbol_is_mkls(symbol) || symbol_is_lapackes(symbol);
}

/* Whether a C function that has nothing to do with LAPACK may well have the same name. */
static inline bool symbol_is_bare(const struct symbol *symbol)
{
    return !symbol_is_lapackes(symbol) &&
           (symbol->spelling == SPELLING_BARE || symbol->spelling == SPELLING_BARE_64);
}

/* The routine behind one of LAPACKE's. */
static inline struct symbol symbol_in_fortran(struct symbol symbol)
{
    symbol.variant = VARIANT_PLAIN;
    symbol.spelling = symbol.spelling == SPELLING_BARE ? SPELLING_FORTRAN : SPELLING_FORTRAN_64;
    return symbol;
}

enum integer_width { WIDTH_UNKNOWN, WIDTH_32, WIDTH_64 };

/* As far as its name tells. */
enum integer_width symbol_width(const struct symbol *);

struct symbol_name {
    char text[48];
};
struct symbol_name symbol_name(const struct symbol *);

/* The name that another routine, such as "laswp", has in the same library. */
struct symbol_name symbol_sibling(const struct symbol *, const char *routine);

/* In Fortran's order, and then ARGUMENT_NONE. AINV counts as ARGUMENT_B, and GROUP_SIZE as
 * ARGUMENT_COUNT. LAPACKE has the layout before them, and no INFO. */
enum { MOST_ARGUMENTS = 13 };
const enum argument *symbol_arguments(const struct symbol *);

/* Room for one integer of either width. */
union integer {
    int32_t narrow;
    int64_t wide;
};

static inline size_t integer_size(enum integer_width width)
{
    return width == WIDTH_64 ? sizeof(int64_t) : sizeof(int32_t);
}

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

static inline bool integers_are_regular_pivots(enum integer_width width, const void *pivots,
                                               int64_t order)
{
    for (int64_t i = 0; i < order; i++)
        if (!pivot_is_regular(integer_load(width, pivots, i), i, order))
            return false;
    return true;
}
#endif
