/* Members on each vector unit that this CPU has. The black-box tests reach only the widest. */
#include "cpu/batch/batch_loop.h"
#include "cpu/batch/packed_block.h"
#include "testing/support/expect.h"
#include "testing/support/placement.h"
#include "testing/support/problem.h"
#include "testing/support/tap.h"

#include <math.h>
#include <stdlib.h>

enum { GUARDED_ORDER = 20, LARGE_ORDER = 419 };

static const enum routine factorings[] = {ROUTINE_GETRF, ROUTINE_GETRF_FULL, ROUTINE_GETC2};

static enum vector_unit unit;

/* Between guard pages. Returns the result as new arrays. */
static struct arrays run(const struct arrays *given)
{
    const bool is_small = max64(given->shape.m, given->shape.n) <= GUARDED_ORDER;
    const struct placement placement = {.guard =
                                            next_seed() % (is_small ? GUARD_HUGE_LD : GUARD_AFTER)};
    expect_about_shape(&given->shape, storage_name(&placement), "one core");
    struct placed placed = {0};
    place_arrays(&placed, given, &placement);
    const struct call batch = arrays_as_call(&placed.seen, true);
    struct member_scratch *scratch = members_scratch(&batch, unit);
    if (expect(scratch, "no scratch"))
        members_run_in(&batch, scratch);
    free(scratch);
    return placed_result(&placed);
}

/* Frees the problem, and returns the result. */
static struct arrays solve(struct problem problem)
{
    const struct arrays result = run(&problem.given);
    problem_verify(&problem, &result, false);
    problem_free(&problem);
    return result;
}

static void check(struct problem problem)
{
    const struct arrays result = solve(problem);
    arrays_free(&result);
}

/* Either side of each width of a micro-panel and of a strip. */
static void test_shapes(const struct scalar *type)
{
    static const int64_t orders[] = {1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 26, 32, 33, 49, 67};
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++) {
        for (int i = 0; i < COUNT_OF(orders); i++) {
            struct shape shape = next_shape(routine, type, orders[i], 4);
            check(problem_mixed(shape, next_seed()));
            shape.n = orders[next_seed() % COUNT_OF(orders)];
            if (!is_square(routine))
                check(problem_mixed(shape, next_seed()));
        }
    }
}

static void check_family(enum family family, struct shape shape)
{
    const struct original original = family_original(family, shape, next_seed());
    check(problem_from(shape, &original, 1, next_seed()));
}

static void test_hard_matrices(const struct scalar *type)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        check_family(family, next_shape(ROUTINE_GEINV, type, 40, 1));
        for (enum trans op = 0; op <= TRANSPOSE_CONJUGATE; op++) {
            check_family(family, (struct shape){ROUTINE_GETRS, type, 37, 37, 1, 1, .trans = op});
            check_family(family,
                         (struct shape){ROUTINE_GETRS_FULL, type, 37, 37, 1, 70, .trans = op});
        }
    }
}

/* These go in wider strips, and through their factors in bands. */
static void test_large_members(const struct scalar *type)
{
    const int64_t n = LARGE_ORDER;
    check_family(FAMILY_RANDOM,
                 (struct shape){ROUTINE_GETRF, type, n, 150, 1, 0, .trans = TRANSPOSE_NONE});
    check_family(FAMILY_RANDOM,
                 (struct shape){ROUTINE_GETRS, type, n, n, 1, 9, .trans = TRANSPOSE_NONE});
}

/* Where a pivot's reciprocal, or the square of a modulus, is out of range. Scaling by a power of
 * two changes neither the pivots nor L. */
static void check_extreme_scales(const struct scalar *type, int64_t order)
{
    const double tiny = type->safe_min * 0x1p-8, huge = 0x1p-6 / type->safe_min;
    const double root = sqrt(type->safe_min) * 0x1p-24; /* yet far above ?getc2's smin */
    const struct {
        enum routine routine;
        double scale;
    } cases[] = {{ROUTINE_GETRF, tiny},      {ROUTINE_GETRF, huge}, {ROUTINE_GETRF_FULL, tiny},
                 {ROUTINE_GETRF_FULL, huge}, {ROUTINE_GETC2, root}, {ROUTINE_GETC2, huge}};
    for (int c = 0; c < COUNT_OF(cases); c++) {
        const struct shape shape = next_shape(cases[c].routine, type, order, 1);
        struct original tied = tied_original(shape, order, next_seed());
        tied.has_info = true;
        const struct arrays plain = solve(problem_of(shape, tied));

        matrix_scale(tied.a, cases[c].scale);
        for (int64_t j = 0; j < order; j++)
            matrix_scale(view_rows(view_cols(all_members(&plain, OPERAND_A), j, j + 1), 0, j + 1),
                         cases[c].scale);
        tied.factors = &plain;
        check(problem_from(shape, &tied, 1, 0));
        arrays_free(&plain);
    }
}

static void test_extreme_scales(const struct scalar *type)
{
    check_extreme_scales(type, 4);
    check_extreme_scales(type, 19);
}

/* Member 0 is all NaN. The others have the largest entry at (3, 1), and a NaN at (k, 1). */
static void check_nans(const struct scalar *type, int64_t order)
{
    for (int r = 0; r < COUNT_OF(factorings); r++) {
        const enum routine routine = factorings[r];
        const struct arrays given = arrays_create(next_shape(routine, type, order, 3));
        matrix_fill(member_view(&given, OPERAND_A, 0), NAN);
        for (int k = 1; k <= 2; k++) {
            const struct view a = member_view(&given, OPERAND_A, k);
            matrix_fill(a, 1);
            matrix_set(a, 2, 0, -2);
            matrix_set(a, k - 1, 0, -NAN);
        }
        const struct arrays result = run(&given);
        for (int k = 0; k <= 2; k++) {
            const int32_t pivot = *member_integers(&result, OPERAND_IPIV, k);
            verify_ranges(&result, k, "with NaN");
            expect(pivot == (k == 0 || (k == 1 && routine == ROUTINE_GETRF) ? 1 : 3),
                   "member %d starts with row %d", k, pivot);
        }
        arrays_free(&given);
        arrays_free(&result);
    }
}

static void test_nans(const struct scalar *type)
{
    check_nans(type, 4);
    check_nans(type, 21);
}

/* These go side by side, so the count leaves some lanes of the last vector empty. */
static void test_tiny_members(const struct scalar *type)
{
    for (int r = 1; r < COUNT_OF(factorings); r++) {
        const enum routine routine = factorings[r];
        for (int64_t rows = 1; rows <= TINY_ORDER; rows++) {
            struct shape shape = next_shape(routine, type, rows, 37);
            for (shape.n = 1; shape.n <= TINY_ORDER; shape.n++)
                if (shape.n == rows || !is_square(routine))
                    check(problem_mixed(shape, next_seed()));
        }
    }
}

/* Members 0 and 1 are regular, 2 is singular, and 3 has a bad pivot. */
static void test_inverse_elsewhere(const struct scalar *type)
{
    struct shape shape = next_shape(ROUTINE_GETRI, type, 11, 4);
    const uint64_t seed = next_seed();
    struct arrays results[2];
    for (int apart = 0; apart < 2; apart++) {
        shape.has_c = apart;
        const struct problem problem = problem_mixed(shape, seed);
        member_integers(&problem.given, OPERAND_IPIV, 3)[5] = 5;
        problem.originals[3].has_info = true;
        problem.originals[3].info = INFO_OF_BAD_PIVOTS;
        results[apart] = solve(problem);
    }
    for (int k = 0; k < 2; k++)
        expect(member_info(&results[1], k) == 0 &&
                   matrix_same_bits(member_view(&results[0], OPERAND_A, k),
                                    member_view(&results[1], OPERAND_C, k)),
               "member %d has another inverse than in place", k);
    expect(member_info(&results[1], 2) > 0, "a singular member has INFO 0");
    arrays_free(&results[0]);
    arrays_free(&results[1]);
}

int main(void)
{
    static const struct {
        const char *name;
        void (*run)(const struct scalar *);
    } tests[] = {
        {"each routine on many shapes", test_shapes},
        {"inverses and solves of hard matrices", test_hard_matrices},
        {"many tiny members, fully pivoted", test_tiny_members},
        {"large members", test_large_members},
        {"tiny and huge entries", test_extreme_scales},
        {"NaNs in the search for pivots", test_nans},
        {"an inverse in another array", test_inverse_elsewhere},
    };
    static const char *const units[] = {"baseline", "AVX2", "AVX-512"};
    expect_at_most(3);
    for (unit = VECTORS_BASELINE; unit <= widest_vector_unit(); unit++) {
        for (int t = 0; t < COUNT_OF(tests); t++) {
            for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
                tests[t].run(&scalars[precision]);
            verdict("%s: %s", units[unit], tests[t].name);
        }
    }
    for (; unit <= VECTORS_AVX512; unit++)
        tap_skip(units[unit], "this CPU lacks it");
    return tap_finish();
}
