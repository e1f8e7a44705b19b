/* Batches whose results are known to the last bit. */
#include "testing/routines/contract/batch/suites.h"
#include "testing/routines/contract/examples.h"
#include "testing/support/expect.h"
#include "testing/support/matrix.h"

#include <inttypes.h>

enum { COUNT = 5, MANY = 65537 };

/* The second of a pair lies between copies of the first. */
struct pair {
    const struct known *known[2];
    struct example example[2];
};

static struct shape shape_of(const struct pair *pair, enum task task)
{
    const struct view a = pair->example[0].a;
    return (struct shape){task, a.type, a.rows, a.cols, COUNT, a.cols, TRANSPOSE_NONE};
}

/* Not by member_pose, since OpenBLAS cannot factor every example. A solve gets B = A. */
static struct members posed(const struct pair *pair, enum task task)
{
    const struct members given = members_create(shape_of(pair, task));
    for (int k = 0; k < COUNT; k++) {
        const struct example *example = &pair->example[k % 2];
        const bool from_factors = task == TASK_GETRI || task == TASK_GETRS;
        matrix_copy(member_part(&given, PART_A, k), from_factors ? example->factors : example->a);
        for (int64_t i = 0; i < example->a.rows && from_factors; i++)
            member_integers(&given, PART_IPIV, k)[i] = example->pivots[i];
        if (task == TASK_GETRS)
            matrix_copy(member_part(&given, PART_B, k), example->a);
    }
    return given;
}

static bool is_identity(struct view a)
{
    const struct view identity = matrix_identity(a.type, a.rows);
    const bool is_equal = matrix_equal(a, identity);
    matrix_free(identity);
    return is_equal;
}

static void check_pair(const struct batch_route *route, const struct pair *pair, enum task task)
{
    const struct members given = posed(pair, task), result = attempt(route, &given, next_seed());
    bool is_right = true;
    for (int k = 0; k < COUNT && is_right; k++) {
        const struct example *example = &pair->example[k % 2];
        const struct original original = {pair->known[k % 2]->name, example->a, true};
        if (task == TASK_GETRF)
            is_right = judge_factors(&result, k, original.name, example->factors, example->pivots,
                                     NULL, example->info);
        else if (task == TASK_GETRS)
            is_right = expect(is_identity(member_part(&result, PART_B, k)),
                              "member %d (%s): A X = A gives no identity", k, original.name);
        else
            is_right = judge_member(&given, &result, k, &original);
    }
    members_free(&given);
    members_free(&result);
}

static void check_known(const struct batch_route *route, const struct known *known,
                        const struct scalar *type, struct placement placement)
{
    const struct known *regular = &known_answers[0];
    const bool is_alike = known->rows == regular->rows && known->cols == regular->cols;
    struct pair pair = {.known = {is_alike ? regular : known, known}};
    for (int i = 0; i < 2; i++)
        pair.example[i] = example_embed(pair.known[i], type, placement);
    check_pair(route, &pair, TASK_GETRF);
    if (known->rows == known->cols && known->scaling == UNSCALED) {
        check_pair(route, &pair, TASK_GETRI);
        check_pair(route, &pair, TASK_GEINV);
    }
    if (known->rows == known->cols && known->scaling != UNSCALED)
        check_pair(route, &pair, TASK_GETRS);
    for (int i = 0; i < 2; i++)
        example_free(&pair.example[i]);
}

void test_known_members(const struct batch_route *route)
{
    static const struct placement placements[] = {{0, 1}, {3, 7}, {15, 13}, {10, 40}};
    for (int p = 0; p < LENGTH(placements); p++) {
        for (int i = 0; i < known_answer_count; i++)
            for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
                if ((type->components == 2 || !known_answers[i].only_complex) &&
                    (route->is_thorough || p == 0 ||
                     (p + i) % PRECISION_COUNT == (int)type->precision))
                    check_known(route, &known_answers[i], type, placements[p]);
        verdict("known answers at rows %d + %d i: %s", placements[p].first, placements[p].stride,
                route->name);
    }
}

/* Member k is 2^(k mod 8) G, and its solution (1, 2, 3). */
static void check_many_systems(const struct batch_route *route, const struct scalar *type)
{
    static const double sums[] = {5, 14, 21};
    struct shape shape = {TASK_GETRF, type, 3, 3, MANY, 1, TRANSPOSE_NONE};
    const struct members matrices = members_create(shape);
    shape.task = TASK_GETRS;
    const struct members systems = members_create(shape);
    for (int64_t k = 0; k < MANY; k++)
        for (int i = 0; i < 3; i++) {
            const double scale = 1 << k % 8;
            matrix_set(systems.parts[PART_B], i, k, scale * sums[i]);
            for (int j = 0; j < 3; j++)
                matrix_set(matrices.parts[PART_A], i, 3 * k + j, scale * known_answers[0].a[i][j]);
        }
    const struct members factored = attempt(route, &matrices, next_seed());
    matrix_copy(systems.parts[PART_A], factored.parts[PART_A]);
    matrix_copy(systems.parts[PART_IPIV], factored.parts[PART_IPIV]);
    const struct members solved = attempt(route, &systems, next_seed());

    bool is_right = true;
    for (int64_t k = 0; k < MANY && is_right; k++) {
        is_right = *member_integers(&factored, PART_INFO, k) == 0 &&
                   *member_integers(&solved, PART_INFO, k) == 0;
        for (int i = 0; i < 3; i++)
            is_right &= matrix_get(solved.parts[PART_B], i, k) == i + 1;
        expect(is_right, "member %" PRId64 ": an INFO or the solution is wrong", k);
    }
    members_free(&matrices);
    members_free(&systems);
    members_free(&factored);
    members_free(&solved);
}

void test_many_exact_systems(const struct batch_route *route)
{
    const enum precision sample = next_seed() % PRECISION_COUNT;
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
        if (route->is_thorough || type->precision == sample)
            check_many_systems(route, type);
    verdict("%d systems are solved exactly: %s", MANY, route->name);
}

static void check_empty(const struct batch_route *route, struct shape shape)
{
    const struct members given = members_create(shape);
    for (int64_t k = 0; k < shape.count && task_has(shape.task, PART_B); k++)
        for (int32_t i = 0; i < shape.rows; i++)
            for (enum part part = PART_IPIV; task_has(shape.task, part) && part <= PART_JPIV;
                 part++)
                member_integers(&given, part, k)[i] = i + 1;
    const struct members result = attempt(route, &given, next_seed());
    for (int64_t k = 0; k < shape.count; k++) {
        const int info = *member_integers(&result, PART_INFO, k);
        if (!expect(info == 0, "member %" PRId64 ": INFO is %d", k, info))
            break;
    }
    members_free(&given);
    members_free(&result);
}

void test_empty_members(const struct batch_route *route)
{
    for (enum task task = 0; task < TASK_COUNT; task++)
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
            check_empty(route, (struct shape){task, type, 0, 0, 37, 2, TRANSPOSE_NONE});
            check_empty(route, (struct shape){task, type, 4, 4, 0, 2, TRANSPOSE_NONE});
            if (task_has(task, PART_B))
                check_empty(route, (struct shape){task, type, 4, 4, 37, 0, TRANSPOSE_NONE});
            if (!task_is_square(task)) {
                check_empty(route, (struct shape){task, type, 0, 40, 3, 0, TRANSPOSE_NONE});
                check_empty(route, (struct shape){task, type, 5, 0, 3, 0, TRANSPOSE_NONE});
            }
        }
    verdict("empty members get INFO 0, and an empty batch nothing: %s", route->name);
}
