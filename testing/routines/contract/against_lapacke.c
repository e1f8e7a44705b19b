/* Dense matrices on which nothing rounds, so luge and the CPU's LAPACK must agree in every digit
 * and each can use the other's factors. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/reference.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct factors {
    struct view lu;
    int32_t *pivots;
    int info;
};

static struct factors unfactored(struct view a)
{
    return (struct factors){matrix_clone(a), allocate(a.rows, sizeof(int32_t)), 0};
}

static void free_factors(struct factors factors)
{
    matrix_free(factors.lu);
    free(factors.pivots);
}

static struct factors factored_by_lapacke(struct view a)
{
    struct factors factors = unfactored(a);
    factors.info = reference_getrf(factors.lu, factors.pivots);
    return factors;
}

/* Frees ours. */
static void expect_same_factors(struct factors ours, struct factors theirs)
{
    expect(ours.info == theirs.info, "INFO is %d, not %d", ours.info, theirs.info);
    expect(memcmp(ours.pivots, theirs.pivots, (size_t)ours.lu.rows * sizeof(int32_t)) == 0,
           "the pivots are not LAPACKE's");
    expect(matrix_equal(ours.lu, theirs.lu), "the factors are not LAPACKE's");
    free_factors(ours);
}

static void compare_solves(const struct route *route, struct view a, struct factors theirs,
                           enum trans op)
{
    /* Rows of A suit A^T X = B, as columns do A X = B: the solutions stay short. */
    const struct view source = op == TRANSPOSE_NONE ? a : view_transposed(a);
    const struct view b = view_cols(source, a.cols / 2, a.cols);
    const struct view expected = matrix_clone(b), x = matrix_clone(b);
    reference_getrs(op, theirs.lu, theirs.pivots, expected);
    expect(try_getrs(route, op, theirs.lu, theirs.pivots, x) == 0, "INFO is not 0");
    expect(matrix_equal(x, expected), "the solution is not LAPACKE's");
    if (op == TRANSPOSE_NONE) {
        struct factors ours = unfactored(a);
        matrix_copy(x, b);
        ours.info = try_gesv(route, ours.lu, ours.pivots, x);
        expect_same_factors(ours, theirs);
        expect(matrix_equal(x, expected), "the solution is not LAPACKE's");
    }
    matrix_free(expected);
    matrix_free(x);
}

static void compare_inverses(const struct route *route, struct view a, struct factors theirs)
{
    const struct view expected = matrix_clone(theirs.lu), x = matrix_clone(theirs.lu);
    reference_getri(expected, theirs.pivots);
    expect(try_getri(route, x, theirs.pivots) == 0, "INFO is not 0");
    expect(matrix_equal(x, expected), "the inverse is not LAPACKE's");

    matrix_copy(x, a);
    expect(try_geinv(route, x) == 0, "INFO is not 0");
    expect(matrix_equal(x, expected), "the inverse is not LAPACKE's");

    const struct view identity = matrix_identity(a.type, a.rows);
    struct factors ours = unfactored(a);
    ours.info = try_gesv(route, ours.lu, ours.pivots, identity);
    expect_same_factors(ours, theirs);
    expect(matrix_equal(identity, expected), "the inverse is not LAPACKE's");
    matrix_free(identity);
    matrix_free(expected);
    matrix_free(x);
}

void test_against_lapacke(const struct route *route, int64_t n)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view a = family_matrix(FAMILY_EXACT, type, n, n, type->precision);
        const struct factors theirs = factored_by_lapacke(a);
        struct factors ours = unfactored(a);
        ours.info = try_getrf(route, ours.lu, ours.pivots);
        expect_same_factors(ours, theirs);
        for (enum trans op = TRANSPOSE_NONE; op <= TRANSPOSE_CONJUGATE; op++)
            compare_solves(route, a, theirs, op);
        compare_inverses(route, a, theirs);
        free_factors(theirs);
        matrix_free(a);
    }
    verdict("LAPACKE's exact results at n = %" PRId64 ": %s, %s", n, route_name(route),
            layout_name(route->layout));
}
