#include "testing/support/blas_like.h"

#include "base/cmplx.h"
#include "testing/support/random.h"
#include "testing/support/ratios.h"
#include "testing/support/routines.h"

#include <math.h>

static bool is_inside(const struct options *x, int64_t i, int64_t j)
{
    if (i == j)
        return x->diag == DIAG_NON_UNIT;
    return x->uplo == UPLO_GENERAL || (x->uplo == UPLO_UPPER) == (i < j);
}

void spoil_outside(const struct options *x, struct view a)
{
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            if (!is_inside(x, i, j))
                matrix_set(a, i, j, (i + 2 * j) % 5 == 3 ? 7 : CMPLX(NAN, NAN));
}

void pose_triangle(const struct arrays *given, int64_t k, uint64_t *seed)
{
    (void)seed;
    const struct view a = member_view(given, OPERAND_A, k);
    double most = 1;
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            most = fmax(most, cabs(matrix_get(a, i, j)));
    matrix_scale(a, 1 / most / sqrt((double)a.rows + 1));
    for (int64_t i = 0; i < a.rows; i++) {
        const double _Complex x = matrix_get(a, i, i);
        matrix_set(a, i, i, x == 0 ? 0 : x + (double)(1 + i % 3) * x / cabs(x));
    }
    spoil_outside(&given->shape.options, a);
}

static void fill_at_random(struct view a, uint64_t *seed)
{
    for (int64_t j = 0; j < a.cols; j++) {
        for (int64_t i = 0; i < a.rows; i++) {
            const double re = random_uniform(seed, -1, 1);
            matrix_set(a, i, j, CMPLX(re, random_uniform(seed, -1, 1)));
        }
    }
}

void pose_blas(const struct arrays *given, int64_t k, uint64_t *seed)
{
    const struct options *x = &given->shape.options;
    for (int name = OPERAND_A; name <= OPERAND_C; name++) {
        fill_at_random(member_view(given, name, k), seed);
        if (name == OPERAND_C ? x->beta == 0 : x->alpha == 0)
            matrix_fill(member_view(given, name, k), NAN);
    }
    const struct view c = member_view(given, OPERAND_C, k);
    if (takes(given->shape.routine, "side") && x->alpha != 0)
        pose_triangle(given, k, seed);
    spoil_outside(x, c);
}

/* op(A) in double precision, for matrix_free. With options it is their triangle, made whole. */
static struct view applied(struct view a, enum trans op, const struct options *x)
{
    const struct view whole = matrix_converted(wide_type(a.type), op ? view_transposed(a) : a);
    for (int64_t j = 0; j < whole.cols; j++) {
        for (int64_t i = 0; i < whole.rows; i++) {
            if (x && !is_inside(x, op ? j : i, op ? i : j))
                matrix_set(whole, i, j, i == j);
            else if (op == TRANSPOSE_CONJUGATE)
                matrix_set(whole, i, j, conj(matrix_get(whole, i, j)));
        }
    }
    return whole;
}

static struct view whole_triangle(const struct arrays *arrays, int64_t k, enum trans op)
{
    const struct view wide = applied(member_view(arrays, OPERAND_A, k), op, &arrays->shape.options);
    const struct view t = matrix_converted(arrays->shape.type, wide);
    matrix_free(wide);
    return t;
}

static struct view element(const struct arrays *arrays, enum operand_name name, int64_t k,
                           int64_t i, int64_t j)
{
    return view_cols(view_rows(member_view(arrays, name, k), i, i + 1), j, j + 1);
}

bool keeps_outside(const struct member *member, enum operand_name name)
{
    const struct view a = member_view(member->given, name, member->k);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            if (!is_inside(&member->given->shape.options, i, j) &&
                !matrix_same_bits(element(member->given, name, member->k, i, j),
                                  element(member->result, name, member->k, i, j)))
                return HOLDS(member, false, "wrote %s(%ld,%ld)", operand_label(name), (long)i + 1,
                             (long)j + 1);
    return true;
}

bool verify_triangular_inverse(const struct member *member)
{
    const struct view t = whole_triangle(member->given, member->k, TRANSPOSE_NONE);
    const struct view x = whole_triangle(member->result, member->k, TRANSPOSE_NONE);
    const bool is_right =
        has_info(member, first_zero_on_diagonal(t)) &&
        (member->info ? is_unchanged(member, OPERAND_A)
                      : keeps_outside(member, OPERAND_A) &&
                            scores_well(member, "I - X T", ratio_of_inverse(t, x)));
    matrix_free(t);
    matrix_free(x);
    return is_right;
}

static bool is_zero(const struct member *member, struct view x)
{
    const struct view zero = matrix_zero(x.type, x.rows, x.cols);
    const bool is_right = HOLDS(member, matrix_equal(x, zero), "%s is not zero", "X");
    matrix_free(zero);
    return is_right;
}

/* X op(T) = B is op(T)^T X^T = B^T. */
static bool solves(const struct member *member, struct view t)
{
    const struct options *options = &member->given->shape.options;
    const enum trans turn = options->side == SIDE_RIGHT ? TRANSPOSE_PLAIN : TRANSPOSE_NONE;
    const struct view x = applied(member_view(member->result, OPERAND_B, member->k), turn, NULL);
    const struct view b = applied(member_view(member->given, OPERAND_B, member->k), turn, NULL);
    for (int64_t j = 0; j < b.cols; j++)
        for (int64_t i = 0; i < b.rows; i++)
            matrix_set(b, i, j, options->alpha * matrix_get(b, i, j));
    const bool is_right = options->alpha == 0 ? is_zero(member, x)
                                              : scores_well(member, "T X - alpha B",
                                                            ratio_of_solution(turn, t, x, b));
    matrix_free(x);
    matrix_free(b);
    return is_right;
}

bool verify_triangular_solution(const struct member *member)
{
    const struct view t = whole_triangle(member->given, member->k, member->given->shape.trans);
    const bool is_right =
        has_info(member, takes(member->routine, "info") ? first_zero_on_diagonal(t) : 0) &&
        (member->info ? is_unchanged(member, OPERAND_B) : solves(member, t));
    matrix_free(t);
    return is_right;
}

static void take_moduli(struct view a)
{
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            matrix_set(a, i, j, cabs(matrix_get(a, i, j)));
}

/* Of each element, in units of the sum of its terms' moduli, as the BLAS's own tests have it. */
static double worst_error(const struct member *member, struct view product, struct view moduli)
{
    const struct shape *shape = &member->given->shape;
    const struct options *x = &shape->options;
    const struct view given = member_view(member->given, OPERAND_C, member->k),
                      c = member_view(member->result, OPERAND_C, member->k);
    double worst = 0;
    for (int64_t j = 0; j < c.cols; j++) {
        for (int64_t i = 0; i < c.rows; i++) {
            const bool is_real = member->routine == ROUTINE_HERK && i == j;
            const double _Complex before = x->beta == 0 ? 0
                                           : is_real    ? creal(matrix_get(given, i, j))
                                                        : matrix_get(given, i, j);
            const double error =
                cabs(x->alpha * matrix_get(product, i, j) + x->beta * before - matrix_get(c, i, j));
            const double size = cabs(x->alpha * matrix_get(moduli, i, j)) + cabs(x->beta * before);
            if (is_inside(x, i, j) && error != 0)
                worst = ratio_worst(worst, error / (size * shape->type->epsilon));
            if (is_real && cimag(matrix_get(c, i, j)) != 0)
                worst = INFINITY;
        }
    }
    return worst;
}

bool verify_product(const struct member *member)
{
    const struct shape *shape = &member->given->shape;
    const bool has_terms = shape->options.alpha != 0 && shape->nrhs > 0;
    if (!has_terms && shape->options.beta == 1)
        return has_info(member, 0) && is_unchanged(member, OPERAND_C);
    const struct view a =
        applied(member_view(member->given, OPERAND_A, member->k), shape->trans, NULL);
    const struct view b =
        has_operand(member->routine, OPERAND_B)
            ? applied(member_view(member->given, OPERAND_B, member->k), shape->options.transb, NULL)
            : applied(a, member->routine == ROUTINE_HERK ? TRANSPOSE_CONJUGATE : TRANSPOSE_PLAIN,
                      NULL);
    const struct view product = matrix_zero(a.type, shape->m, shape->n),
                      moduli = matrix_clone(product);
    if (has_terms) {
        matrix_add_product(product, 1, TRANSPOSE_NONE, a, b);
        take_moduli(a);
        take_moduli(b);
        matrix_add_product(moduli, 1, TRANSPOSE_NONE, a, b);
    }
    const double worst = worst_error(member, product, moduli);
    matrix_free(a);
    matrix_free(b);
    matrix_free(product);
    matrix_free(moduli);
    return has_info(member, 0) && keeps_outside(member, OPERAND_C) &&
           scores_well(member, "C", worst);
}
