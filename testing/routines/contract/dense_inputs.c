/* Awkward entries within a dense random matrix, where every update has real work to do. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"

#include <complex.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void check_zero_columns(const struct route *route, struct view a, int64_t first)
{
    const int64_t n = a.rows;
    const struct view lu = matrix_clone(a), b = matrix_clone(view_cols(a, 0, 2));
    int32_t *pivots = allocate(n, sizeof *pivots);
    expect(try_gesv(route, lu, pivots, b) == first + 1, "INFO is not the first zero column");
    expect(ratio_of_factors(a, lu, pivots) < RATIO_LIMIT, "the factorisation did not go on");
    expect(matrix_same_bits(b, view_cols(a, 0, 2)), "B changed though A is singular");

    const struct view x = matrix_clone(lu);
    expect(try_getri(route, x, pivots) == first + 1, "INFO is not the first zero column");
    expect(matrix_same_bits(x, lu), "A changed though it is singular");

    matrix_copy(x, a);
    expect(try_geinv(route, x) == first + 1, "INFO is not the first zero column");
    expect(matrix_same_bits(x, a), "A changed though it is singular");
    matrix_free(lu);
    matrix_free(b);
    matrix_free(x);
    free(pivots);
}

void test_zero_columns(const struct route *route, int64_t n)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view a = family_matrix(FAMILY_RANDOM, type, n, n, 2);
        const int64_t columns[] = {n - 1, n / 2, 0};
        for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
            matrix_fill(view_cols(a, columns[i], columns[i] + 1), 0);
            check_zero_columns(route, a, columns[i]);
        }
        matrix_free(a);
    }
    verdict("zero columns at n = %" PRId64 ": %s", n, route_name(route));
}

/* Whether a NaN or a zero wins a pivot search is open, so INFO may name a zero pivot. */
static void check_not_finite(const struct route *route, struct view a, int64_t most_info)
{
    const int64_t n = a.rows;
    const struct view lu = matrix_clone(a), b = matrix_identity(a.type, n);
    int32_t *pivots = allocate(n, sizeof *pivots);
    int info = try_gesv(route, lu, pivots, b);
    expect(0 <= info && info <= most_info, "INFO is %d", info);
    expect(pivots_in_range(pivots, n, n), "a pivot is out of range");

    matrix_copy(lu, a);
    info = try_getrf(route, lu, pivots);
    expect(0 <= info && info <= most_info, "INFO is %d", info);
    expect(!isfinite(ratio_of_factors(a, lu, pivots)), "the factors look sound");
    if (expect(pivots_in_range(pivots, n, n), "a pivot is out of range")) {
        expect(try_getrs(route, TRANSPOSE_PLAIN, lu, pivots, view_cols(b, 0, 2)) == 0, "an error");
        expect(try_getri(route, lu, pivots) == info, "INFO is not getrf's");
    }

    matrix_copy(lu, a);
    info = try_geinv(route, lu);
    expect(0 <= info && info <= most_info, "INFO is %d", info);
    matrix_free(lu);
    matrix_free(b);
    free(pivots);
}

void test_not_finite(const struct route *route, int64_t n)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view a = family_matrix(FAMILY_RANDOM, type, n, n, 3);
        matrix_set(a, n - 1, n / 2, INFINITY);
        matrix_set(a, n / 2, n / 2, -INFINITY);
        check_not_finite(route, a, n);
        matrix_set(a, n / 3, 1, NAN);
        check_not_finite(route, a, n);
        matrix_fill(a, CMPLX(NAN, NAN));
        check_not_finite(route, a, 0);
        matrix_free(a);
    }
    verdict("NaN and Inf at n = %" PRId64 ": %s", n, route_name(route));
}

/* Frees B. */
static void check_solution(const struct route *route, struct view a, struct view b)
{
    const struct view lu = matrix_clone(a), x = matrix_clone(b);
    int32_t *pivots = allocate(a.rows, sizeof *pivots);
    expect(try_gesv(route, lu, pivots, x) == 0, "INFO is not 0");
    expect(ratio_of_solution(TRANSPOSE_NONE, a, x, b) < RATIO_LIMIT, "B was taken for I");
    matrix_free(lu);
    matrix_free(x);
    matrix_free(b);
    free(pivots);
}

static struct view identity_but_for(struct view a, int64_t row, int64_t col, double _Complex value)
{
    const struct view b = matrix_identity(a.type, a.rows);
    matrix_set(b, row, col, value);
    return b;
}

/* gesv has a short cut for B = I, which must look at all of B. */
void test_nearly_identity(const struct route *route, int64_t n)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct view a = family_matrix(FAMILY_RANDOM, type, n, n, 4);
        check_solution(route, a, identity_but_for(a, n - 1, n - 1, 2));
        check_solution(route, a, identity_but_for(a, n - 1, n / 2, 1));
        check_solution(route, a, identity_but_for(a, 0, n - 1, type->components == 2 ? I : 1));
        check_solution(route, a, view_cols(matrix_identity(type, n), 0, n - 1));
        matrix_free(a);
    }
    verdict("B one entry or column short of I at n = %" PRId64 ": %s", n, route_name(route));
}
