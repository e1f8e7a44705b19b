#include "testing/routines/contract/batch/judge.h"

#include "testing/routines/contract/batch/plain_full.h"
#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"
#include "testing/support/reference.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* Rows and columns in complaints count from 1, as pivots do. Members count from 0. */
#define HOLDS(member, condition, format, ...)                                                      \
    expect(condition, "member %ld (%s): " format, (long)(member)->index, (member)->name,           \
           __VA_ARGS__)

struct member {
    int64_t index;
    const char *name;
    enum task task;
    struct view a;
    const int32_t *ipiv, *jpiv;
    int steps, info;
};

static struct member member_of(const struct members *members, int64_t k, const char *name)
{
    const struct shape *shape = &members->shape;
    return (struct member){
        .index = k,
        .name = name,
        .task = shape->task,
        .a = member_part(members, PART_A, k),
        .ipiv = member_integers(members, PART_IPIV, k),
        .jpiv = task_has(shape->task, PART_JPIV) ? member_integers(members, PART_JPIV, k) : NULL,
        .steps = (int)min64(shape->rows, shape->cols),
        .info = *member_integers(members, PART_INFO, k),
    };
}

static bool has_info(const struct member *member, int info)
{
    return HOLDS(member, member->info == info, "INFO is %d, not %d", member->info, info);
}

static bool scores_well(const struct member *member, const char *residual, double ratio)
{
    return HOLDS(member, ratio < RATIO_LIMIT, "%s scores %.3g", residual, ratio);
}

static bool has_entry(const struct member *member, int i, int j, double _Complex right)
{
    const double _Complex value = matrix_get(member->a, i, j);
    return value == right || HOLDS(member, false, "A(%d,%d) is %g%+gi, not %g%+gi", i + 1, j + 1,
                                   creal(value), cimag(value), creal(right), cimag(right));
}

static bool has_pivot(const struct member *member, enum part part, int step, int32_t low,
                      int64_t high)
{
    const int32_t *pivots = part == PART_IPIV ? member->ipiv : member->jpiv;
    return !pivots ||
           HOLDS(member, low <= pivots[step] && pivots[step] <= high, "%s(%d) is %d, not in %d..%d",
                 part_name(part), step + 1, pivots[step], low, (int)high);
}

static bool is_in_range(const struct member *member)
{
    for (int k = 0; k < member->steps && task_factors(member->task); k++)
        if (!has_pivot(member, PART_IPIV, k, k + 1, member->a.rows) ||
            !has_pivot(member, PART_JPIV, k, k + 1, member->a.cols))
            return false;
    return HOLDS(member, 0 <= member->info && member->info <= member->steps, "INFO is %d",
                 member->info);
}

bool judge_ranges(const struct members *result, int64_t k, const char *name)
{
    const struct member member = member_of(result, k, name);
    return is_in_range(&member);
}

static bool has_factors(const struct member *member, struct view factors, const int32_t *ipiv,
                        const int32_t *jpiv, int info)
{
    for (int k = 0; k < member->steps; k++)
        if (!has_pivot(member, PART_IPIV, k, ipiv[k], ipiv[k]) ||
            (jpiv && !has_pivot(member, PART_JPIV, k, jpiv[k], jpiv[k])))
            return false;
    for (int j = 0; j < factors.cols; j++)
        for (int i = 0; i < factors.rows; i++)
            if (!has_entry(member, i, j, matrix_get(factors, i, j)))
                return false;
    return has_info(member, info);
}

bool judge_factors(const struct members *result, int64_t k, const char *name, struct view factors,
                   const int32_t *ipiv, const int32_t *jpiv, int info)
{
    const struct member member = member_of(result, k, name);
    return has_factors(&member, factors, ipiv, jpiv, info);
}

static bool has_exact_factors(const struct member *member, struct view a)
{
    const struct view lu = matrix_clone(a);
    int32_t *ipiv = allocate(member->steps, sizeof *ipiv),
            *jpiv = allocate(member->steps, sizeof *jpiv);
    const int info =
        member->jpiv ? plain_full(member->task, lu, ipiv, jpiv) : reference_getrf(lu, ipiv);
    const bool is_right = has_factors(member, lu, ipiv, jpiv, info);
    matrix_free(lu);
    free(ipiv);
    free(jpiv);
    return is_right;
}

static int first_zero_pivot(struct view lu)
{
    for (int k = 0; k < min64(lu.rows, lu.cols); k++)
        if (matrix_get(lu, k, k) == 0)
            return k + 1;
    return 0;
}

static double size_at(const struct member *member, int i, int j)
{
    return pivot_size(member->task, matrix_get(member->a, i, j));
}

/* Each pivot was the largest of its column and, under full pivoting, of its row. */
static bool has_largest_pivots(const struct member *member)
{
    const struct view lu = member->a;
    const double slack = 1 + 8 * lu.type->epsilon;
    for (int k = 0; k < member->steps; k++) {
        const double _Complex pivot = matrix_get(lu, k, k);
        const double bound = size_at(member, k, k) * slack;
        for (int i = k + 1; i < lu.rows; i++)
            if (!(pivot_size(member->task, matrix_get(lu, i, k) * pivot) <= bound * slack))
                return HOLDS(member, false, "|L(%d,%d)| is %g", i + 1, k + 1,
                             size_at(member, i, k));
        for (int j = k + 1; j < lu.cols && member->jpiv; j++)
            if (!(size_at(member, k, j) <= bound))
                return HOLDS(member, false, "|U(%d,%d)| is %g, and its pivot %g", k + 1, j + 1,
                             size_at(member, k, j), size_at(member, k, k));
    }
    return true;
}

static bool has_small_residual(const struct member *member, struct view a)
{
    const struct view aq = matrix_clone(a);
    if (member->jpiv)
        matrix_swap_rows(view_transposed(aq), member->jpiv, member->steps);
    const double ratio = ratio_of_factors(aq, member->a, member->ipiv);
    matrix_free(aq);
    return scores_well(member, "P A Q - L U", ratio);
}

/* No pivot is below smin, and the one that INFO names is smin. */
static bool keeps_least_pivot(const struct member *member)
{
    const double least = least_pivot(member->a.type, size_at(member, 0, 0));
    const double slack = 8 * member->a.type->epsilon * least;
    for (int k = 0; k < member->steps; k++) {
        const double _Complex pivot = matrix_get(member->a, k, k);
        const bool is_right =
            k + 1 == member->info ? cabs(pivot - least) <= slack : cabs(pivot) >= least - slack;
        if (!HOLDS(member, is_right, "pivot %d is %g, with smin %g and INFO %d", k + 1, cabs(pivot),
                   least, member->info))
            return false;
    }
    return true;
}

static bool suits_gesc2(const struct member *member, struct view a)
{
    const struct view b = right_hand_sides(a, TRANSPOSE_NONE, 1, 0), x = matrix_clone(b);
    const double scale = reference_gesc2(member->a, member->ipiv, member->jpiv, x);
    matrix_scale(b, scale);
    const double ratio = ratio_of_solution(TRANSPOSE_NONE, a, x, b);
    matrix_free(b);
    matrix_free(x);
    return scores_well(member, "?gesc2's A x - b", ratio);
}

static bool has_right_factors(const struct member *member, const struct original *original)
{
    if (original->is_exact)
        return has_exact_factors(member, original->a);
    if (!is_in_range(member) || !has_largest_pivots(member) ||
        !has_small_residual(member, original->a))
        return false;
    if (member->task == TASK_GETC2)
        return keeps_least_pivot(member) && suits_gesc2(member, original->a);
    return has_info(member, first_zero_pivot(member->a));
}

static int info_of_inverse(enum task task, struct view input, const struct original *original)
{
    if (task == TASK_GETRI)
        return first_zero_pivot(input);
    if (!original->is_exact)
        return 0;
    const struct view lu = matrix_clone(input);
    int32_t *pivots = allocate(lu.rows, sizeof *pivots);
    const int info = reference_getrf(lu, pivots);
    matrix_free(lu);
    free(pivots);
    return info;
}

bool judge_member(const struct members *given, const struct members *result, int64_t k,
                  const struct original *original)
{
    const struct member member = member_of(result, k, original->name);
    if (task_factors(member.task))
        return has_right_factors(&member, original);
    if (task_has(member.task, PART_B))
        return has_info(&member, 0) &&
               scores_well(&member, "A X - B",
                           ratio_of_solution(given->shape.op, original->a,
                                             member_part(result, PART_B, k),
                                             member_part(given, PART_B, k)));

    const struct view input = member_part(given, PART_A, k);
    if (!has_info(&member, info_of_inverse(member.task, input, original)))
        return false;
    if (member.info == 0)
        return scores_well(&member, "I - X A", ratio_of_inverse(original->a, member.a));
    return HOLDS(&member, matrix_same_bits(member.a, input), "changed, though INFO is %d",
                 member.info);
}
