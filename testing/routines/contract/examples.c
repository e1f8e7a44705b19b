#include "testing/routines/contract/examples.h"

#include "base/cmplx.h"
#include <math.h>
#include <stdlib.h>

/* clang-format off */
const struct known known_answers[] = {
    {"a regular matrix", 3, 3, 0, {2, 3, 3},
     .a       = {{1, 2, 0}, {4, 2, 2}, {2, 5, 3}},
     .factors = {{4, 2, 2}, {.5, 4, 2}, {.25, .375, -1.25}}},
    {"two zero pivots", 3, 3, 2, {3, 2, 3},
     .a       = {{2, 4, 8}, {1, 2, 4}, {4, 8, 16}},
     .factors = {{4, 8, 16}, {.25, 0, 0}, {.5, 0, 0}}},
    {"a zero column", 3, 3, 2, {1, 2, 3},
     .a       = {{4, 0, 1}, {2, 0, 3}, {1, 0, 5}},
     .factors = {{4, 0, 1}, {.5, 0, 2.5}, {.25, 0, 4.75}}},
    {"a swap after a zero pivot", 3, 3, 1, {1, 3, 3},
     .a       = {{0, 1, 1}, {0, 1, 2}, {0, 4, 2}},
     .factors = {{0, 1, 1}, {0, 4, 2}, {0, .25, 1.5}}},
    {"a tall matrix of rank one", 4, 3, 2, {1, 2, 3},
     .a       = {{2, 2, 2}, {2, 2, 2}, {2, 2, 2}, {2, 2, 2}},
     .factors = {{2, 2, 2}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}}},
    {"a wide matrix with a zero pivot", 2, 3, 2, {2, 2},
     .a       = {{1, 2, 3}, {2, 4, 7}},
     .factors = {{2, 4, 7}, {.5, 0, -.5}}},
    {"a tie for the pivot", 4, 1, 0, {2},
     .a       = {{1}, {-2}, {2}, {-2}},
     .factors = {{-2}, {-.5}, {-1}, {1}}},
    {"a pivot that has not the largest modulus", 2, 1, 0, {2},
     .a       = {{6}, {4 + 4 * I}},
     .factors = {{4 + 4 * I}, {.75 - .75 * I}}, .only_complex = true},
    {"a subnormal pivot", 2, 2, 0, {2, 2},
     .a       = {{1, 1}, {4, 2}},
     .factors = {{4, 2}, {.25, .5}}, .scaling = FIRST_SUBNORMAL},
    {"a subnormal update", 2, 2, 0, {1, 2},
     .a       = {{2, 4}, {1, 8}},
     .factors = {{2, 4}, {.5, 6}}, .scaling = LAST_SUBNORMAL},
    {"a pivot whose square overflows", 2, 2, 0, {2, 2},
     .a       = {{1, 1}, {4, 2}},
     .factors = {{4, 2}, {.25, .5}}, .scaling = FIRST_HUGE},
    {"an infinite pivot", 3, 2, 0, {2, 3},
     .a       = {{1, 1}, {4, 2}, {2, 4}},
     .factors = {{4, 2}, {0, 4}, {0, .25}}, .scaling = FIRST_INFINITE},
};
/* clang-format on */

const int known_answer_count = sizeof known_answers / sizeof *known_answers;

static int index_of(struct embedding embedding, int index)
{
    return embedding.first + index * embedding.stride;
}

static double _Complex column_scale(const struct known *known, const struct scalar *type, int col)
{
    const double _Complex turn = type->components == 2 && !known->only_complex ? 1 + I : 1;
    const int scaled_col = known->scaling == LAST_SUBNORMAL ? known->cols - 1 : 0;
    if (known->scaling == UNSCALED || known->scaling == FIRST_INFINITE || col != scaled_col)
        return turn;
    if (known->scaling == FIRST_HUGE)
        return turn * (type->is_double ? 0x1p1000 : 0x1p100);
    return turn * (type->is_double ? 0x1p-1060 : 0x1p-140);
}

struct original example_embed(const struct known *known, const struct scalar *type,
                              struct embedding at)
{
    const int rows = index_of(at, known->rows), cols = index_of(at, known->cols);
    const int info = known->info ? index_of(at, known->info - 1) + 1 : 0;
    struct arrays *lu = allocate(1, sizeof *lu);
    *lu = arrays_create((struct shape){ROUTINE_GETRF, type, rows, cols, .count = 1});
    *member_integers(lu, OPERAND_INFO, 0) = info;
    const struct view a = matrix_zero(type, rows, cols), factors = all_members(lu, OPERAND_A);
    int32_t *pivots = member_integers(lu, OPERAND_IPIV, 0);
    for (int i = 0; i < min64(rows, cols); i++) {
        matrix_set(a, i, i, 1);
        matrix_set(factors, i, i, 1);
        pivots[i] = i + 1;
    }
    for (int i = 0; i < min64(known->rows, known->cols); i++)
        pivots[index_of(at, i)] = index_of(at, known->pivots[i] - 1) + 1;
    for (int j = 0; j < known->cols; j++) {
        const double _Complex scale = column_scale(known, type, j);
        for (int i = 0; i < known->rows; i++) {
            matrix_set(a, index_of(at, i), index_of(at, j), known->a[i][j] * scale);
            matrix_set(factors, index_of(at, i), index_of(at, j),
                       known->factors[i][j] * (i <= j ? scale : 1));
        }
    }
    if (known->scaling == FIRST_INFINITE) {
        matrix_set(a, pivots[at.first] - 1, at.first, CMPLX(INFINITY, 1));
        matrix_set(factors, at.first, at.first, CMPLX(INFINITY, 1));
    }
    return (struct original){known->name,  a, .is_exact = true, .has_info = true, .info = info,
                             .factors = lu};
}

void example_free(const struct original *example)
{
    original_free(example);
    arrays_free(example->factors);
    free((void *)example->factors);
}
