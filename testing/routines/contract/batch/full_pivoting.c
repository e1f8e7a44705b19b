/* The rules by which getrf_full and getc2 choose, and replace, their pivots. */
#include "base/cmplx.h"
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/expect.h"
#include "testing/support/reference.h"

#include <math.h>

/* The last is for the whole GPU, and only a thorough route takes it. */
static const int orders[] = {3, 7, 13, 32, 40, 70, 200};

struct search {
    const char *name;
    double _Complex a[3][3];
    int pivots[3][2]; /* row and column from 0, for getrf, getrf_full and getc2 */
    bool only_complex;
    bool is_close; /* the 4 in the middle row is one unit in the last place larger */
};

/* clang-format off */
static const struct search searches[] = {
    {"10 in a corner",   {{1, 4, 7}, {2, 5, 8}, {3, 6, 10}},    .pivots = {{2, 0}, {2, 2}, {2, 2}}},
    {"a tie",            {{1, 4, -4}, {4, 2, 4}, {-4, 4, 3}},   .pivots = {{1, 0}, {0, 1}, {2, 1}}},
    {"a tie but for a bit", {{4, 1, 2}, {4, 2, 1}, {4, 3, 1}},  .pivots = {{1, 0}, {1, 0}, {1, 0}},
     .is_close = true},
    {"3+4i against 4.5", {{1, 4.5, 2}, {3 + 4 * I, 2, 1}, {4.5, 1, 3}},
     .pivots = {{1, 0}, {1, 0}, {1, 0}}, .only_complex = true},
    {"3+4i against 5.5", {{5.5, 1, 2}, {3 + 4 * I, 2, 1}, {2, 1, 3}},
     .pivots = {{1, 0}, {1, 0}, {0, 0}}, .only_complex = true},
};
/* clang-format on */

static const enum routine factorings[] = {ROUTINE_GETRF, ROUTINE_GETRF_FULL, ROUTINE_GETC2};

typedef void case_check(const struct route *, struct shape);

static void for_each_order(const struct route *route, enum routine routine, case_check *check)
{
    for (int i = 0; i < COUNT_OF(orders) - !route->is_thorough; i++) {
        const int count = route->entry != ENTRY_BATCH || i == COUNT_OF(orders) - 1 ? 1 : 3;
        const enum precision sample = next_seed() % PRECISION_COUNT;
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
            if (route->is_thorough || i == 0 || type->precision == sample)
                check(route, next_shape(routine, type, orders[i], count));
    }
}

static int spread(int index, int64_t n)
{
    return (int)(index * (n - 1) / 2);
}

/* The candidates lie in the first, middle and last rows and columns of a fainter matrix. */
static struct view embedded(const struct search *search, const struct scalar *type, int64_t n)
{
    const struct view a = family_matrix(FAMILY_RANDOM, type, n, n, next_seed());
    matrix_scale(a, 0.5);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            matrix_set(a, spread(i, n), spread(j, n), search->a[i][j]);
    if (search->is_close)
        matrix_set(a, spread(1, n), 0, 4 * (1 + 2 * type->epsilon));
    return a;
}

static void check_searches(const struct route *route, struct shape shape)
{
    for (const struct search *search = searches; search < searches + COUNT_OF(searches); search++) {
        if (search->only_complex && shape.type->components == 1)
            continue;
        const struct original original = {search->name, .a = embedded(search, shape.type, shape.m)};
        const struct arrays result = route_solve(route, problem_from(shape, &original, 1, 0));
        const int *pivot =
            search->pivots[(shape.routine != ROUTINE_GETRF) + (shape.routine == ROUTINE_GETC2)];
        const int row = *member_integers(&result, OPERAND_IPIV, 0);
        const int col = has_operand(shape.routine, OPERAND_JPIV)
                            ? *member_integers(&result, OPERAND_JPIV, 0)
                            : 1;
        const int right_row = spread(pivot[0], shape.m) + 1;
        const int right_col = spread(pivot[1], shape.m) + 1;
        expect(row == right_row && col == right_col,
               "%s: the first pivot is A(%d,%d), not A(%d,%d)", search->name, row, col, right_row,
               right_col);
        arrays_free(&result);
    }
}

static void check_tied(const struct route *route, struct shape shape, const char *name,
                       int64_t rank, double scale)
{
    struct original original = tied_original(shape, rank, next_seed());
    original.name = name;
    original.has_info = shape.routine == ROUTINE_GETRF_FULL;
    original.info = rank < shape.m ? (int)rank + 1 : 0;
    matrix_scale(original.a, scale);
    route_check(route, problem_from(shape, &original, 1, 0));
}

static void check_ranks_and_scales(const struct route *route, struct shape shape)
{
    const bool is_double = shape.type->is_double;
    const int64_t n = shape.m;
    check_tied(route, shape, "zero", 0, 1);
    check_tied(route, shape, "half rank", n / 2, 1);
    check_tied(route, shape, "one short of full rank", n - 1, 1);
    check_tied(route, shape, "squares overflow", n, is_double ? 0x1p1000 : 0x1p100);
    check_tied(route, shape, "squares underflow", n, is_double ? 0x1p-900 : 0x1p-90);
    if (shape.routine == ROUTINE_GETRF_FULL)
        check_tied(route, shape, "subnormal", n, is_double ? 0x1p-1060 : 0x1p-140);
}

void test_pivot_choice(const struct route *route)
{
    for (int i = 0; i < COUNT_OF(factorings); i++) {
        const enum routine routine = factorings[i];
        if (route->entry != ENTRY_BATCH && routine != ROUTINE_GETC2)
            continue;
        for_each_order(route, routine, check_searches);
        if (routine != ROUTINE_GETRF)
            for_each_order(route, routine, check_ranks_and_scales);
        verdict("%s's pivots under ties, low rank and extreme scales: %s", test_rows[routine].name,
                route_name(route));
    }
}

/* One entry in each row and column, all different, from `largest` down to far below smin. The
 * third is smin itself. With no ties, any release of LAPACK gives the same. */
static void check_graded(const struct route *route, struct shape shape, double largest)
{
    const int64_t n = shape.m;
    const struct view a = matrix_zero(shape.type, n, n);
    const double least = least_pivot(shape.type, largest);
    for (int64_t k = 0; k < n; k++) {
        double size = k == 0 ? largest : fmin(least, largest) * (double)(n - k) / (double)n;
        if (largest > least && (k == 1 || k == 2) && n > 3)
            size = least * (double)(3 - k);
        matrix_set(a, (k + n / 3) % n, n - 1 - k, k % 2 ? size : -size);
    }
    const struct arrays right = arrays_create(shape);
    const struct original original = {"graded", a, .is_exact = true, .factors = &right};
    member_pose(&right, 0, &original, 0);
    *member_integers(&right, OPERAND_INFO, 0) = reference(ROUTINE_GETC2, &right, 0);
    route_check(route, problem_from(shape, &original, 1, 0));
    arrays_free(&right);
}

static void check_small_pivots(const struct route *route, struct shape shape)
{
    const double floor = least_pivot(shape.type, 0);
    check_graded(route, shape, 3);
    check_graded(route, shape, 16 * floor);
    check_graded(route, shape, floor / 16);
}

static void check_all_nan(const struct route *route, struct shape shape)
{
    const struct arrays given = arrays_create(shape);
    matrix_fill(all_members(&given, OPERAND_A), CMPLX(NAN, NAN));
    const struct arrays result = route_call(route, &given);
    for (int64_t k = 0; k < shape.count; k++)
        verify_ranges(&result, k, "all NaN");
    arrays_free(&given);
    arrays_free(&result);
}

void test_getc2_rules(const struct route *route)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        const struct shape shape =
            next_shape(ROUTINE_GETC2, type, 1, route->entry != ENTRY_BATCH ? 1 : 3);
        check_small_pivots(route, shape);
        check_graded(route, shape, 0);
    }
    for_each_order(route, ROUTINE_GETC2, check_small_pivots);
    verdict("getc2 replaces small pivots as LAPACK does: %s", route_name(route));
    for_each_order(route, ROUTINE_GETC2, check_all_nan);
    verdict("getc2 survives a matrix of NaN: %s", route_name(route));
}

static void check_solve_after(const struct route *route, struct shape shape)
{
    const struct original original = family_original(FAMILY_RANDOM, shape, next_seed());
    const struct problem matrices = problem_of(shape, original);
    const struct arrays factored = route_call(route, &matrices.given);

    shape.routine = ROUTINE_GETRS_FULL;
    const struct problem problem = problem_from(shape, &original, 1, next_seed());
    static const enum operand_name factors[] = {OPERAND_A, OPERAND_IPIV, OPERAND_JPIV};
    for (int i = 0; i < COUNT_OF(factors); i++)
        matrix_copy(all_members(&problem.given, factors[i]), all_members(&factored, factors[i]));
    route_check(route, problem);
    problem_free(&matrices);
    arrays_free(&factored);
}

void test_solves_after_full_pivoting(const struct route *route)
{
    for_each_order(route, ROUTINE_GETRF_FULL, check_solve_after);
    for_each_order(route, ROUTINE_GETC2, check_solve_after);
    verdict("getrs_full takes the factors of getrf_full and getc2: %s", route_name(route));
}
