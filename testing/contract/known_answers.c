/* Small matrices whose factors are known exactly. Each is scattered over an identity matrix, which
 * leaves its pivots and factors as they were but puts its rows and columns in different blocks. */
#include "testing/contract/contract.h"
#include "testing/harness/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 4 };

/* Multiplies one column of A, and so that column of U. */
enum scaling { UNSCALED, FIRST_SUBNORMAL, LAST_SUBNORMAL, FIRST_HUGE };

struct known {
    const char *name;
    int rows, cols, info;
    int32_t pivots[MOST];
    double _Complex a[MOST][MOST], factors[MOST][MOST];
    enum scaling scaling;
    bool only_complex;
};

/* clang-format off */
static const struct known answers[] = {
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
};
/* clang-format on */

struct example {
    struct view a, factors;
    int32_t *pivots;
    int info;
};

static int place(struct placement placement, int index)
{
    return placement.first + index * placement.stride;
}

static double _Complex column_scale(const struct known *known, const struct scalar *type, int col)
{
    const double _Complex turn = type->components == 2 && !known->only_complex ? 1 + I : 1;
    const int scaled_col = known->scaling == LAST_SUBNORMAL ? known->cols - 1 : 0;
    if (known->scaling == UNSCALED || col != scaled_col)
        return turn;
    if (known->scaling == FIRST_HUGE)
        return turn * (type->is_double ? 0x1p1000 : 0x1p100);
    return turn * (type->is_double ? 0x1p-1060 : 0x1p-140);
}

static struct example embed(const struct known *known, const struct scalar *type,
                            struct placement at)
{
    const int rows = place(at, known->rows), cols = place(at, known->cols);
    const int64_t steps = min64(rows, cols);
    const struct example example = {matrix_zero(type, rows, cols), matrix_zero(type, rows, cols),
                                    allocate(steps, sizeof(int32_t)),
                                    known->info ? place(at, known->info - 1) + 1 : 0};
    for (int i = 0; i < steps; i++) {
        matrix_set(example.a, i, i, 1);
        matrix_set(example.factors, i, i, 1);
        example.pivots[i] = i + 1;
    }
    for (int i = 0; i < min64(known->rows, known->cols); i++)
        example.pivots[place(at, i)] = place(at, known->pivots[i] - 1) + 1;
    for (int j = 0; j < known->cols; j++) {
        const double _Complex scale = column_scale(known, type, j);
        for (int i = 0; i < known->rows; i++) {
            matrix_set(example.a, place(at, i), place(at, j), known->a[i][j] * scale);
            matrix_set(example.factors, place(at, i), place(at, j),
                       known->factors[i][j] * (i <= j ? scale : 1));
        }
    }
    return example;
}

/* By getrf, or by gesv if there is a B. */
static void check_factoring(const struct route *route, const struct example *example,
                            const struct view *b)
{
    const struct view lu = matrix_clone(example->a);
    const int64_t steps = min64(lu.rows, lu.cols);
    int32_t *pivots = allocate(steps, sizeof *pivots);
    const int info = b ? try_gesv(route, lu, pivots, *b) : try_getrf(route, lu, pivots);
    expect(info == example->info, "INFO is %d, not %d", info, example->info);
    expect(memcmp(pivots, example->pivots, (size_t)steps * sizeof *pivots) == 0, "wrong pivots");
    expect(matrix_equal(lu, example->factors), "wrong factors");
    matrix_free(lu);
    free(pivots);
}

/* Frees B. */
static void check_gesv(const struct route *route, const struct example *example, struct view b)
{
    const struct view x = matrix_clone(b);
    check_factoring(route, example, &x);
    if (example->info > 0)
        expect(matrix_same_bits(x, b), "B changed though A is singular");
    else
        expect(ratio_of_solution(TRANSPOSE_NONE, example->a, x, b) < RATIO_LIMIT, "wrong solution");
    matrix_free(x);
    matrix_free(b);
}

static void check_inverse(const struct route *route, const struct example *example,
                          enum routine routine)
{
    const bool from_factors = routine == ROUTINE_GETRI;
    const struct view input = from_factors ? example->factors : example->a, x = matrix_clone(input);
    const int info = from_factors ? try_getri(route, x, example->pivots) : try_geinv(route, x);
    expect(info == example->info, "INFO is %d, not %d", info, example->info);
    if (example->info == 0)
        expect(ratio_of_inverse(example->a, x) < RATIO_LIMIT, "wrong inverse");
    else if (from_factors || !route->capped)
        expect(matrix_same_bits(x, input), "A changed though it is singular");
    matrix_free(x);
}

static void check_known(const struct route *route, const struct known *known,
                        const struct scalar *type, struct placement placement)
{
    const struct example example = embed(known, type, placement);
    const int64_t n = example.a.rows;
    check_factoring(route, &example, NULL);
    if (known->rows == known->cols)
        check_gesv(route, &example, matrix_zero(type, n, 0));
    if (known->rows == known->cols && known->scaling == UNSCALED) {
        check_gesv(route, &example, family_matrix(FAMILY_RANDOM, type, n, 2, 1));
        check_gesv(route, &example, matrix_identity(type, n));
        check_inverse(route, &example, ROUTINE_GETRI);
        check_inverse(route, &example, ROUTINE_GEINV);
    }
    matrix_free(example.a);
    matrix_free(example.factors);
    free(example.pivots);
}

void test_known_answers(const struct route *route, struct placement placement)
{
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
            if (type->components == 2 || !answers[i].only_complex)
                check_known(route, &answers[i], type, placement);
        verdict("%s at rows %d + %d i: %s, %s", answers[i].name, placement.first, placement.stride,
                route_name(route), layout_name(route->layout));
    }
}
