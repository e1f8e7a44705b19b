#include "front/provider/symbol.h"

#include <stdio.h>

static const struct {
    const char *prefix, *suffix;
    enum integer_width width;
} spellings[SPELLING_COUNT] = {
    [SPELLING_FORTRAN] = {"", "_", WIDTH_UNKNOWN},
    [SPELLING_BARE] = {"", "", WIDTH_UNKNOWN},
    [SPELLING_FORTRAN_64] = {"", "_64_", WIDTH_64},
    [SPELLING_BARE_64] = {"", "_64", WIDTH_64},
    [SPELLING_SCIPY] = {"scipy_", "_", WIDTH_32},
    [SPELLING_SCIPY_64] = {"scipy_", "_64_", WIDTH_64},
};

enum integer_width symbol_width(const struct symbol *symbol)
{
    return spellings[symbol->spelling].width;
}

static struct symbol_name spell(const struct symbol *symbol, const char *routine,
                                const char *ending)
{
    const bool is_lapackes = symbol_is_lapackes(symbol);
    /* OpenBLAS adds "64_" to each name, and only Fortran's end in an underscore. */
    const bool lacks_underscore = is_lapackes && symbol->spelling == SPELLING_FORTRAN_64;
    struct symbol_name name;
    snprintf(name.text, sizeof name.text, "%s%c%s%s%s",
             is_lapackes ? "LAPACKE_" : spellings[symbol->spelling].prefix,
             scalars[symbol->precision].letter, routine, ending,
             spellings[symbol->spelling].suffix + lacks_underscore);
    return name;
}

struct symbol_name symbol_name(const struct symbol *symbol)
{
    static const char *const endings[VARIANT_COUNT] = {
        "", "", "", "_work", "_batch", "_oop_batch", "_batch_strided", "_oop_batch_strided"};
    return spell(symbol, symbol->variant == VARIANT_GETC2 ? "getc2" : routine_name(symbol->routine),
                 endings[symbol->variant]);
}

struct symbol_name symbol_sibling(const struct symbol *symbol, const char *routine)
{
    return spell(symbol, routine, "");
}

/* oneMKL's are as in mkl_lapack.h. */
static const enum argument orders[ROUTINE_COUNT][VARIANT_COUNT][MOST_ARGUMENTS] = {
    [ROUTINE_GETRF][VARIANT_PLAIN] = {ARGUMENT_M, ARGUMENT_N, ARGUMENT_A, ARGUMENT_LDA,
                                      ARGUMENT_IPIV, ARGUMENT_INFO},
    [ROUTINE_GETRI][VARIANT_PLAIN] = {ARGUMENT_N, ARGUMENT_A, ARGUMENT_LDA, ARGUMENT_IPIV,
                                      ARGUMENT_WORK, ARGUMENT_LWORK, ARGUMENT_INFO},
    [ROUTINE_GETRS][VARIANT_PLAIN] = {ARGUMENT_TRANS, ARGUMENT_N, ARGUMENT_NRHS, ARGUMENT_A,
                                      ARGUMENT_LDA, ARGUMENT_IPIV, ARGUMENT_B, ARGUMENT_LDB,
                                      ARGUMENT_INFO},
    [ROUTINE_GESV][VARIANT_PLAIN] = {ARGUMENT_N, ARGUMENT_NRHS, ARGUMENT_A, ARGUMENT_LDA,
                                     ARGUMENT_IPIV, ARGUMENT_B, ARGUMENT_LDB, ARGUMENT_INFO},
    [ROUTINE_GETRF][VARIANT_GETC2] = {ARGUMENT_N, ARGUMENT_A, ARGUMENT_LDA, ARGUMENT_IPIV,
                                      ARGUMENT_JPIV, ARGUMENT_INFO},
    [ROUTINE_GETRF][VARIANT_BATCH] = {ARGUMENT_M, ARGUMENT_N, ARGUMENT_A, ARGUMENT_LDA,
                                      ARGUMENT_IPIV, ARGUMENT_GROUP_COUNT, ARGUMENT_COUNT,
                                      ARGUMENT_INFO},
    [ROUTINE_GETRI][VARIANT_OOP_BATCH] = {ARGUMENT_N, ARGUMENT_A, ARGUMENT_LDA, ARGUMENT_IPIV,
                                          ARGUMENT_B, ARGUMENT_LDB, ARGUMENT_GROUP_COUNT,
                                          ARGUMENT_COUNT, ARGUMENT_INFO},
    [ROUTINE_GETRF][VARIANT_BATCH_STRIDED] = {ARGUMENT_M, ARGUMENT_N, ARGUMENT_A, ARGUMENT_LDA,
                                              ARGUMENT_STRIDE_A, ARGUMENT_IPIV,
                                              ARGUMENT_STRIDE_IPIV, ARGUMENT_COUNT, ARGUMENT_INFO},
    [ROUTINE_GETRI][VARIANT_BATCH_STRIDED] = {ARGUMENT_N, ARGUMENT_A, ARGUMENT_LDA,
                                              ARGUMENT_STRIDE_A, ARGUMENT_IPIV,
                                              ARGUMENT_STRIDE_IPIV, ARGUMENT_WORK, ARGUMENT_LWORK,
                                              ARGUMENT_COUNT, ARGUMENT_INFO},
    [ROUTINE_GETRI][VARIANT_OOP_BATCH_STRIDED] = {ARGUMENT_N, ARGUMENT_A, ARGUMENT_LDA,
                                                  ARGUMENT_STRIDE_A, ARGUMENT_IPIV,
                                                  ARGUMENT_STRIDE_IPIV, ARGUMENT_B, ARGUMENT_LDB,
                                                  ARGUMENT_STRIDE_B, ARGUMENT_COUNT, ARGUMENT_INFO},
    [ROUTINE_GETRS][VARIANT_BATCH_STRIDED] = {ARGUMENT_TRANS, ARGUMENT_N, ARGUMENT_NRHS, ARGUMENT_A,
                                              ARGUMENT_LDA, ARGUMENT_STRIDE_A, ARGUMENT_IPIV,
                                              ARGUMENT_STRIDE_IPIV, ARGUMENT_B, ARGUMENT_LDB,
                                              ARGUMENT_STRIDE_B, ARGUMENT_COUNT, ARGUMENT_INFO},
};

const enum argument *symbol_arguments(const struct symbol *symbol)
{
    return orders[symbol->routine][symbol_is_lapackes(symbol) ? VARIANT_PLAIN : symbol->variant];
}
