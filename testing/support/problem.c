#include "testing/support/problem.h"

#include "testing/support/expect.h"
#include "testing/support/random.h"
#include "testing/support/symmetric.h"
#include "testing/support/variables.h"

#include <stdlib.h>

/* Beyond these, exact members take too long to make or to verify. */
enum { EXACT_ORDER = 130, TIED_WORK = 310 * 310 * 310 };

struct original family_original(enum family family, struct shape shape, uint64_t seed)
{
    return (struct original){family_name(family),
                             .a = family_matrix(family, shape.type, shape.m, shape.n, seed)};
}

struct original tied_original(struct shape shape, int64_t rank, uint64_t seed)
{
    return (struct original){rank < min64(shape.m, shape.n) ? "singular" : "tied",
                             tied_matrix(shape.type, shape.m, shape.n, rank, seed),
                             .is_exact = true};
}

void original_free(const struct original *original)
{
    matrix_free(original->a);
    matrix_free(original->b);
}

void member_pose(const struct arrays *given, int64_t k, const struct original *original,
                 uint64_t seed)
{
    const struct shape *shape = &given->shape;
    const struct test_row *row = &test_rows[shape->routine];
    if (takes(shape->routine, "alpha")) {
        row->pose(given, k, &seed);
        return;
    }
    matrix_copy(member_view(given, OPERAND_A, k), original->a);
    if (row->pose && !original->factors)
        row->pose(given, k, &seed);
    for (int name = 0; name < OPERAND_COUNT && row->pose && original->factors; name++)
        if (name != OPERAND_B && is_input(shape->routine, name))
            matrix_copy(member_view(given, name, k), member_view(original->factors, name, 0));
    if (original->b.type && shape->nrhs > 0) {
        matrix_copy(member_view(given, OPERAND_B, k), original->b);
    } else if (shape->nrhs > 0) {
        const struct view b = right_hand_sides(original->a, shape->trans, shape->nrhs, seed);
        matrix_copy(member_view(given, OPERAND_B, k), b);
        matrix_free(b);
    }
}

struct problem problem_from(struct shape shape, const struct original *originals, int64_t distinct,
                            uint64_t seed)
{
    const struct problem problem = {arrays_create(shape), distinct,
                                    allocate(distinct, sizeof *originals)};
    for (int64_t k = 0; k < distinct; k++) {
        problem.originals[k] = originals[k];
        make_symmetric(&problem.originals[k], test_rows[shape.routine].structure);
    }
    for (int64_t k = 0; k < shape.count; k++) {
        if (k < distinct)
            member_pose(&problem.given, k, &problem.originals[k], random_bits(&seed));
        else
            member_copy(&problem.given, k, &problem.given, k % distinct);
    }
    return problem;
}

struct problem problem_of(struct shape shape, struct original original)
{
    original.a = matrix_clone(original.a);
    shape.type = original.a.type;
    shape.m = original.a.rows;
    shape.n = original.a.cols;
    shape.count = max64(shape.count, 1);
    if (original.b.type) {
        original.b = matrix_clone(original.b);
        shape.nrhs = original.b.cols;
    }
    return problem_from(shape, &original, 1, next_seed());
}

static struct original mixed_original(struct shape shape, int k, bool only_random, uint64_t seed)
{
    const int64_t steps = min64(shape.m, shape.n);
    if (k == 1 && !only_random)
        return tied_original(shape, steps, seed);
    if (k == 2 && !only_random && !has_operand(shape.routine, OPERAND_B)) {
        const int64_t rank = random_integer(&seed, 0, steps - 1);
        return tied_original(shape, rank, seed);
    }
    const bool is_exact = k == 3 && shape.n <= shape.m && shape.m <= EXACT_ORDER;
    struct original original =
        family_original(is_exact ? FAMILY_EXACT : FAMILY_RANDOM, shape, seed);
    original.is_exact = is_exact && !has_operand(shape.routine, OPERAND_JPIV);
    return original;
}

struct problem problem_mixed(struct shape shape, uint64_t seed)
{
    const bool only_random = shape.m * shape.n * min64(shape.m, shape.n) > TIED_WORK;
    const bool is_large = max64(shape.m, shape.n) > EXACT_ORDER;
    const int distinct = (int)min64(shape.count, is_large ? 3 - only_random : MIXED_ORIGINALS);
    struct original originals[MIXED_ORIGINALS];
    for (int k = 0; k < distinct; k++)
        originals[k] = mixed_original(shape, k, only_random, random_bits(&seed));
    return problem_from(shape, originals, distinct, seed);
}

void problem_free(const struct problem *problem)
{
    arrays_free(&problem->given);
    for (int64_t k = 0; k < problem->distinct; k++)
        original_free(&problem->originals[k]);
    free(problem->originals);
}

bool problem_verify(const struct problem *problem, const struct arrays *result, bool is_one_launch)
{
    for (int64_t k = 0; k < result->shape.count; k++) {
        const int64_t twin = k % problem->distinct;
        const char *difference = k == twin ? NULL : member_difference(result, k, result, twin);
        if (k != twin && !difference)
            continue;
        if (!verify_member(&problem->given, result, k, &problem->originals[twin]) ||
            !expect(!difference || !is_one_launch, "member %ld differs in %s from its twin %ld",
                    (long)k, difference, (long)twin))
            return false;
    }
    return true;
}

uint64_t next_seed(void)
{
    static _Atomic uint64_t calls;
    uint64_t state = ((uint64_t)test_number("TEST_SEED", 0) << 32) + calls++;
    return random_bits(&state);
}

struct shape next_shape(enum routine routine, const struct scalar *type, int64_t n, int64_t count)
{
    static const int64_t widths[] = {1, 2, 5, 37};
    uint64_t seed = next_seed();
    const int64_t nrhs = widths[random_integer(&seed, 0, 3)];
    struct shape shape = {
        routine, type, n, n, count, nrhs, .trans = random_integer(&seed, 0, TRANSPOSE_CONJUGATE)};
    shape.options.uplo = (enum uplo)random_integer(&seed, UPLO_UPPER, UPLO_LOWER);
    return shape;
}
