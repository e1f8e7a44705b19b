/* The instruments can fail: each accepts LAPACK's work, and objects to one wrong entry. */
#include "testing/support/expect.h"
#include "testing/support/placement.h"
#include "testing/support/problem.h"
#include "testing/support/ratios.h"
#include "testing/support/reference.h"
#include "testing/support/tap.h"

#include <math.h>

enum { ORDER = 45, MOST_COMPLAINTS = 12 };

/* A row's other checks could notice an error first, and hide that a ratio does not. */
static bool ratio_passes(const struct problem *problem, const struct arrays *result)
{
    const struct view a = problem->originals->a, x = member_view(result, OPERAND_A, 0);
    if (result->shape.routine == ROUTINE_GETRF)
        return ratio_of_factors(a, x, member_integers(result, OPERAND_IPIV, 0)) < RATIO_LIMIT;
    if (result->shape.routine == ROUTINE_GETRS)
        return ratio_of_solution(TRANSPOSE_CONJUGATE, a, member_view(result, OPERAND_B, 0),
                                 member_view(&problem->given, OPERAND_B, 0)) < RATIO_LIMIT;
    return result->shape.routine == ROUTINE_GETRI && ratio_of_inverse(a, x) < RATIO_LIMIT;
}

static bool is_noticed(const struct problem *problem, const struct arrays *result, struct view x,
                       double error)
{
    const double _Complex right = matrix_get(x, 0, 0);
    matrix_set(x, 0, 0, right + error);
    const bool passes = problem_verify(problem, result, false) || ratio_passes(problem, result);
    matrix_set(x, 0, 0, right);
    return !passes && expect_forget() > 0;
}

static bool row_tells(enum routine routine, enum family family, const struct scalar *type)
{
    const struct shape shape = {routine, type, ORDER, ORDER, 1, 2, .trans = TRANSPOSE_CONJUGATE};
    const struct original original = family_original(family, shape, 1);
    const struct problem problem = problem_from(shape, &original, 1, 2);
    const struct arrays result = arrays_clone(&problem.given);
    expect_about_shape(&shape, original.name, "LAPACK");
    expect_at_most(MOST_COMPLAINTS);
    *member_integers(&result, OPERAND_INFO, 0) = reference(routine, &result, 0);
    bool tells =
        problem_verify(&problem, &result, false) &&
        (member_info(&result, 0) == 0 || routine == ROUTINE_GETC2 || takes(routine, "diag"));
    expect_at_most(0);
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct view x = member_view(&result, name, 0);
        if (is_output(routine, name) && !operand_is_integer(name))
            tells &= is_noticed(&problem, &result, x, NAN) &&
                     is_noticed(&problem, &result, x, INFINITY) &&
                     (family != FAMILY_RANDOM ||
                      is_noticed(&problem, &result, x, 0x1p24 * type->epsilon));
    }
    if (!tells)
        tap_note("%s: a right result fails, or an error goes unnoticed", expect_subject());
    arrays_free(&result);
    problem_free(&problem);
    return tells;
}

static bool stays_intact(const struct scalar *type, const struct placement *placement,
                         enum operand_name name, int64_t row)
{
    const struct arrays given =
        arrays_create((struct shape){ROUTINE_GETRS, type, 5, 5, 1, .nrhs = 3});
    const struct arrays result = arrays_clone(&given);
    struct placed placed = {0};
    place_arrays(&placed, &given, placement);
    matrix_fill(member_view(&placed.near, OPERAND_B, 0), 1);
    matrix_set(member_view(&placed.near, name, 0), row, 0, 1);
    const bool is_intact = placed_fetch(&placed, &result);
    placed_free(&placed);
    arrays_free(&given);
    arrays_free(&result);
    return expect_forget() == 0 && is_intact;
}

static bool placement_tells(const struct scalar *type, enum storage storage, enum guard guard)
{
    struct placement placement = {.guard = guard};
    placement_store(&placement, storage);
    const int64_t outside = guard == GUARD_BEFORE || guard == GUARD_PADDED ? 5 : -1;
    return stays_intact(type, &placement, OPERAND_B, 0) &&
           !stays_intact(type, &placement, OPERAND_A, 0) &&
           !stays_intact(type, &placement, OPERAND_B, outside);
}

int main(void)
{
    bool has_rows = true;
    for (enum routine routine = 0; routine < ROUTINE_COUNT; routine++)
        has_rows &= test_rows[routine].verify != NULL;
    tap_check(has_rows, "every routine has a row in testing/support/routines.c");

    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        bool tells = true;
        for (enum routine routine = 0; next_routine(&routine, ENTRY_LAPACK); routine++)
            for (enum family family = 0; family < FAMILY_COUNT; family++)
                tells &= !has_precision(routine, type) || row_tells(routine, family, type);
        tap_check(tells, "the rows' checks and the test ratios in precision %c", type->letter);

        tells = true;
        for (enum guard guard = 0; guard < GUARD_COUNT; guard++)
            tells &= placement_tells(type, STORED_GUARDED, guard);
        for (enum storage storage = STORED_PACKED; storage <= STORED_BY_ROWS; storage++)
            tells &= placement_tells(type, storage, GUARD_PACKED);
        tap_check(tells, "a write to an input or outside an array shows in precision %c",
                  type->letter);
    }
    return tap_finish();
}
