#include "testing/support/verify.h"

#include "testing/support/expect.h"
#include "testing/support/families.h"
#include "testing/support/ratios.h"
#include "testing/support/reference.h"
#include "testing/support/routines.h"

#include <complex.h>
#include <float.h>
#include <math.h>

static _Thread_local double worst_ratio;

double take_worst_ratio(void)
{
    const double worst = worst_ratio;
    worst_ratio = 0;
    return worst;
}

static struct member member_of(const struct arrays *given, const struct arrays *result, int64_t k,
                               const struct original *original)
{
    return (struct member){
        k,
        original,
        given,
        result,
        result->shape.routine,
        .a = member_view(result, OPERAND_A, k),
        .ipiv = member_integers(result, OPERAND_IPIV, k),
        .jpiv = member_integers(result, OPERAND_JPIV, k),
        .steps = (int)min64(result->shape.m, result->shape.n),
        .info = member_info(result, k),
    };
}

bool is_unchanged(const struct member *member, enum operand_name name)
{
    return HOLDS(member,
                 matrix_same_bits(member_view(member->result, name, member->k),
                                  member_view(member->given, name, member->k)),
                 "%s changed, though INFO is %d", operand_label(name), member->info);
}

bool has_info(const struct member *member, int info)
{
    return HOLDS(member, member->info == info, "INFO is %d, not %d", member->info, info);
}

bool scores_well(const struct member *member, const char *residual, double ratio)
{
    worst_ratio = ratio_worst(worst_ratio, ratio);
    return HOLDS(member, ratio < RATIO_LIMIT, "%s scores %.3g", residual, ratio);
}

static bool has_element(const struct member *member, int i, int j, double _Complex right)
{
    const double _Complex value = matrix_get(member->a, i, j);
    return value == right || HOLDS(member, false, "A(%d,%d) is %g%+gi, not %g%+gi", i + 1, j + 1,
                                   creal(value), cimag(value), creal(right), cimag(right));
}

static bool has_pivot(const struct member *member, enum operand_name name, int step, int32_t low,
                      int64_t high)
{
    const int32_t *pivots = name == OPERAND_IPIV ? member->ipiv : member->jpiv;
    return !pivots ||
           HOLDS(member, low <= pivots[step] && pivots[step] <= high, "%s(%d) is %d, not in %d..%d",
                 operand_label(name), step + 1, pivots[step], low, (int)high);
}

static bool is_in_range(const struct member *member)
{
    for (int k = 0; k < member->steps && is_output(member->routine, OPERAND_IPIV); k++)
        if (!has_pivot(member, OPERAND_IPIV, k, k + 1, member->a.rows) ||
            !has_pivot(member, OPERAND_JPIV, k, k + 1, member->a.cols))
            return false;
    return HOLDS(member, 0 <= member->info && member->info <= member->steps, "INFO is %d",
                 member->info);
}

bool verify_ranges(const struct arrays *result, int64_t k, const char *name)
{
    const struct original original = {.name = name};
    const struct member member = member_of(NULL, result, k, &original);
    return is_in_range(&member);
}

static bool has_factors(const struct member *member, const struct arrays *right)
{
    const struct member known = member_of(NULL, right, 0, NULL);
    for (int k = 0; k < member->steps; k++)
        if (!has_pivot(member, OPERAND_IPIV, k, known.ipiv[k], known.ipiv[k]) ||
            (member->jpiv && !has_pivot(member, OPERAND_JPIV, k, known.jpiv[k], known.jpiv[k])))
            return false;
    for (int j = 0; j < known.a.cols; j++)
        for (int i = 0; i < known.a.rows; i++)
            if (!has_element(member, i, j, matrix_get(known.a, i, j)))
                return false;
    return has_info(member, known.info);
}

/* Of the original, for arrays_free. */
static struct arrays exact_factors(const struct member *member)
{
    const struct view a = member->original->a;
    const enum routine routine = member->jpiv ? member->routine : ROUTINE_GETRF;
    const struct arrays lu =
        arrays_create((struct shape){routine, a.type, a.rows, a.cols, .count = 1});
    matrix_copy(lu.of[OPERAND_A].view, a);
    *member_integers(&lu, OPERAND_INFO, 0) =
        member->jpiv
            ? unblocked_lu(routine, lu.of[OPERAND_A].view, member_integers(&lu, OPERAND_IPIV, 0),
                           member_integers(&lu, OPERAND_JPIV, 0))
            : reference(routine, &lu, 0);
    return lu;
}

static bool has_exact_factors(const struct member *member)
{
    if (member->original->factors)
        return has_factors(member, member->original->factors);
    const struct arrays lu = exact_factors(member);
    const bool is_right = has_factors(member, &lu);
    arrays_free(&lu);
    return is_right;
}

int first_zero_on_diagonal(struct view lu)
{
    for (int k = 0; k < min64(lu.rows, lu.cols); k++)
        if (matrix_get(lu, k, k) == 0)
            return k + 1;
    return 0;
}

static double size_at(const struct member *member, int i, int j)
{
    return pivot_size(member->routine, matrix_get(member->a, i, j));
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
            if (!(pivot_size(member->routine, matrix_get(lu, i, k) * pivot) <= bound * slack))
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

bool verify_lu(const struct member *member)
{
    const struct view a = member->original->a;
    if (member->original->is_exact)
        return has_exact_factors(member);
    if (!is_in_range(member) || !has_largest_pivots(member) || !has_small_residual(member, a))
        return false;
    if (member->routine == ROUTINE_GETC2)
        return keeps_least_pivot(member) && suits_gesc2(member, a);
    return has_info(member, first_zero_on_diagonal(member->a));
}

bool verify_solution(const struct member *member)
{
    return has_info(member, 0) &&
           scores_well(member, "A X - B",
                       ratio_of_solution(member->given->shape.trans, member->original->a,
                                         member_view(member->result, OPERAND_B, member->k),
                                         member_view(member->given, OPERAND_B, member->k)));
}

bool verify_lu_and_solution(const struct member *member)
{
    return verify_lu(member) &&
           (member->info == 0 ? verify_solution(member) : is_unchanged(member, OPERAND_B));
}

static int info_of_inverse(const struct member *member)
{
    if (member->ipiv)
        return first_zero_on_diagonal(member_view(member->given, OPERAND_A, member->k));
    if (member->original->has_info || !member->original->is_exact)
        return member->original->info;
    const struct arrays lu = exact_factors(member);
    const int info = member_info(&lu, 0);
    arrays_free(&lu);
    return info;
}

bool verify_inverse(const struct member *member)
{
    const enum operand_name name = member->result->shape.has_c ? OPERAND_C : OPERAND_A;
    if (!has_info(member, info_of_inverse(member)))
        return false;
    if (member->info != 0)
        return is_unchanged(member, name);
    const struct view x = member_view(member->result, name, member->k);
    return scores_well(member, "I - X A", ratio_of_inverse(member->original->a, x));
}

/* Against sums in extended precision: within the bound for so many terms in double precision, or a
 * step of the subnormal numbers. */
bool verify_norm(const struct member *member)
{
    const enum norm norm = member->result->shape.norm;
    const struct view a = norm == NORM_INFINITY ? view_transposed(member->a) : member->a;
    long double most = 0, squares = 0;
    for (int64_t j = 0; j < a.cols; j++) {
        long double sum = 0;
        for (int64_t i = 0; i < a.rows; i++) {
            const long double size = cabsl(matrix_get(a, i, j));
            sum = norm == NORM_MAX ? fmaxl(sum, size) : sum + size;
            squares += size * size;
        }
        most = fmaxl(most, sum);
    }
    const long double right = norm == NORM_FROBENIUS ? sqrtl(squares) : most;
    const double terms = norm == NORM_MAX ? 0 : (double)(a.rows + a.cols), eps = a.type->epsilon;
    const long double bound =
        (3 * eps + terms * DBL_EPSILON / 2) * right + 2 * eps * a.type->safe_min;
    const double value =
        creal(matrix_get(member_view(member->result, OPERAND_RESULT, member->k), 0, 0));
    return has_info(member, 0) && HOLDS(member, fabsl(value - right) <= bound,
                                        "norm %d is %g, not %Lg", (int)norm, value, right);
}

/* Rounding can send the estimator up another column: seldom on a random matrix, and hardly ever in
 * double precision. For the rest this is LAPACK's own limit. */
bool verify_condition(const struct member *member)
{
    const struct arrays theirs = arrays_clone(member->given);
    reference(member->routine, &theirs, member->k);
    const double right = creal(matrix_get(member_view(&theirs, OPERAND_RESULT, member->k), 0, 0));
    const double value =
        creal(matrix_get(member_view(member->result, OPERAND_RESULT, member->k), 0, 0));
    arrays_free(&theirs);
    const bool is_random = member->original->name == family_name(FAMILY_RANDOM);
    const double limit = !is_random ? RATIO_LIMIT : member->a.type->is_double ? 1 + 1e-9 : 2;
    return has_info(member, 0) && HOLDS(member, value <= right * limit && right <= value * limit,
                                        "rcond is %.12g, and LAPACK's %.12g", value, right);
}

bool verify_member(const struct arrays *given, const struct arrays *result, int64_t k,
                   const struct original *original)
{
    const struct member member = member_of(given, result, k, original);
    if (original->has_info && !has_info(&member, original->info))
        return false;
    if (original->info == INFO_OF_BAD_PIVOTS)
        return is_unchanged(&member, OPERAND_A) && is_unchanged(&member, OPERAND_B) &&
               is_unchanged(&member, OPERAND_C);
    return test_rows[member.routine].verify(&member);
}
