/* Members on each vector unit that this CPU has. The black-box tests reach only the widest. */
#include "cpu/batch/batch_loop.h"
#include "cpu/batch/packed_block.h"
#include "testing/routines/contract/batch/problem.h"
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/guard_pages.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"
#include "testing/unit/cpu/as_batch.h"

#include <math.h>
#include <stdlib.h>

enum { GUARDED_ORDER = 20, LARGE_ORDER = 419 };

static enum vector_unit unit;
static const struct batch_route route = {.name = "one core"};

static void run_batch(const struct call *batch)
{
    struct member_scratch *scratch = members_scratch(batch, unit);
    if (expect(scratch, "no scratch"))
        members_run_in(batch, scratch);
    free(scratch);
}

/* With the matrices between guards. Returns the outcome as new members. */
static struct members run(const struct members *given)
{
    static const enum layout layouts[] = {LAYOUT_PADDED, LAYOUT_PACKED, LAYOUT_GUARD_AFTER,
                                          LAYOUT_GUARD_BEFORE};
    const struct shape *shape = &given->shape;
    const bool is_small = max64(shape->rows, shape->cols) <= GUARDED_ORDER;
    const enum layout layout = layouts[next_seed() % (is_small ? LENGTH(layouts) : 2)];
    expect_about_batch(&route, *shape, layout_name(layout));

    const struct members result = members_clone(given);
    struct call batch = as_batch(&result);
    struct fenced fences[PART_B + 1];
    const int matrices = task_has(shape->task, PART_B) ? 2 : 1;
    for (int part = 0; part < matrices; part++) {
        fences[part] = fence_create(shape->type, shape->rows, result.parts[part].cols, layout);
        matrix_copy(fences[part].view, result.parts[part]);
        place_members(part == PART_A ? &batch.a : &batch.b, fences[part].view, shape->count);
    }
    run_batch(&batch);
    for (int part = 0; part < matrices; part++) {
        matrix_copy(result.parts[part], fences[part].view);
        expect(fence_remove(fences[part]), "wrote outside %s", part_name(part));
    }
    expect_inputs_kept(given, &result);
    return result;
}

static void check(struct problem problem)
{
    problem_judge(&problem, &route, run(&problem.given));
    problem_free(&problem);
}

/* Either side of each width of a micro-panel and of a strip. */
static void test_shapes(const struct scalar *type)
{
    static const int64_t orders[] = {1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 26, 32, 33, 49, 67};
    for (enum task task = 0; task < TASK_COUNT; task++) {
        for (int i = 0; i < LENGTH(orders); i++) {
            struct shape shape = next_shape(task, type, orders[i], 4);
            check(problem_mixed(shape, next_seed()));
            shape.cols = orders[next_seed() % LENGTH(orders)];
            if (!task_is_square(task))
                check(problem_mixed(shape, next_seed()));
        }
    }
}

static void check_family(enum family family, struct shape shape)
{
    const struct original original = {
        family_name(family), family_matrix(family, shape.type, shape.rows, shape.cols, next_seed()),
        false};
    check(problem_from(shape, &original, 1, next_seed()));
}

static void test_hard_matrices(const struct scalar *type)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        check_family(family, next_shape(TASK_GEINV, type, 40, 1));
        for (enum trans op = 0; op <= TRANSPOSE_CONJUGATE; op++) {
            check_family(family, (struct shape){TASK_GETRS, type, 37, 37, 1, 1, op});
            check_family(family, (struct shape){TASK_GETRS_FULL, type, 37, 37, 1, 70, op});
        }
    }
}

/* These go in wider strips, and through their factors in bands. */
static void test_large_members(const struct scalar *type)
{
    const int64_t n = LARGE_ORDER;
    check_family(FAMILY_RANDOM, (struct shape){TASK_GETRF, type, n, 150, 1, 0, TRANSPOSE_NONE});
    check_family(FAMILY_RANDOM, (struct shape){TASK_GETRS, type, n, n, 1, 9, TRANSPOSE_NONE});
}

/* Where a pivot's reciprocal, or the square of a modulus, is out of range. Scaling by a power of
 * two changes neither the pivots nor L. */
static void check_extreme_scales(const struct scalar *type, int64_t order)
{
    const double tiny = type->safe_min * 0x1p-8, huge = 0x1p-6 / type->safe_min;
    const double root = sqrt(type->safe_min) * 0x1p-24; /* yet far above ?getc2's smin */
    const struct {
        enum task task;
        double scale;
    } cases[] = {{TASK_GETRF, tiny},      {TASK_GETRF, huge}, {TASK_GETRF_FULL, tiny},
                 {TASK_GETRF_FULL, huge}, {TASK_GETC2, root}, {TASK_GETC2, huge}};
    for (int c = 0; c < LENGTH(cases); c++) {
        const struct members given = members_create(next_shape(cases[c].task, type, order, 1));
        const struct view a = tied_matrix(type, order, order, order, next_seed());
        member_pose(&given, 0, a, 0);
        const struct members plain = run(&given);
        judge_member(&given, &plain, 0, &(struct original){"tied", a, true});

        matrix_scale(given.parts[PART_A], cases[c].scale);
        for (int64_t j = 0; j < order; j++)
            matrix_scale(view_rows(view_cols(plain.parts[PART_A], j, j + 1), 0, j + 1),
                         cases[c].scale);
        const struct members scaled = run(&given);
        judge_factors(
            &scaled, 0, "scaled", plain.parts[PART_A], member_integers(&plain, PART_IPIV, 0),
            cases[c].task == TASK_GETRF ? NULL : member_integers(&plain, PART_JPIV, 0), 0);
        members_free(&given);
        members_free(&plain);
        members_free(&scaled);
        matrix_free(a);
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
    for (enum task task = TASK_GETRF; task <= TASK_GETC2; task++) {
        const struct members given = members_create(next_shape(task, type, order, 3));
        matrix_fill(member_part(&given, PART_A, 0), NAN);
        for (int k = 1; k <= 2; k++) {
            const struct view a = member_part(&given, PART_A, k);
            matrix_fill(a, 1);
            matrix_set(a, 2, 0, -2);
            matrix_set(a, k - 1, 0, -NAN);
        }
        const struct members result = run(&given);
        for (int k = 0; k <= 2; k++) {
            const int32_t pivot = *member_integers(&result, PART_IPIV, k);
            judge_ranges(&result, k, "with NaN");
            expect(pivot == (k == 0 || (k == 1 && task == TASK_GETRF) ? 1 : 3),
                   "member %d starts with row %d", k, pivot);
        }
        members_free(&given);
        members_free(&result);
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
    for (enum task task = TASK_GETRF_FULL; task <= TASK_GETC2; task++) {
        for (int64_t rows = 1; rows <= TINY_ORDER; rows++) {
            struct shape shape = next_shape(task, type, rows, 37);
            for (shape.cols = 1; shape.cols <= TINY_ORDER; shape.cols++)
                if (shape.cols == rows || !task_is_square(task))
                    check(problem_mixed(shape, next_seed()));
        }
    }
}

/* Members 0 and 1 are regular, 2 is singular, and 3 has a bad pivot. */
static void test_inverse_elsewhere(const struct scalar *type)
{
    const struct problem problem = problem_mixed(next_shape(TASK_GETRI, type, 11, 4), next_seed());
    member_integers(&problem.given, PART_IPIV, 3)[5] = 5;
    const struct members in_place = run(&problem.given), input = members_clone(&problem.given);
    const struct members output = members_create(input.shape);
    matrix_fill(output.parts[PART_A], 7);
    const struct view untouched = matrix_clone(member_part(&output, PART_A, 0));

    struct call batch = as_batch(&input);
    call_add_operand(&batch, OPERAND_C);
    place_members(&batch.c, output.parts[PART_A], batch.count);
    run_batch(&batch);
    expect(matrix_same_bits(input.parts[PART_A], problem.given.parts[PART_A]), "changed A");
    for (int k = 0; k < 4; k++) {
        const int32_t info = *member_integers(&input, PART_INFO, k);
        expect(k < 2    ? info == 0
               : k == 2 ? info > 0
                        : info == MEMBER_BAD_PIVOTS,
               "member %d has INFO %d", k, info);
        expect(matrix_same_bits(member_part(&output, PART_A, k),
                                k < 2 ? member_part(&in_place, PART_A, k) : untouched),
               "member %d has the wrong inverse", k);
    }
    matrix_free(untouched);
    members_free(&in_place);
    members_free(&input);
    members_free(&output);
    problem_free(&problem);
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
        for (int t = 0; t < LENGTH(tests); t++) {
            for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
                tests[t].run(&scalars[precision]);
            verdict("%s: %s", units[unit], tests[t].name);
        }
    }
    for (; unit <= VECTORS_AVX512; unit++)
        tap_skip(units[unit], "this CPU lacks it");
    return tap_finish();
}
