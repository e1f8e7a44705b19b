#include "testing/routines/numerics/methods.h"

#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"

#include <stdlib.h>
#include <string.h>

enum { ORDER = 70 };

static void expect_method(const char *method, bool guarded)
{
    const struct logged_call *call = last_trial();
    expect(strcmp(call->method, method) == 0 && call->guarded == guarded, "not %s%s: %s", method,
           guarded ? " by a guard" : "", call->line);
}

static void check_methods(const struct route *route, const struct scalar *type, enum family family)
{
    const bool guarded = family == FAMILY_SWEEP_KILLER;
    const struct view a = family_matrix(family, type, ORDER, ORDER, 1), lu = matrix_clone(a);
    const struct view b = matrix_identity(type, ORDER);
    int32_t pivots[ORDER];
    try_gesv(route, lu, pivots, b);
    expect_method("lu-identity", false);
    try_getri(route, lu, pivots);
    expect_method("two-sweeps", false);
    try_geinv(route, a);
    expect_method(guarded ? "two-sweeps" : "gauss-jordan", guarded);
    matrix_free(a);
    matrix_free(lu);
    matrix_free(b);
}

void test_methods(const struct route *route)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        check_methods(route, type, FAMILY_RANDOM);
        check_methods(route, type, FAMILY_SWEEP_KILLER);
    }
    verdict("inverses take the fast methods unless a guard objects: %s", route_name(route));
}

static void expect_inverse(struct view a, struct view x, int info)
{
    const double ratio = ratio_of_inverse(a, x);
    expect(info == 0 && ratio < RATIO_LIMIT, "scores %.3g: %s", ratio, last_trial()->line);
}

void test_inverse_check(const struct route *route, const struct scalar *type, int64_t n)
{
    struct view a = family_matrix(FAMILY_MILD_KILLER, type, n, n, 1);
    const struct view x = matrix_clone(a);
    int32_t *pivots = allocate(n, sizeof *pivots);
    expect_inverse(a, x, try_geinv(route, x));
    matrix_copy(x, a);
    try_getrf(route, x, pivots);
    expect_inverse(a, x, try_getri(route, x, pivots));
    matrix_free(a);

    a = family_matrix(FAMILY_RANDOM, type, n, n, 1);
    for (int64_t i = 0; i < n; i++)
        matrix_set(a, i, i, matrix_get(a, i, i) + 1000.0 * (double)n);
    matrix_copy(x, a);
    expect_inverse(a, x, try_geinv(route, x));
    expect_method("gauss-jordan", false);
    verdict("%c, n = %d: a mild inv(L) costs no accuracy, and a dominant diagonal no time: %s",
            type->letter, (int)n, route_name(route));
    matrix_free(a);
    matrix_free(x);
    free(pivots);
}
