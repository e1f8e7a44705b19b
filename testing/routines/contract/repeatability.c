/* The same call gives the same bits, whatever the call before it left in luge's buffers. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"

#include <complex.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum inversion { BY_GETRI, BY_GEINV, BY_GESV, INVERSION_COUNT };

/* Returns a new matrix. */
static struct view inverse(const struct route *route, struct view a, enum inversion inversion)
{
    const struct view x = matrix_clone(a), b = matrix_identity(a.type, a.rows);
    int32_t *pivots = allocate(a.rows, sizeof *pivots);
    int info = 0;
    if (inversion == BY_GETRI) {
        info = try_getrf(route, x, pivots);
        info = info ? info : try_getri(route, x, pivots);
    } else if (inversion == BY_GEINV) {
        info = try_geinv(route, x);
    } else {
        info = try_gesv(route, x, pivots, b);
        matrix_copy(x, b);
    }
    expect(info == 0, "INFO is %d", info);
    matrix_free(b);
    free(pivots);
    return x;
}

static void check_repeats(struct route route, struct view a, enum inversion inversion,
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
    const int64_t repeats_each = ceil_div(repeats, (int64_t)PRECISION_COUNT * INVERSION_COUNT);
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view small = matrix_zero(type, 2, 2);
        matrix_fill(small, .25);
        matrix_set(small, 0, 0, 1.5);
        matrix_set(small, 1, 1, .125);
        const struct view large = family_matrix(FAMILY_RANDOM, type, 61, 61, 5);
        for (enum inversion inversion = 0; inversion < INVERSION_COUNT; inversion++) {
            check_repeats(*route, small, inversion, repeats_each);
            check_repeats(*route, large, inversion, ceil_div(repeats_each, 4));
        }
        matrix_free(small);
        matrix_free(large);
    }
    verdict("%" PRId64 " inverses, each after one of NaN, have the same bits: %s", repeats,
            route_name(route));
}
