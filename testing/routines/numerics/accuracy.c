#include "testing/routines/numerics/accuracy.h"

#include "testing/support/expect.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"

#include <stdlib.h>

struct problem {
    const struct route *route;
    enum family family;
    struct view a;
    struct view result; /* the size of A, for the routine to work in */
    int32_t *pivots;
    double worst;
};

static void expect_success(const struct problem *problem, int info)
{
    expect(info == 0, "INFO is %d on %s", info, family_name(problem->family));
}

static void score(struct problem *problem, const char *what, double ratio)
{
    expect(ratio < RATIO_LIMIT, "%s scores %.3g on %s: %s", what, ratio,
           family_name(problem->family), last_trial()->line);
    problem->worst = ratio_worst(problem->worst, ratio);
}

static void check_getrf(struct problem *problem, int64_t rows, int64_t cols)
{
    const struct view a = view_cols(view_rows(problem->a, 0, rows), 0, cols);
    const struct view lu = view_cols(view_rows(problem->result, 0, rows), 0, cols);
    matrix_copy(lu, a);
    expect_success(problem, try_getrf(problem->route, lu, problem->pivots));
    score(problem, "P A - L U", ratio_of_factors(a, lu, problem->pivots));
}

/* From the factors in `result`. */
static void check_getrs(struct problem *problem, enum trans op, int64_t count)
{
    const struct view b = right_hand_sides(problem->a, op, count, op), x = matrix_clone(b);
    expect_success(problem, try_getrs(problem->route, op, problem->result, problem->pivots, x));
    score(problem, "A X - B", ratio_of_solution(op, problem->a, x, b));
    matrix_free(b);
    matrix_free(x);
}

/* From the factors in `result`. */
static void check_getri(struct problem *problem)
{
    expect_success(problem, try_getri(problem->route, problem->result, problem->pivots));
    score(problem, "I - X A", ratio_of_inverse(problem->a, problem->result));
}

/* Frees B. */
static void check_gesv(struct problem *problem, struct view b)
{
    const struct view x = matrix_clone(b);
    matrix_copy(problem->result, problem->a);
    expect_success(problem, try_gesv(problem->route, problem->result, problem->pivots, x));
    score(problem, "A X - B", ratio_of_solution(TRANSPOSE_NONE, problem->a, x, b));
    score(problem, "P A - L U", ratio_of_factors(problem->a, problem->result, problem->pivots));
    matrix_free(b);
    matrix_free(x);
}

static void check_geinv(struct problem *problem)
{
    matrix_copy(problem->result, problem->a);
    expect_success(problem, try_geinv(problem->route, problem->result));
    score(problem, "I - X A", ratio_of_inverse(problem->a, problem->result));
}

double check_accuracy(const struct route *route, enum family family, const struct scalar *type,
                      int64_t n)
{
    struct problem problem = {
        .route = route,
        .family = family,
        .a = family_matrix(family, type, n, n, (uint64_t)route->schedule),
        .result = matrix_zero(type, n, n),
        .pivots = allocate(n, sizeof(int32_t)),
    };
    const int64_t shorter = n - 2 * n / 5;
    check_getrf(&problem, n, shorter);
    check_getrf(&problem, shorter, n);
    check_getrf(&problem, n, n);
    check_getrs(&problem, TRANSPOSE_NONE, 1);
    check_getrs(&problem, TRANSPOSE_PLAIN, n / 2 + 2);
    check_getrs(&problem, TRANSPOSE_CONJUGATE, 3);
    check_getri(&problem);
    check_gesv(&problem, right_hand_sides(problem.a, TRANSPOSE_NONE, n / 3 + 2, 0));
    check_gesv(&problem, matrix_identity(type, n));
    check_geinv(&problem);

    matrix_free(problem.a);
    matrix_free(problem.result);
    free(problem.pivots);
    return problem.worst;
}
