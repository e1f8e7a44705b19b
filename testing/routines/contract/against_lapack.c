/* Dense matrices on which nothing rounds, so luge and the CPU's LAPACK must agree in every digit
 * and each can use the other's factors. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"
#include "testing/support/reference.h"

#include <inttypes.h>

/* Returns luge's result. */
static struct arrays compare(const struct route *route, struct shape shape,
                             struct original original)
{
    const struct problem problem = problem_of(shape, original);
    const struct arrays ours = route_call(route, &problem.given), *theirs = &problem.given;
    const int info = reference(shape.routine, theirs, 0);
    expect(member_info(&ours, 0) == 0 && info == 0, "INFO is %d, and LAPACK's %d",
           member_info(&ours, 0), info);
    for (int name = 0; name < OPERAND_INFO; name++) {
        const struct view x = all_members(&ours, name), y = all_members(theirs, name);
        expect(operand_is_integer(name) ? matrix_same_bits(x, y) : matrix_equal(x, y),
               "%s is not LAPACK's", operand_label(name));
    }
    problem_free(&problem);
    return ours;
}

static void check(const struct route *route, enum routine routine, enum trans trans,
                  struct original original)
{
    const struct arrays result = compare(route, (struct shape){routine, .trans = trans}, original);
    arrays_free(&result);
}

static void compare_inverses(const struct route *route, struct original original)
{
    original.b = matrix_identity(original.a.type, original.a.rows);
    const struct arrays by_getri =
        compare(route, (struct shape){.routine = ROUTINE_GETRI}, original);
    const struct arrays by_gesv = compare(route, (struct shape){.routine = ROUTINE_GESV}, original);
    const struct arrays by_geinv = route_solve_one(route, ROUTINE_GEINV, original);
    const struct view inverse = all_members(&by_getri, OPERAND_A);
    expect(matrix_equal(all_members(&by_gesv, OPERAND_B), inverse),
           "gesv's inverse is not LAPACK's");
    expect(matrix_equal(all_members(&by_geinv, OPERAND_A), inverse), "the inverse is not LAPACK's");
    matrix_free(original.b);
    arrays_free(&by_getri);
    arrays_free(&by_gesv);
    arrays_free(&by_geinv);
}

void test_against_lapack(const struct route *route, int64_t n)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view a = family_matrix(FAMILY_EXACT, type, n, n, type->precision);
        struct original original = {"exact", a, .b = view_from_col(a, n / 2)};
        check(route, ROUTINE_GETRF, TRANSPOSE_NONE, original);
        check(route, ROUTINE_GETRS, TRANSPOSE_NONE, original);
        check(route, ROUTINE_GESV, TRANSPOSE_NONE, original);
        /* Rows of A suit A^T X = B, as columns do A X = B: the solutions stay short. */
        original.b = view_from_col(view_transposed(a), n / 2);
        check(route, ROUTINE_GETRS, TRANSPOSE_PLAIN, original);
        check(route, ROUTINE_GETRS, TRANSPOSE_CONJUGATE, original);
        compare_inverses(route, original);
        matrix_free(a);
    }
    verdict("LAPACK's exact results at n = %" PRId64 ": %s, %s", n, route_name(route),
            storage_name(&route->placement));
}
