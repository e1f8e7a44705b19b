#include "testing/numerics/methods.h"

#include "testing/harness/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"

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
    expect_method(guarded ? "two-sweeps" : "one-sweep", guarded);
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
