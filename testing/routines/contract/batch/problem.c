#include "testing/routines/contract/batch/problem.h"

#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/random.h"
#include "testing/support/variables.h"

#include <inttypes.h>

/* Beyond these, exact members take too long to make or to judge. */
enum { EXACT_ORDER = 130, TIED_WORK = 310 * 310 * 310 };

struct problem problem_from(struct shape shape, const struct original *originals, int distinct,
                            uint64_t seed)
{
    struct problem problem = {.given = members_create(shape), .distinct = distinct};
    for (int k = 0; k < distinct; k++)
        problem.originals[k] = originals[k];
    for (int64_t k = 0; k < shape.count; k++) {
        if (k < distinct)
            member_pose(&problem.given, k, originals[k].a, random_bits(&seed));
        else
            member_copy(&problem.given, k, &problem.given, k % distinct);
    }
    return problem;
}

static struct original mixed_original(struct shape shape, int k, bool only_random, uint64_t seed)
{
    const int64_t m = shape.rows, n = shape.cols, steps = min64(m, n);
    if (k == 1 && !only_random)
        return (struct original){"tied", tied_matrix(shape.type, m, n, steps, seed), true};
    if (k == 2 && !only_random && !task_has(shape.task, PART_B)) {
        const int64_t rank = random_integer(&seed, 0, steps - 1);
        return (struct original){"singular", tied_matrix(shape.type, m, n, rank, seed), true};
    }
    if (k == 3 && n <= m && m <= EXACT_ORDER)
        return (struct original){"exact", family_matrix(FAMILY_EXACT, shape.type, m, n, seed),
                                 !task_has(shape.task, PART_JPIV)};
    return (struct original){"random", family_matrix(FAMILY_RANDOM, shape.type, m, n, seed), false};
}

struct problem problem_mixed(struct shape shape, uint64_t seed)
{
    const bool only_random = shape.rows * shape.cols * min64(shape.rows, shape.cols) > TIED_WORK;
    const bool is_large = max64(shape.rows, shape.cols) > EXACT_ORDER;
    const int distinct = (int)min64(shape.count, is_large ? 3 - only_random : MOST_ORIGINALS);
    struct original originals[MOST_ORIGINALS];
    for (int k = 0; k < distinct; k++)
        originals[k] = mixed_original(shape, k, only_random, random_bits(&seed));
    return problem_from(shape, originals, distinct, seed);
}

void problem_free(const struct problem *problem)
{
    members_free(&problem->given);
    for (int k = 0; k < problem->distinct; k++)
        matrix_free(problem->originals[k].a);
}

/* A batch that is cut into chunks may go more than one way, and round differently. */
static bool is_one_launch(const struct batch_route *route)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        if (route->whereabouts.parts[part] != PLACE_DEVICE)
            return false;
    return route->whereabouts.tables == PLACE_DEVICE;
}

void problem_judge(const struct problem *problem, const struct batch_route *route,
                   struct members result)
{
    for (int64_t k = 0; k < result.shape.count; k++) {
        const int64_t twin = k % problem->distinct;
        const char *difference = member_difference(&result, k, &result, twin);
        if (k != twin && !difference)
            continue;
        if (!judge_member(&problem->given, &result, k, &problem->originals[twin]) ||
            !expect(!difference || !is_one_launch(route),
                    "member %" PRId64 " differs in %s from its twin %" PRId64, k, difference, twin))
            break;
    }
    members_free(&result);
}

void problem_check(struct problem problem, const struct batch_route *route, uint64_t seed)
{
    problem_judge(&problem, route, attempt(route, &problem.given, seed));
    problem_free(&problem);
}

uint64_t next_seed(void)
{
    static uint64_t calls;
    uint64_t state = ((uint64_t)test_number("TEST_SEED", 0) << 32) + calls++;
    return random_bits(&state);
}

struct shape next_shape(enum task task, const struct scalar *type, int64_t n, int64_t count)
{
    static const int64_t widths[] = {1, 2, 5, 37};
    uint64_t seed = next_seed();
    const int64_t nrhs = widths[random_integer(&seed, 0, 3)];
    return (struct shape){
        task, type, n, n, count, nrhs, random_integer(&seed, 0, TRANSPOSE_CONJUGATE)};
}
