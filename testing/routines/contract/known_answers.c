/* The examples whose factors are known, through every routine. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"

#include <stdlib.h>
#include <string.h>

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
    else
        expect(matrix_same_bits(x, input), "A changed though it is singular");
    matrix_free(x);
}

static void check_known(const struct route *route, const struct known *known,
                        const struct scalar *type, struct placement placement)
{
    const struct example example = example_embed(known, type, placement);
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
    example_free(&example);
}

void test_known_answers(const struct route *route, struct placement placement)
{
    for (int i = 0; i < known_answer_count; i++) {
        /* Past the first block, cuBLAS has multiplied by a complex 1, and put NaN beside Inf. */
        const bool is_updated = known_answers[i].scaling == FIRST_INFINITE && placement.first >= 8;
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
            if (type->components == 2 ? !is_updated : !known_answers[i].only_complex)
                check_known(route, &known_answers[i], type, placement);
        verdict("%s at rows %d + %d i: %s, %s", known_answers[i].name, placement.first,
                placement.stride, route_name(route), layout_name(route->layout));
    }
}
