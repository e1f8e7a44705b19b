/* Awkward entries within a dense random matrix, where every update has real work to do. */
#include "base/cmplx.h"
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"
#include "testing/support/ratios.h"

#include <inttypes.h>
#include <math.h>

void test_zero_columns(const struct route *route, int64_t n)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view a = family_matrix(FAMILY_RANDOM, type, n, n, 2);
        const int64_t columns[] = {n - 1, n / 2, 0};
        for (int i = 0; i < COUNT_OF(columns); i++) {
            matrix_fill(view_cols(a, columns[i], columns[i] + 1), 0);
            struct original original = {"zero columns", a, view_cols(a, 0, 2), .has_info = true,
                                        .info = (int)columns[i] + 1};
            const struct arrays lu = route_solve_one(route, ROUTINE_GESV, original);
            original.factors = &lu;
            route_check_one(route, ROUTINE_GETRI, original);
            route_check_one(route, ROUTINE_GEINV, original);
            arrays_free(&lu);
        }
        matrix_free(a);
    }
    verdict("zero columns at n = %" PRId64 ": %s", n, route_name(route));
}

/* Returns the result. */
static struct arrays survive(const struct route *route, enum routine routine,
                             struct original original, int least_info, int most_info)
{
    const struct problem problem =
        problem_of((struct shape){routine, .trans = TRANSPOSE_PLAIN}, original);
    const struct arrays result = route_call(route, &problem.given);
    const int info = member_info(&result, 0);
    expect(least_info <= info && info <= most_info, "INFO is %d", info);
    verify_ranges(&result, 0, original.name);
    problem_free(&problem);
    return result;
}

/* Whether a NaN or a zero wins a pivot search is open, so INFO may name a zero pivot. */
static void check_not_finite(const struct route *route, struct view a, int most_info)
{
    struct original original = {"not finite", a, .b = matrix_identity(a.type, a.rows)};
    struct arrays results[5] = {survive(route, ROUTINE_GESV, original, 0, most_info)};
    results[1] = survive(route, ROUTINE_GETRF, original, 0, most_info);
    const int32_t *pivots = member_integers(&results[1], OPERAND_IPIV, 0);
    const int info = member_info(&results[1], 0);
    expect(!isfinite(ratio_of_factors(a, all_members(&results[1], OPERAND_A), pivots)),
           "the factors look sound");
    if (pivots_in_range(pivots, a.rows, a.rows)) {
        const struct original factored = {original.name, a,
                                          view_cols(all_members(&results[0], OPERAND_B), 0, 2),
                                          .factors = &results[1]};
        results[2] = survive(route, ROUTINE_GETRS, factored, 0, 0);
        results[3] = survive(route, ROUTINE_GETRI, factored, info, info);
    }
    results[4] = survive(route, ROUTINE_GEINV, original, 0, most_info);
    for (int i = 0; i < COUNT_OF(results); i++)
        arrays_free(&results[i]);
    matrix_free(original.b);
}

void test_not_finite(const struct route *route, int64_t n)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view a = family_matrix(FAMILY_RANDOM, type, n, n, 3);
        matrix_set(a, n - 1, n / 2, INFINITY);
        matrix_set(a, n / 2, n / 2, -INFINITY);
        check_not_finite(route, a, (int)n);
        matrix_set(a, n / 3, 1, NAN);
        check_not_finite(route, a, (int)n);
        matrix_fill(a, CMPLX(NAN, NAN));
        check_not_finite(route, a, 0);
        matrix_free(a);
    }
    verdict("NaN and Inf at n = %" PRId64 ": %s", n, route_name(route));
}

/* B is so many columns of the identity, but for one entry. */
static void check_solution(const struct route *route, struct view a, int64_t cols, int64_t row,
                           int64_t col, double _Complex value)
{
    const struct view b = view_cols(matrix_identity(a.type, a.rows), 0, cols);
    matrix_set(b, row, col, value);
    route_check_one(route, ROUTINE_GESV, (struct original){"nearly I", a, b, .has_info = true});
    matrix_free(b);
}

/* gesv has a short cut for B = I, which must look at all of B. */
void test_nearly_identity(const struct route *route, int64_t n)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view a = family_matrix(FAMILY_RANDOM, type, n, n, 4);
        check_solution(route, a, n, n - 1, n - 1, 2);
        check_solution(route, a, n, n - 1, n / 2, 1);
        check_solution(route, a, n, 0, n - 1, type->components == 2 ? I : 1);
        check_solution(route, a, n - 1, 0, 0, 1);
        matrix_free(a);
    }
    verdict("B one entry or column short of I at n = %" PRId64 ": %s", n, route_name(route));
}
