/* One of the LAPACK and BLAS names that luge exports. */
#ifndef LUGE_FRONT_PROVIDER_SYMBOL_H
#define LUGE_FRONT_PROVIDER_SYMBOL_H
#include "routine/signature.h"

#include <string.h>

enum spelling {
    SPELLING_FORTRAN,       /* dgetrf_ */
    SPELLING_BARE,          /* dgetrf */
    SPELLING_FORTRAN_64,    /* dgetrf_64_, and LAPACKE_dgetrf64_ */
    SPELLING_BARE_64,       /* dgetrf_64 */
    SPELLING_SCIPY,         /* scipy_dgetrf_ */
    SPELLING_SCIPY_64,      /* scipy_dgetrf_64_ */
    SPELLING_BARE_UPPER,    /* DGETRF */
    SPELLING_BARE_UPPER_64, /* DGETRF_64 */
    SPELLING_COUNT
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

static inline const struct signature *symbol_signature(const struct symbol *symbol)
{
    return &signatures[symbol->routine][symbol->variant];
}

static inline bool symbol_is_lapackes(const struct symbol *symbol)
{
    return symbol_signature(symbol)->interface == INTERFACE_LAPACKE;
}

static inline bool symbol_is_cblas(const struct symbol *symbol)
{
    return symbol->variant == VARIANT_CBLAS;
}

static inline bool symbol_is_blas(const struct symbol *symbol)
{
    return routine_rows[symbol->routine].is_blas;
}

/* Whether luge can do without a library that has it, and so never loads one for it. */
static inline bool symbol_is_optional(const struct symbol *symbol)
{
    return symbol->variant != VARIANT_PLAIN && !symbol_is_cblas(symbol);
}

/* The Fortran routine behind a name. */
static inline struct symbol symbol_in_fortran(struct symbol symbol)
{
    symbol.variant = VARIANT_PLAIN;
    if (symbol.spelling == SPELLING_BARE || symbol.spelling == SPELLING_BARE_UPPER)
        symbol.spelling = SPELLING_FORTRAN;
    if (symbol.spelling == SPELLING_BARE_64 || symbol.spelling == SPELLING_BARE_UPPER_64)
        symbol.spelling = SPELLING_FORTRAN_64;
    return symbol;
}

/* Whether a C function that has nothing to do with LAPACK may well have the same name. */
static inline bool symbol_is_bare(const struct symbol *symbol)
{
    return !symbol_is_lapackes(symbol) && !symbol_is_cblas(symbol) &&
           symbol_in_fortran(*symbol).spelling != symbol->spelling;
}

/* As far as its name tells. */
enum integer_width symbol_width(const struct symbol *);

struct symbol_name {
    char text[48];
};
struct symbol_name symbol_name(const struct symbol *);

/* The name that another routine, such as "laswp", has in the same library. */
struct symbol_name symbol_sibling(const struct symbol *, const char *routine);
#endif
