#include "testing/support/symmetric.h"

#include "base/cmplx.h"
#include "testing/support/blas_like.h"
#include "testing/support/families.h"
#include "testing/support/ratios.h"
#include "testing/support/reference.h"
#include "testing/support/routines.h"

#include <math.h>
#include <stdlib.h>

static const enum routine factor_by[] = {0, ROUTINE_POTRF, ROUTINE_SYTRF, ROUTINE_HETRF},
                          solve_by[] = {0, ROUTINE_POTRS, ROUTINE_SYTRS, ROUTINE_HETRS};

static enum structure structure_of(const struct arrays *arrays)
{
    return test_rows[arrays->shape.routine].structure;
}

static double complex mirrored(enum structure structure, double complex x)
{
    return structure == STRUCTURE_SYMMETRIC ? x : conj(x);
}

static void fill_upper(struct view a, enum structure structure)
{
    for (int64_t j = 0; j < a.cols; j++) {
        if (structure != STRUCTURE_SYMMETRIC)
            matrix_set(a, j, j, creal(matrix_get(a, j, j)));
        for (int64_t i = 0; i < j; i++)
            matrix_set(a, i, j, mirrored(structure, matrix_get(a, j, i)));
    }
}

/* For matrix_free. */
static struct view whole_matrix(const struct arrays *arrays, int64_t k)
{
    const struct view a = matrix_clone(member_view(arrays, OPERAND_A, k));
    fill_upper(arrays->shape.options.uplo == UPLO_LOWER ? a : view_transposed(a),
               structure_of(arrays));
    return a;
}

static double largest_in(struct view a)
{
    double most = 0;
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            most = fmax(most, cabs(matrix_get(a, i, j)));
    return most;
}

/* Counting from 1; or 0. */
static int first_zero_column(struct view a)
{
    for (int j = 0; j < a.cols; j++)
        if (largest_in(view_cols(a, j, j + 1)) == 0)
            return j + 1;
    return 0;
}

/* A^H A with a shift, or A's lower triangle with noise. */
void make_symmetric(struct original *original, enum structure structure)
{
    if (!structure || original->is_symmetric)
        return;
    const struct view a = original->a, given = matrix_converted(wide_type(a.type), a);
    const struct view s = family_matrix(FAMILY_RANDOM, given.type, a.rows, a.cols, UINT64_MAX);
    const bool is_definite = structure == STRUCTURE_DEFINITE;
    matrix_scale(s, is_definite ? 0 : largest_in(a) / 100);
    if (is_definite)
        matrix_add_product(s, 1, TRANSPOSE_CONJUGATE, given, given);
    const double shift = largest_in(s) / 100;
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = j; i < a.rows; i++)
            matrix_set(a, i, j,
                       matrix_get(s, i, j) +
                           (is_definite ? (i == j) * shift : matrix_get(a, i, j)));
    fill_upper(a, structure);
    for (int64_t j = 0; j < a.cols; j++) {
        if (largest_in(view_cols(given, j, j + 1)) == 0) {
            matrix_fill(view_cols(a, j, j + 1), 0);
            matrix_fill(view_rows(a, j, j + 1), 0);
        }
    }
    original->is_symmetric = true;
    original->is_exact = false;
    original->has_info &= is_definite; /* pivots move a zero column */
    matrix_free(given);
    matrix_free(s);
}

void pose_symmetric(const struct arrays *given, int64_t k, uint64_t *seed)
{
    (void)seed;
    const struct view a = member_view(given, OPERAND_A, k);
    spoil_outside(&given->shape.options, a);
    for (int64_t j = 0; structure_of(given) != STRUCTURE_SYMMETRIC && j < a.cols; j++)
        matrix_set(a, j, j, CMPLX(creal(matrix_get(a, j, j)), 7));
}

void pose_factored(const struct arrays *given, int64_t k, uint64_t *seed)
{
    (void)seed;
    reference(factor_by[structure_of(given)], given, k);
    spoil_outside(&given->shape.options, member_view(given, OPERAND_A, k));
}

/* The row or column of a step: an upper triangle's begin at the end. */
static int place_of(const struct member *member, int step)
{
    return member->given->shape.options.uplo == UPLO_UPPER ? member->steps - 1 - step : step;
}

static int first_zero_block(const struct member *member, struct view factors)
{
    if (!member->ipiv)
        return first_zero_on_diagonal(factors);
    for (int step = 0; step < member->steps; step++) {
        const int j = place_of(member, step);
        if (member->ipiv[j] > 0 && matrix_get(factors, j, j) == 0)
            return j + 1;
    }
    return 0;
}

/* That A is L M, which it frees. */
static bool is_product(const struct member *member, struct view a, struct view l, struct view m)
{
    const struct view residual = matrix_converted(l.type, a);
    matrix_add_product(residual, -1, TRANSPOSE_NONE, l, m);
    const double ratio = ratio_of_residual(residual, a);
    matrix_free(residual);
    matrix_free(l);
    matrix_free(m);
    return scores_well(member, "A less its factors", ratio);
}

/* Of the rows and columns before a failed pivot. */
static bool has_cholesky_factor(const struct member *member)
{
    const int n = member->info ? member->info - 1 : member->steps;
    const struct view both = whole_matrix(member->result, member->k);
    const struct view l = matrix_converted(wide_type(both.type), view_square(both, 0, n));
    const struct view u = matrix_clone(l);
    bool is_real = true;
    for (int j = 0; j < n; j++) {
        matrix_fill(view_rows(view_cols(l, j, j + 1), 0, j), 0);
        matrix_fill(view_from_row(view_cols(u, j, j + 1), j + 1), 0);
        is_real &= cimag(matrix_get(member->a, j, j)) == 0 && creal(matrix_get(l, j, j)) > 0;
    }
    matrix_free(both);
    return is_product(member, view_square(member->original->a, 0, n), l, u) &&
           HOLDS(member, is_real, "the %s is not positive", "diagonal");
}

static bool has_ldl_pivots(const struct member *member)
{
    for (int step = 0; step < member->steps; step++) {
        const int pivot = member->ipiv[place_of(member, step)];
        step += pivot < 0;
        const bool is_right = step < member->steps && labs(pivot) <= member->steps && pivot != 0 &&
                              member->ipiv[place_of(member, step)] == pivot &&
                              place_of(member, abs(pivot) - 1) >= step;
        if (!HOLDS(member, is_right, "step %d has the pivot %d", step + 1, pivot))
            return false;
    }
    return true;
}

static void swap_two_rows(struct view a, int one, int other)
{
    matrix_swap_rows(view_from_row(a, min64(one, other)), &(int32_t){abs(one - other) + 1}, 1);
}

/* L = P1 L1 P2 L2 ..., so a column gets its own step's swap and all earlier ones, last first. */
static bool has_ldl_factors(const struct member *member)
{
    const enum structure structure = structure_of(member->result);
    const int n = member->steps;
    const struct view both = whole_matrix(member->result, member->k);
    const struct view l = matrix_zero(wide_type(both.type), n, n), d = matrix_clone(l),
                      m = matrix_clone(l), adjoint = matrix_clone(l);
    for (int last = n - 1, first = 0; last >= 0; last = first - 1) {
        const int pivot = member->ipiv[place_of(member, last)];
        first = last - (pivot < 0);
        for (int col = first; col <= last; col++) {
            const int j = place_of(member, col);
            matrix_set(l, j, j, 1);
            for (int row = first; row < n; row++) {
                const int i = place_of(member, row);
                matrix_set(row <= last ? d : l, i, j, matrix_get(both, i, j));
            }
        }
        swap_two_rows(l, place_of(member, last), abs(pivot) - 1);
    }
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            matrix_set(adjoint, j, i, mirrored(structure, matrix_get(l, i, j)));
    matrix_add_product(m, 1, TRANSPOSE_NONE, d, adjoint);
    matrix_free(both);
    matrix_free(d);
    matrix_free(adjoint);
    return is_product(member, member->original->a, l, m);
}

static bool suits_lapack(const struct member *member)
{
    struct shape shape = member->result->shape;
    shape.routine = solve_by[structure_of(member->result)];
    shape.count = shape.nrhs = 1;
    const struct arrays system = arrays_create(shape);
    const struct view a = member->original->a, b = right_hand_sides(a, TRANSPOSE_NONE, 1, 0);
    matrix_copy(all_members(&system, OPERAND_A), member->a);
    matrix_copy(all_members(&system, OPERAND_B), b);
    matrix_copy(all_members(&system, OPERAND_IPIV),
                member_view(member->result, OPERAND_IPIV, member->k));
    reference(shape.routine, &system, 0);
    const double ratio = ratio_of_solution(TRANSPOSE_NONE, a, all_members(&system, OPERAND_B), b);
    matrix_free(b);
    arrays_free(&system);
    return scores_well(member, "LAPACK's A x - b", ratio);
}

bool verify_symmetric_factors(const struct member *member)
{
    const int zero = first_zero_column(member->original->a);
    const bool is_right =
        member->ipiv
            ? has_ldl_pivots(member) && has_info(member, first_zero_block(member, member->a)) &&
                  HOLDS(member, !member->info == !zero, "INFO is %d", member->info) &&
                  has_ldl_factors(member)
            : has_info(member, zero) && has_cholesky_factor(member);
    return is_right && keeps_outside(member, OPERAND_A) && (zero || suits_lapack(member));
}

bool verify_symmetric_system(const struct member *member)
{
    return verify_symmetric_factors(member) &&
           (member->info == 0 ? verify_solution(member) : is_unchanged(member, OPERAND_B));
}

double symmetric_inverse_ratio(struct view a, const struct arrays *result, int64_t k)
{
    const struct view x = whole_matrix(result, k);
    const double ratio = ratio_of_inverse(a, x);
    matrix_free(x);
    return ratio;
}

bool verify_symmetric_inverse(const struct member *member)
{
    if (!has_info(member,
                  first_zero_block(member, member_view(member->given, OPERAND_A, member->k))))
        return false;
    if (member->info != 0)
        return is_unchanged(member, OPERAND_A);
    for (int j = 0; structure_of(member->result) != STRUCTURE_SYMMETRIC && j < member->steps; j++)
        if (cimag(matrix_get(member->a, j, j)) != 0)
            return HOLDS(member, false, "X(%d,%d) is not real", j + 1, j + 1);
    return keeps_outside(member, OPERAND_A) &&
           scores_well(member, "I - X A",
                       symmetric_inverse_ratio(member->original->a, member->result, member->k));
}

bool verify_symmetric_norm(const struct member *member)
{
    struct member whole = *member;
    whole.a = member->original->a;
    return verify_norm(&whole);
}
