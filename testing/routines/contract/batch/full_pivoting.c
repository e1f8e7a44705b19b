/* The rules by which getrf_full and getc2 choose, and replace, their pivots. */
#include "testing/routines/contract/batch/plain_full.h"
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/reference.h"

#include <complex.h>
#include <math.h>

/* The last is for the whole GPU, and only a thorough route takes it. */
static const int orders[] = {3, 7, 13, 32, 40, 70, 200};

struct contest {
    const char *name;
    double _Complex a[3][3];
    int winners[3][2]; /* row and column from 0, for getrf, getrf_full and getc2 */
    bool only_complex;
    bool is_close; /* the 4 in the middle row is one unit in the last place larger */
};

/* clang-format off */
static const struct contest contests[] = {
    {"10 in a corner",   {{1, 4, 7}, {2, 5, 8}, {3, 6, 10}},    .winners = {{2, 0}, {2, 2}, {2, 2}}},
    {"a tie",            {{1, 4, -4}, {4, 2, 4}, {-4, 4, 3}},   .winners = {{1, 0}, {0, 1}, {2, 1}}},
    {"a tie but for a bit", {{4, 1, 2}, {4, 2, 1}, {4, 3, 1}},  .winners = {{1, 0}, {1, 0}, {1, 0}},
     .is_close = true},
    {"3+4i against 4.5", {{1, 4.5, 2}, {3 + 4 * I, 2, 1}, {4.5, 1, 3}},
     .winners = {{1, 0}, {1, 0}, {1, 0}}, .only_complex = true},
    {"3+4i against 5.5", {{5.5, 1, 2}, {3 + 4 * I, 2, 1}, {2, 1, 3}},
     .winners = {{1, 0}, {1, 0}, {0, 0}}, .only_complex = true},
};
/* clang-format on */

typedef void case_check(const struct batch_route *, struct shape);

static void for_each_order(const struct batch_route *route, enum task task, case_check *check)
{
    for (int i = 0; i < LENGTH(orders) - !route->is_thorough; i++) {
        const int count = route->getc2 || i == LENGTH(orders) - 1 ? 1 : 3;
        const enum precision sample = next_seed() % PRECISION_COUNT;
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
            if (route->is_thorough || i == 0 || type->precision == sample)
                check(route, next_shape(task, type, orders[i], count));
    }
}

static int spread(int index, int64_t n)
{
    return (int)(index * (n - 1) / 2);
}

/* The contest lies in the first, middle and last rows and columns of a fainter matrix. */
static struct view arena(const struct contest *contest, const struct scalar *type, int64_t n)
{
    const struct view a = family_matrix(FAMILY_RANDOM, type, n, n, next_seed());
    matrix_scale(a, 0.5);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            matrix_set(a, spread(i, n), spread(j, n), contest->a[i][j]);
    if (contest->is_close)
        matrix_set(a, spread(1, n), 0, 4 * (1 + 2 * type->epsilon));
    return a;
}

static void check_contests(const struct batch_route *route, struct shape shape)
{
    for (const struct contest *contest = contests; contest < contests + LENGTH(contests);
         contest++) {
        if (contest->only_complex && shape.type->components == 1)
            continue;
        const struct original original = {contest->name, arena(contest, shape.type, shape.rows),
                                          false};
        const struct problem problem = problem_from(shape, &original, 1, 0);
        const struct members result = attempt(route, &problem.given, next_seed());
        const int row = *member_integers(&result, PART_IPIV, 0);
        const int col =
            task_has(shape.task, PART_JPIV) ? *member_integers(&result, PART_JPIV, 0) : 1;
        const int right_row = spread(contest->winners[shape.task][0], shape.rows) + 1;
        const int right_col = spread(contest->winners[shape.task][1], shape.rows) + 1;
        expect(row == right_row && col == right_col,
               "%s: the first pivot is A(%d,%d), not A(%d,%d)", contest->name, row, col, right_row,
               right_col);
        problem_judge(&problem, route, result);
        problem_free(&problem);
    }
}

static void check_tied(const struct batch_route *route, struct shape shape, const char *name,
                       int64_t rank, double scale)
{
    const struct original original = {
        name, tied_matrix(shape.type, shape.rows, shape.cols, rank, next_seed()), true};
    matrix_scale(original.a, scale);
    const struct problem problem = problem_from(shape, &original, 1, 0);
    const struct members result = attempt(route, &problem.given, next_seed());
    const int info = *member_integers(&result, PART_INFO, 0);
    if (shape.task == TASK_GETRF_FULL)
        expect(info == (rank < shape.rows ? rank + 1 : 0), "%s: INFO is %d at rank %d", name, info,
               (int)rank);
    problem_judge(&problem, route, result);
    problem_free(&problem);
}

static void check_ranks_and_scales(const struct batch_route *route, struct shape shape)
{
    const bool is_double = shape.type->is_double;
    const int64_t n = shape.rows;
    check_tied(route, shape, "zero", 0, 1);
    check_tied(route, shape, "half rank", n / 2, 1);
    check_tied(route, shape, "one short of full rank", n - 1, 1);
    check_tied(route, shape, "squares overflow", n, is_double ? 0x1p1000 : 0x1p100);
    check_tied(route, shape, "squares underflow", n, is_double ? 0x1p-900 : 0x1p-90);
    if (shape.task == TASK_GETRF_FULL)
        check_tied(route, shape, "subnormal", n, is_double ? 0x1p-1060 : 0x1p-140);
}

void test_pivot_choice(const struct batch_route *route)
{
    for (enum task task = route->getc2 ? TASK_GETC2 : TASK_GETRF; task <= TASK_GETC2; task++) {
        for_each_order(route, task, check_contests);
        if (task != TASK_GETRF)
            for_each_order(route, task, check_ranks_and_scales);
        verdict("%s's pivots under ties, low rank and extreme scales: %s", task_name(task),
                route->name);
    }
}

/* One entry in each row and column, all different, from `largest` down to far below smin. The
 * third is smin itself. With no ties, any release of LAPACK gives the same. */
static void check_graded(const struct batch_route *route, struct shape shape, double largest)
{
    const int64_t n = shape.rows;
    const struct view a = matrix_zero(shape.type, n, n);
    const double least = least_pivot(shape.type, largest);
    for (int64_t k = 0; k < n; k++) {
        double size = k == 0 ? largest : fmin(least, largest) * (double)(n - k) / (double)n;
        if (largest > least && (k == 1 || k == 2) && n > 3)
            size = least * (double)(3 - k);
        matrix_set(a, (k + n / 3) % n, n - 1 - k, k % 2 ? size : -size);
    }
    const struct members given = members_create(shape), right = members_create(shape);
    for (int64_t k = 0; k < shape.count; k++)
        member_pose(&given, k, a, 0);
    int32_t *ipiv = member_integers(&right, PART_IPIV, 0),
            *jpiv = member_integers(&right, PART_JPIV, 0);
    const int info = reference_getc2(a, ipiv, jpiv);
    const struct members result = attempt(route, &given, next_seed());
    for (int64_t k = 0; k < shape.count; k++)
        if (!judge_factors(&result, k, "graded", a, ipiv, jpiv, info))
            break;
    matrix_free(a);
    members_free(&given);
    members_free(&right);
    members_free(&result);
}

static void check_small_pivots(const struct batch_route *route, struct shape shape)
{
    const double floor = least_pivot(shape.type, 0);
    check_graded(route, shape, 3);
    check_graded(route, shape, 16 * floor);
    check_graded(route, shape, floor / 16);
}

static void check_all_nan(const struct batch_route *route, struct shape shape)
{
    const struct members given = members_create(shape);
    matrix_fill(given.parts[PART_A], CMPLX(NAN, NAN));
    const struct members result = attempt(route, &given, next_seed());
    for (int64_t k = 0; k < shape.count; k++)
        judge_ranges(&result, k, "all NaN");
    members_free(&given);
    members_free(&result);
}

void test_getc2_rules(const struct batch_route *route)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct shape shape = next_shape(TASK_GETC2, type, 1, route->getc2 ? 1 : 3);
        check_small_pivots(route, shape);
        check_graded(route, shape, 0);
    }
    for_each_order(route, TASK_GETC2, check_small_pivots);
    verdict("getc2 replaces small pivots as LAPACK does: %s", route->name);
    for_each_order(route, TASK_GETC2, check_all_nan);
    verdict("getc2 survives a matrix of NaN: %s", route->name);
}

static void check_solve_after(const struct batch_route *route, struct shape shape)
{
    const struct original original = {
        "random", family_matrix(FAMILY_RANDOM, shape.type, shape.rows, shape.cols, next_seed()),
        false};
    const struct members matrices = members_create(shape);
    for (int64_t k = 0; k < shape.count; k++)
        member_pose(&matrices, k, original.a, 0);
    const struct members factored = attempt(route, &matrices, next_seed());

    shape.task = TASK_GETRS_FULL;
    const struct problem problem = problem_from(shape, &original, 1, next_seed());
    static const enum part factors[] = {PART_A, PART_IPIV, PART_JPIV};
    for (int i = 0; i < LENGTH(factors); i++)
        matrix_copy(problem.given.parts[factors[i]], factored.parts[factors[i]]);
    problem_check(problem, route, next_seed());
    members_free(&matrices);
    members_free(&factored);
}

void test_solves_after_full_pivoting(const struct batch_route *route)
{
    for_each_order(route, TASK_GETRF_FULL, check_solve_after);
    for_each_order(route, TASK_GETC2, check_solve_after);
    verdict("getrs_full takes the factors of getrf_full and getc2: %s", route->name);
}
