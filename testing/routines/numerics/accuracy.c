#include "testing/routines/numerics/accuracy.h"

#include "testing/support/expect.h"

#include <string.h>

enum { METHODS_ORDER = 70 };

static struct original regular(enum family family, const struct scalar *type, int64_t n,
                               uint64_t seed)
{
    return (struct original){family_name(family), family_matrix(family, type, n, n, seed),
                             .has_info = true};
}

static void check(const struct route *route, enum routine routine, struct original original,
                  enum trans trans, int64_t nrhs)
{
    route_check(route, problem_of((struct shape){routine, .nrhs = nrhs, .trans = trans}, original));
}

/* What reads factors gets luge's own. */
double check_accuracy(const struct route *route, enum family family, const struct scalar *type,
                      int64_t n)
{
    struct original original = regular(family, type, n, (uint64_t)route->schedule);
    struct original tall = original, wide = original;
    tall.a = view_cols(original.a, 0, n - 2 * n / 5);
    wide.a = view_rows(original.a, 0, n - 2 * n / 5);
    take_worst_ratio();
    route_check_one(route, ROUTINE_GETRF, tall);
    route_check_one(route, ROUTINE_GETRF, wide);
    const struct arrays lu = route_solve_one(route, ROUTINE_GETRF, original);
    original.factors = &lu;
    check(route, ROUTINE_GETRS, original, TRANSPOSE_NONE, 1);
    check(route, ROUTINE_GETRS, original, TRANSPOSE_PLAIN, n / 2 + 2);
    check(route, ROUTINE_GETRS, original, TRANSPOSE_CONJUGATE, 3);
    route_check_one(route, ROUTINE_GETRI, original);
    check(route, ROUTINE_GESV, original, TRANSPOSE_NONE, n / 3 + 2);
    original.b = matrix_identity(type, n);
    route_check_one(route, ROUTINE_GESV, original);
    route_check_one(route, ROUTINE_GEINV, original);
    arrays_free(&lu);
    original_free(&original);
    return take_worst_ratio();
}

static void expect_choice(const char *method, bool guarded)
{
    const struct logged_call *call = last_logged();
    expect(strcmp(call->method, method) == 0 && call->guarded == guarded, "not %s%s: %s", method,
           guarded ? " by a guard" : "", call->line);
}

static void check_methods(const struct route *route, const struct scalar *type, enum family family)
{
    const bool guarded = family == FAMILY_SWEEP_KILLER;
    struct original original = regular(family, type, METHODS_ORDER, 1);
    original.b = matrix_identity(type, METHODS_ORDER);
    const struct arrays lu = route_solve_one(route, ROUTINE_GESV, original);
    expect_choice("lu-identity", false);
    original.factors = &lu;
    route_check_one(route, ROUTINE_GETRI, original);
    expect_choice("two-sweeps", false);
    route_check_one(route, ROUTINE_GEINV, original);
    expect_choice(guarded ? "two-sweeps" : "gauss-jordan", guarded);
    arrays_free(&lu);
    original_free(&original);
}

void test_methods(const struct route *route)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        check_methods(route, type, FAMILY_RANDOM);
        check_methods(route, type, FAMILY_SWEEP_KILLER);
    }
    verdict("inverses take the fast methods unless a guard objects: %s", route_name(route));
}

void test_inverse_check(const struct route *route, const struct scalar *type, int64_t n)
{
    struct original original = regular(FAMILY_MILD_KILLER, type, n, 1);
    route_check_one(route, ROUTINE_GEINV, original);
    const struct problem matrix = problem_of((struct shape){.routine = ROUTINE_GETRF}, original);
    const struct arrays lu = route_call(route, &matrix.given);
    original.factors = &lu;
    route_check_one(route, ROUTINE_GETRI, original);
    problem_free(&matrix);
    arrays_free(&lu);
    original_free(&original);

    original = regular(FAMILY_RANDOM, type, n, 1);
    for (int64_t i = 0; i < n; i++)
        matrix_set(original.a, i, i, matrix_get(original.a, i, i) + 1000.0 * (double)n);
    route_check_one(route, ROUTINE_GEINV, original);
    expect_choice("gauss-jordan", false);
    verdict("%c, n = %d: a mild inv(L) costs no accuracy, and a dominant diagonal no time: %s",
            type->letter, (int)n, route_name(route));
    original_free(&original);
}
