#include "front/provider/symbol.h"

#include <string.h>

static const struct {
    const char *prefix, *suffix;
    enum integer_width width;
    bool is_upper;
} spellings[SPELLING_COUNT] = {
    [SPELLING_FORTRAN] = {"", "_", .width = WIDTH_UNKNOWN},
    [SPELLING_BARE] = {"", "", .width = WIDTH_UNKNOWN},
    [SPELLING_FORTRAN_64] = {"", "_64_", .width = WIDTH_64},
    [SPELLING_BARE_64] = {"", "_64", .width = WIDTH_64},
    [SPELLING_SCIPY] = {"scipy_", "_", .width = WIDTH_32},
    [SPELLING_SCIPY_64] = {"scipy_", "_64_", .width = WIDTH_64},
    [SPELLING_BARE_UPPER] = {"", "", .width = WIDTH_UNKNOWN, .is_upper = true},
    [SPELLING_BARE_UPPER_64] = {"", "_64", .width = WIDTH_64, .is_upper = true},
};

enum integer_width symbol_width(const struct symbol *symbol)
{
    return spellings[symbol->spelling].width;
}

static struct symbol_name spell(const struct symbol *symbol, const char *routine,
                                const char *ending)
{
    const char *family = symbol_is_lapackes(symbol) ? "LAPACKE_"
                         : symbol_is_cblas(symbol)  ? "cblas_"
                                                    : "";
    /* OpenBLAS adds "64_" to each name, and only Fortran's end in an underscore. */
    const bool lacks_underscore =
        *family && symbol->spelling != SPELLING_BARE && symbol->spelling != SPELLING_BARE_64;
    struct symbol_name name;
    char *end = stpcpy(stpcpy(name.text, spellings[symbol->spelling].prefix), family);
    *end++ = scalars[symbol->precision].letter; /* snprintf would be most of a search's time */
    stpcpy(stpcpy(stpcpy(end, routine), ending),
           spellings[symbol->spelling].suffix + lacks_underscore);
    for (char *c = name.text; spellings[symbol->spelling].is_upper && *c; c++)
        if (*c >= 'a' && *c <= 'z') /* toupper follows the program's locale */
            *c += 'A' - 'a';
    return name;
}

struct symbol_name symbol_name(const struct symbol *symbol)
{
    return spell(symbol, routine_rows[symbol->routine].name, symbol_signature(symbol)->ending);
}

struct symbol_name symbol_sibling(const struct symbol *symbol, const char *routine)
{
    return spell(symbol, routine, "");
}
