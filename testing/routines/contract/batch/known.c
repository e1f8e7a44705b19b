/* Batches whose results are known to the last bit. */
#include "testing/routines/contract/batch/suites.h"
#include "testing/routines/contract/examples.h"
#include "testing/support/expect.h"

#include <inttypes.h>

enum { COUNT = 5, MANY = 65537 };

/* With B = A, which leaves nothing to round. */
static void check_solves(const struct route *route, struct problem problem)
{
    const struct arrays result = route_call(route, &problem.given);
    const struct view identity = matrix_identity(result.shape.type, result.shape.n);
    for (int k = 0; k < COUNT; k++)
        expect(matrix_equal(member_view(&result, OPERAND_B, k), identity),
               "member %d (%s): A X = A gives no identity", k, problem.originals[k % 2].name);
    matrix_free(identity);
    arrays_free(&result);
    problem_free(&problem);
}

/* The second example lies between copies of the first. */
static struct problem posed(enum routine routine, const struct original examples[2])
{
    struct original pair[2] = {examples[0], examples[1]};
    for (int i = 0; i < 2; i++) {
        pair[i].a = matrix_clone(examples[i].a);
        pair[i].b = matrix_clone(examples[i].a);
    }
    const struct view a = pair->a;
    return problem_from((struct shape){routine, a.type, a.rows, a.cols, COUNT, .nrhs = a.cols},
                        pair, 2, 0);
}

static void check_known(const struct route *route, const struct known *known,
                        const struct scalar *type, struct embedding embedding)
{
    const struct known *regular = &known_answers[0];
    const bool is_alike = known->rows == regular->rows && known->cols == regular->cols;
    const struct original examples[2] = {example_embed(is_alike ? regular : known, type, embedding),
                                         example_embed(known, type, embedding)};
    route_check(route, posed(ROUTINE_GETRF, examples));
    if (known->rows == known->cols && known->scaling == UNSCALED) {
        route_check(route, posed(ROUTINE_GETRI, examples));
        route_check(route, posed(ROUTINE_GEINV, examples));
    }
    if (known->rows == known->cols && known->scaling != UNSCALED)
        check_solves(route, posed(ROUTINE_GETRS, examples));
    for (int i = 0; i < 2; i++)
        example_free(&examples[i]);
}

void test_known_members(const struct route *route)
{
    static const struct embedding embeddings[] = {{0, 1}, {3, 7}, {15, 13}, {10, 40}};
    for (int p = 0; p < COUNT_OF(embeddings); p++) {
        for (int i = 0; i < known_answer_count; i++)
            for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
                if ((type->components == 2 || !known_answers[i].only_complex) &&
                    (route->is_thorough || p == 0 ||
                     (p + i) % PRECISION_COUNT == (int)type->precision))
                    check_known(route, &known_answers[i], type, embeddings[p]);
        verdict("known answers at rows %d + %d i: %s", embeddings[p].first, embeddings[p].stride,
                route_name(route));
    }
}

/* Member k is 2^(k mod 8) G, and its solution (1, 2, 3). */
static void check_many_systems(const struct route *route, const struct scalar *type)
{
    static const double sums[] = {5, 14, 21};
    struct shape shape = {ROUTINE_GETRF, type, 3, 3, MANY, .nrhs = 1};
    const struct arrays matrices = arrays_create(shape);
    shape.routine = ROUTINE_GETRS;
    const struct arrays systems = arrays_create(shape);
    for (int64_t k = 0; k < MANY; k++)
        for (int i = 0; i < 3; i++) {
            const double scale = 1 << k % 8;
            matrix_set(all_members(&systems, OPERAND_B), i, k, scale * sums[i]);
            for (int j = 0; j < 3; j++)
                matrix_set(all_members(&matrices, OPERAND_A), i, 3 * k + j,
                           scale * known_answers[0].a[i][j]);
        }
    const struct arrays factored = route_call(route, &matrices);
    matrix_copy(all_members(&systems, OPERAND_A), all_members(&factored, OPERAND_A));
    matrix_copy(all_members(&systems, OPERAND_IPIV), all_members(&factored, OPERAND_IPIV));
    const struct arrays solved = route_call(route, &systems);

    bool is_right = true;
    for (int64_t k = 0; k < MANY && is_right; k++) {
        is_right = member_info(&factored, k) == 0 && member_info(&solved, k) == 0;
        for (int i = 0; i < 3; i++)
            is_right &= matrix_get(all_members(&solved, OPERAND_B), i, k) == i + 1;
        expect(is_right, "member %" PRId64 ": an INFO or the solution is wrong", k);
    }
    arrays_free(&matrices);
    arrays_free(&systems);
    arrays_free(&factored);
    arrays_free(&solved);
}

void test_many_exact_systems(const struct route *route)
{
    const enum precision sample = next_seed() % PRECISION_COUNT;
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
        if (route->is_thorough || type->precision == sample)
            check_many_systems(route, type);
    verdict("%d systems are solved exactly: %s", MANY, route_name(route));
}

void test_empty_members(const struct route *route)
{
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++)
        for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
            route_check_empty(route, (struct shape){routine, type, 0, 0, 37, .nrhs = 2});
            route_check_empty(route, (struct shape){routine, type, 4, 4, 0, .nrhs = 2});
            if (has_operand(routine, OPERAND_B))
                route_check_empty(route, (struct shape){routine, type, 4, 4, 37, .nrhs = 0});
            if (!is_square(routine)) {
                route_check_empty(route, (struct shape){routine, type, 0, 40, 3, .nrhs = 0});
                route_check_empty(route, (struct shape){routine, type, 5, 0, 3, .nrhs = 0});
            }
        }
    verdict("empty members get INFO 0, and an empty batch nothing: %s", route_name(route));
}
