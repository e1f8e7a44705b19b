/* A batch is run clean, with some members spoilt, and clean again. No other bit may change. */
#include "base/cmplx.h"
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/expect.h"
#include "testing/support/random.h"

#include <math.h>

enum harm {
    HARM_ALL_NAN,
    HARM_ZERO_COLUMN,
    HARM_ONE_NAN,
    HARM_INFINITIES,
    HARM_GROWTH, /* which an inverse may answer with another method */
    HARM_PIVOT_LOW,
    HARM_PIVOT_HIGH,
    HARM_PIVOT_WILD,
    HARM_COUNT
};

/* Every third member is spoilt, the first and the last among them. */
enum { SPACING = 3, COUNT = SPACING * (HARM_COUNT - 1) + 1 };

static const char *const harm_names[HARM_COUNT] = {"all NaN",      "a zero column", "a NaN",
                                                   "infinities",   "sweep_killer",  "a low pivot",
                                                   "a high pivot", "a wild pivot"};

static void spoil_pivot(const struct arrays *members, int k, enum harm harm, uint64_t seed)
{
    const int32_t n = (int32_t)members->shape.m, at = (int32_t)random_integer(&seed, 0, n - 1);
    const bool in_columns =
        has_operand(members->shape.routine, OPERAND_JPIV) && random_integer(&seed, 0, 1);
    int32_t *pivot = member_integers(members, in_columns ? OPERAND_JPIV : OPERAND_IPIV, k) + at;
    if (harm == HARM_PIVOT_WILD)
        *pivot = at % 2 ? INT32_MAX : INT32_MIN;
    else
        *pivot = harm == HARM_PIVOT_LOW ? at : n + 1;
}

static void spoil(const struct arrays *members, int k, enum harm harm)
{
    const struct view a = member_view(members, OPERAND_A, k);
    const int64_t n = a.rows;
    if (harm == HARM_ALL_NAN) {
        matrix_fill(a, CMPLX(NAN, NAN));
    } else if (harm == HARM_ZERO_COLUMN) {
        matrix_fill(view_cols(a, n / 2, n / 2 + 1), 0);
    } else if (harm == HARM_ONE_NAN) {
        matrix_set(a, n / 3, n / 4, NAN);
    } else if (harm == HARM_INFINITIES) {
        matrix_set(a, n - 1, n / 2, INFINITY);
        matrix_set(a, n / 2, n / 2, -INFINITY);
    } else if (harm == HARM_GROWTH) {
        const struct original steep =
            family_original(FAMILY_SWEEP_KILLER, members->shape, next_seed());
        member_pose(members, k, &steep, next_seed());
        original_free(&steep);
    } else if (is_input(members->shape.routine, OPERAND_IPIV)) {
        spoil_pivot(members, k, harm, next_seed());
    }
}

static bool verify_spoilt(const struct arrays *given, const struct arrays *result, int k,
                          enum harm harm)
{
    const struct shape *shape = &given->shape;
    const char *name = harm_names[harm];
    const int info = member_info(result, k);
    if (harm >= HARM_PIVOT_LOW && is_input(shape->routine, OPERAND_IPIV))
        return verify_member(
            given, result, k,
            &(struct original){name, .has_info = true, .info = INFO_OF_BAD_PIVOTS});
    if (harm != HARM_ZERO_COLUMN)
        return verify_ranges(result, k, name);
    int right = (int)shape->m / 2 + 1;
    if (has_operand(shape->routine, OPERAND_B))
        right = 0; /* as in LAPACK, a solve does not look */
    else if (has_operand(shape->routine, OPERAND_JPIV))
        right = (int)shape->m;
    return expect(info == right, "member %d (%s): INFO is %d, not %d", k, name, info, right) &&
           expect(is_output(shape->routine, OPERAND_IPIV) || shape->routine == ROUTINE_POTRF ||
                      matrix_same_bits(member_view(given, OPERAND_A, k),
                                       member_view(result, OPERAND_A, k)),
                  "member %d (%s): A changed", k, name);
}

static bool is_same(const struct arrays *first, const struct arrays *later, int k, const char *when)
{
    const char *difference = member_difference(first, k, later, k);
    return expect(!difference, "member %d: other bits in %s %s", k, difference, when);
}

static void check_isolation(const struct route *route, struct shape shape)
{
    struct original originals[MIXED_ORIGINALS];
    for (int k = 0; k < MIXED_ORIGINALS; k++)
        originals[k] = family_original(FAMILY_RANDOM, shape, next_seed());
    const struct problem problem = problem_from(shape, originals, MIXED_ORIGINALS, next_seed());
    const struct arrays spoilt = arrays_clone(&problem.given);
    for (int k = 0; k < COUNT; k += SPACING)
        spoil(&spoilt, k, k / SPACING);

    struct route fixed = route_varied(route, next_seed());
    const struct arrays first = route_call(&fixed, &problem.given);
    fixed.schedule++;
    const struct arrays harmed = route_call(&fixed, &spoilt);
    fixed.schedule++;
    const struct arrays again = route_call(&fixed, &problem.given);
    bool is_right = true;
    for (int k = 0; k < COUNT && is_right; k++)
        is_right = is_same(&first, &again, k, "on a repeat") &&
                   (k % SPACING == 0 ? verify_spoilt(&spoilt, &harmed, k, k / SPACING)
                                     : is_same(&first, &harmed, k, "beside a spoilt member"));
    problem_verify(&problem, &first, placement_is_resident(&route->placement));
    arrays_free(&first);
    arrays_free(&spoilt);
    arrays_free(&harmed);
    arrays_free(&again);
    problem_free(&problem);
}

void test_isolation(const struct route *route)
{
    static const int orders[] = {1, 2, 4, 7, 13, 24, 32, 40, 70};
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++) {
        for (int i = 0; i < COUNT_OF(orders); i++) {
            const enum precision sample = next_seed() % PRECISION_COUNT;
            for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
                if (route->is_thorough || type->precision == sample)
                    check_isolation(route, next_shape(routine, type, orders[i], COUNT));
        }
        verdict("%s: bad members harm no other, and repeats have the same bits: %s",
                test_rows[routine].name, route_name(route));
    }
}
