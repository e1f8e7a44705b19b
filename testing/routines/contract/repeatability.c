/* The same call gives the same bits, whatever the call before it left in luge's buffers. */
#include "base/cmplx.h"
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"

#include <inttypes.h>
#include <math.h>

static const enum routine inversions[] = {ROUTINE_GETRI, ROUTINE_GEINV, ROUTINE_GESV};

static struct arrays call(const struct route *route, enum routine routine, struct original original)
{
    const struct problem problem = problem_of((struct shape){.routine = routine}, original);
    const struct arrays result = route_call(route, &problem.given);
    expect(member_info(&result, 0) == 0, "INFO is %d", member_info(&result, 0));
    problem_free(&problem);
    return result;
}

/* Returns a new matrix. */
static struct view inverse(const struct route *route, struct view a, enum routine inversion)
{
    struct arrays lu = {0};
    const struct original original = {"", a, matrix_identity(a.type, a.rows), .factors = &lu};
    if (inversion == ROUTINE_GETRI)
        lu = call(route, ROUTINE_GETRF, original);
    const struct arrays result = call(route, inversion, original);
    const struct view x =
        matrix_clone(all_members(&result, inversion == ROUTINE_GESV ? OPERAND_B : OPERAND_A));
    matrix_free(original.b);
    arrays_free(&lu);
    arrays_free(&result);
    return x;
}

static void check_repeats(struct route route, struct view a, enum routine inversion,
                          int64_t repeats)
{
    const struct view first = inverse(&route, a, inversion), nan = matrix_clone(a);
    matrix_fill(nan, CMPLX(NAN, NAN));
    expect(matrix_equal(first, first), "the inverse holds NaN");
    for (int64_t i = 0; i < repeats; i++) {
        route.schedule++;
        matrix_free(inverse(&route, nan, inversion));
        const struct view again = inverse(&route, a, inversion);
        expect(matrix_same_bits(again, first), "repeat %" PRId64 " differs", i);
        matrix_free(again);
    }
    matrix_free(first);
    matrix_free(nan);
}

void test_repeatability(const struct route *route, int64_t repeats)
{
    const int64_t repeats_each = ceil_div(repeats, (int64_t)PRECISION_COUNT * COUNT_OF(inversions));
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view small = matrix_zero(type, 2, 2);
        matrix_fill(small, .25);
        matrix_set(small, 0, 0, 1.5);
        matrix_set(small, 1, 1, .125);
        const struct view large = family_matrix(FAMILY_RANDOM, type, 61, 61, 5);
        for (int i = 0; i < COUNT_OF(inversions); i++) {
            check_repeats(*route, small, inversions[i], repeats_each);
            check_repeats(*route, large, inversions[i], ceil_div(repeats_each, 4));
        }
        matrix_free(small);
        matrix_free(large);
    }
    verdict("%" PRId64 " inverses, each after one of NaN, have the same bits: %s", repeats,
            route_name(route));
}
