/* The instruments can fail: each accepts LAPACKE's work, and objects to one wrong entry. */
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/guard_pages.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"
#include "testing/support/reference.h"
#include "testing/support/tap.h"

#include <math.h>

enum { ORDER = 45 };

struct results {
    struct view a, b, lu, x, inverse;
    int32_t pivots[ORDER];
};

static int count_passes(const struct results *r)
{
    return (ratio_of_factors(r->a, r->lu, r->pivots) < RATIO_LIMIT) +
           (ratio_of_solution(TRANSPOSE_CONJUGATE, r->a, r->x, r->b) < RATIO_LIMIT) +
           (ratio_of_inverse(r->a, r->inverse) < RATIO_LIMIT);
}

static void expect_objection(const struct results *r, struct view result, double error)
{
    const double _Complex right = matrix_get(result, 0, 0);
    matrix_set(result, 0, 0, right + error);
    expect(count_passes(r) == 2, "an error of %g went unnoticed", error);
    matrix_set(result, 0, 0, right);
}

static void check_ratios(enum family family, const struct scalar *type)
{
    expect_about("%c %s", type->letter, family_name(family));
    struct results r = {.a = family_matrix(family, type, ORDER, ORDER, 1),
                        .b = family_matrix(FAMILY_RANDOM, type, ORDER, 2, 2)};
    r.lu = matrix_clone(r.a);
    expect(reference_getrf(r.lu, r.pivots) == 0, "singular");
    r.x = matrix_clone(r.b);
    reference_getrs(TRANSPOSE_CONJUGATE, r.lu, r.pivots, r.x);
    r.inverse = matrix_clone(r.lu);
    reference_getri(r.inverse, r.pivots);
    expect(count_passes(&r) == 3, "LAPACKE fails");

    const struct view results[] = {r.lu, r.x, r.inverse};
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        expect_objection(&r, results[i], NAN);
        expect_objection(&r, results[i], INFINITY);
        if (family == FAMILY_RANDOM)
            expect_objection(&r, results[i], 0x1p24 * type->epsilon);
    }
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        matrix_free(results[i]);
    matrix_free(r.a);
    matrix_free(r.b);
}

static bool fence_survives(const struct scalar *type, enum layout layout, int64_t stray_row)
{
    const struct fenced fenced = fence_create(type, 5, 3, layout);
    matrix_fill(fenced.view, 1);
    matrix_set(fenced.view, stray_row, 0, 1);
    return fence_remove(fenced);
}

int main(void)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        for (enum family family = 0; family < FAMILY_COUNT; family++)
            check_ratios(family, type);
        verdict("test ratios in precision %c", type->letter);

        for (enum layout layout = 0; layout < LAYOUT_COUNT; layout++) {
            expect_about("%s", layout_name(layout));
            const int64_t outside =
                layout == LAYOUT_GUARD_BEFORE || layout == LAYOUT_PADDED ? 5 : -1;
            expect(fence_survives(type, layout, 0), "a write inside broke the fence");
            expect(!fence_survives(type, layout, outside), "a write outside went unnoticed");
        }
        verdict("fences in precision %c", type->letter);
    }
    return tap_finish();
}
