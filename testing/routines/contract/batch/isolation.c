/* A batch is run clean, with some members spoilt, and clean again. No other bit may change. */
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/random.h"

#include <complex.h>
#include <math.h>

enum harm {
    HARM_ALL_NAN,
    HARM_ZERO_COLUMN,
    HARM_ONE_NAN,
    HARM_INFINITIES,
    HARM_GROWTH, /* which an inverse may answer with another method */
    HARM_PIVOT_LOW,
    HARM_PIVOT_HIGH,
    HARM_PIVOT_WILD,
    HARM_COUNT
};

/* Every third member is spoilt, the first and the last among them. */
enum { SPACING = 3, COUNT = SPACING * (HARM_COUNT - 1) + 1 };

static const char *const harm_names[HARM_COUNT] = {"all NaN",      "a zero column", "a NaN",
                                                   "infinities",   "sweep_killer",  "a low pivot",
                                                   "a high pivot", "a wild pivot"};

static bool reads_pivots(enum task task)
{
    return task_has(task, PART_IPIV) && !task_factors(task);
}

static void spoil_pivot(const struct members *members, int k, enum harm harm, uint64_t seed)
{
    const int32_t n = (int32_t)members->shape.rows, at = (int32_t)random_integer(&seed, 0, n - 1);
    const bool in_columns = task_has(members->shape.task, PART_JPIV) && random_integer(&seed, 0, 1);
    int32_t *pivot = member_integers(members, in_columns ? PART_JPIV : PART_IPIV, k) + at;
    if (harm == HARM_PIVOT_WILD)
        *pivot = at % 2 ? INT32_MAX : INT32_MIN;
    else
        *pivot = harm == HARM_PIVOT_LOW ? at : n + 1;
}

static void spoil(const struct members *members, int k, enum harm harm)
{
    const struct view a = member_part(members, PART_A, k);
    const int64_t n = a.rows;
    if (harm == HARM_ALL_NAN) {
        matrix_fill(a, CMPLX(NAN, NAN));
    } else if (harm == HARM_ZERO_COLUMN) {
        matrix_fill(view_cols(a, n / 2, n / 2 + 1), 0);
    } else if (harm == HARM_ONE_NAN) {
        matrix_set(a, n / 3, n / 4, NAN);
    } else if (harm == HARM_INFINITIES) {
        matrix_set(a, n - 1, n / 2, INFINITY);
        matrix_set(a, n / 2, n / 2, -INFINITY);
    } else if (harm == HARM_GROWTH) {
        const struct view steep = family_matrix(FAMILY_SWEEP_KILLER, a.type, n, n, next_seed());
        member_pose(members, k, steep, next_seed());
        matrix_free(steep);
    } else if (reads_pivots(members->shape.task)) {
        spoil_pivot(members, k, harm, next_seed());
    }
}

static bool judge_victim(const struct members *given, const struct members *result, int k,
                         enum harm harm)
{
    const struct shape *shape = &given->shape;
    const char *name = harm_names[harm];
    const int info = *member_integers(result, PART_INFO, k);
    if (harm >= HARM_PIVOT_LOW && reads_pivots(shape->task)) {
        const enum part output = task_has(shape->task, PART_B) ? PART_B : PART_A;
        return expect(info == -1, "member %d (%s): INFO is %d", k, name, info) &&
               expect(
                   matrix_same_bits(member_part(given, output, k), member_part(result, output, k)),
                   "member %d (%s): %s changed", k, name, part_name(output));
    }
    if (harm != HARM_ZERO_COLUMN)
        return judge_ranges(result, k, name);
    int right = (int)shape->rows / 2 + 1;
    if (task_has(shape->task, PART_B))
        right = 0; /* as in LAPACK, a solve does not look */
    else if (task_has(shape->task, PART_JPIV))
        right = (int)shape->rows;
    return expect(info == right, "member %d (%s): INFO is %d, not %d", k, name, info, right) &&
           expect(task_factors(shape->task) || matrix_same_bits(member_part(given, PART_A, k),
                                                                member_part(result, PART_A, k)),
                  "member %d (%s): A changed", k, name);
}

static bool is_same(const struct members *first, const struct members *later, int k,
                    const char *when)
{
    const char *difference = member_difference(first, k, later, k);
    return expect(!difference, "member %d: other bits in %s %s", k, difference, when);
}

static void check_isolation(const struct batch_route *route, struct shape shape)
{
    struct original originals[MOST_ORIGINALS];
    for (int k = 0; k < MOST_ORIGINALS; k++)
        originals[k] = (struct original){
            "random", family_matrix(FAMILY_RANDOM, shape.type, shape.rows, shape.cols, next_seed()),
            false};
    const struct problem problem = problem_from(shape, originals, MOST_ORIGINALS, next_seed());
    const struct members spoilt = members_create(shape);
    for (int k = 0; k < COUNT; k++) {
        member_copy(&spoilt, k, &problem.given, k);
        if (k % SPACING == 0)
            spoil(&spoilt, k, k / SPACING);
    }

    const uint64_t seed = next_seed(); /* the others give another schedule, but this arrangement */
    const struct members first = attempt(route, &problem.given, seed);
    const struct members harmed = attempt(route, &spoilt, seed + ARRANGEMENT_COUNT);
    const struct members again = attempt(route, &problem.given, seed - ARRANGEMENT_COUNT);
    bool is_right = true;
    for (int k = 0; k < COUNT && is_right; k++)
        is_right = is_same(&first, &again, k, "on a repeat") &&
                   (k % SPACING == 0 ? judge_victim(&spoilt, &harmed, k, k / SPACING)
                                     : is_same(&first, &harmed, k, "beside a spoilt member"));
    problem_judge(&problem, route, first);
    members_free(&spoilt);
    members_free(&harmed);
    members_free(&again);
    problem_free(&problem);
}

void test_isolation(const struct batch_route *route)
{
    static const int orders[] = {1, 2, 4, 7, 13, 24, 32, 40, 70};
    for (enum task task = 0; task < TASK_COUNT; task++) {
        for (int i = 0; i < LENGTH(orders); i++) {
            const enum precision sample = next_seed() % PRECISION_COUNT;
            for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
                if (route->is_thorough || type->precision == sample)
                    check_isolation(route, next_shape(task, type, orders[i], COUNT));
        }
        verdict("%s: bad members harm no other, and repeats have the same bits: %s",
                task_name(task), route->name);
    }
}
