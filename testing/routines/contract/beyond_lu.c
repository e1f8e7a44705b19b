/* The rules of condition numbers, triangles, products and symmetric systems that random input does
 * not reach. Each example is exact, and is also placed at the end of a larger problem. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { SIDE = 4 };

#define X NAN /* is neither to be used nor written */
#define LOWER .options.uplo = UPLO_LOWER
#define NAN_I(re) __builtin_complex((double)(re), (double)NAN)
#define SCALARS(...) .options = {.has_scalars = true, __VA_ARGS__}

/* Matrices are by rows, square, and of order n. Of B, a solve has only the first column.
 * `right` is B if that is written. */
/* clang-format off */
static const struct example {
    const char *name;
    struct shape shape;
    double _Complex a[SIDE][SIDE], b[SIDE][SIDE], c[SIDE][SIDE], right[SIDE][SIDE];
    int32_t ipiv[SIDE]; /* given, or right */
    int info;
    bool is_double, is_complex, is_small; /* the latter has another answer in a larger problem */
} examples[] = {
    {"the caller's norm counts", {ROUTINE_GECON, .n = 1, SCALARS(.anorm = 4)}, {{1}}, .right = {{.25}}},
    {"a norm of zero", {ROUTINE_GECON, .n = 1, SCALARS(.anorm = 0)}, {{1}}, .right = {{0}}},
    {"a zero pivot", {ROUTINE_GECON, .n = 2, SCALARS(.anorm = 1)}, {{1}, {0}}, .right = {{0}}},
    {"the 1-norm", {ROUTINE_GECON, .n = 3, .norm = NORM_ONE, SCALARS(.anorm = 2)},
     {{1, 1, 1}, {0, 1, 0}, {0, 0, 1}}, .right = {{.25}}, .is_small = true},
    {"the infinity norm", {ROUTINE_GECON, .n = 3, .norm = NORM_INFINITY, SCALARS(.anorm = 3)},
     {{1, 1, 1}, {0, 1, 0}, {0, 0, 1}}, .right = {{1. / 9}}, .is_small = true},
    {"a unit diagonal's norm", {ROUTINE_TRCON, .n = 2, .options.diag = DIAG_UNIT},
     {{X, -3}, {X, X}}, .right = {{1. / 16}}},
    {"the first zero", {ROUTINE_TRTRI, .n = 3}, {{2, 1, 1}, {X, 0, 1}, {X, X, 0}},
     .right = {{2, 1, 1}, {X, 0, 1}, {X, X, 0}}, .info = 2},
    {"the first zero, with no right-hand side", {ROUTINE_TRTRS, .n = 3, .options.uplo = UPLO_LOWER},
     {{2, X, X}, {1, 0, X}, {1, 1, 0}}, .info = 2},
    {"a unit diagonal", {ROUTINE_TRTRS, .n = 2, .nrhs = 1, .options.diag = DIAG_UNIT},
     {{0, 3}, {X, X}}, {{7}, {2}}, .right = {{1}, {2}}},
    {"a unit diagonal", {ROUTINE_TRTRI, .n = 2, .options.diag = DIAG_UNIT}, {{0, 3}, {X, X}},
     .right = {{0, -3}, {X, X}}},
    {"NaN is not singular", {ROUTINE_TRTRI, .n = 1}, {{NAN}}, .right = {{NAN}}, .is_small = true},
    {"a subnormal divisor", {ROUTINE_TRSM, .n = 1, SCALARS(.alpha = 1)}, {{0x1p-140}}, {{0x1p-140}},
     .right = {{1}}},
    {"the adjoint", {ROUTINE_TRSM, .n = 2, .trans = TRANSPOSE_CONJUGATE, SCALARS(.uplo = UPLO_LOWER, .alpha = 1)},
     {{1, X}, {I, 1}}, {{0}, {1}}, .right = {{I}, {1}}, .is_complex = true},
    {"zeros are not skipped", {ROUTINE_GEMM, .n = 1, .nrhs = 1, SCALARS(.alpha = 1)}, {{NAN}}, {{0}},
     .right = {{NAN}}},
    {"k = 0 still scales", {ROUTINE_GEMM, .n = 1, SCALARS(.alpha = 1, .beta = 2)}, .c = {{5}}, .right = {{10}}},
    {"k = 0 and beta = 0", {ROUTINE_GEMM, .n = 1, SCALARS(.alpha = 1)}, .c = {{NAN}}, .right = {{0}}},
    {"k = 0 scales one triangle", {ROUTINE_SYRK, .n = 2, SCALARS(.uplo = UPLO_LOWER, .alpha = 1, .beta = 2)},
     .c = {{1, 1}, {1, 1}}, .right = {{2, 1}, {2, 2}}},
    {"the diagonal becomes real", {ROUTINE_HERK, .n = 1, .nrhs = 1, SCALARS(.alpha = 1, .beta = 1)},
     {{2 * I}}, .c = {{NAN_I(1)}}, .right = {{5}}, .is_complex = true},
    {"but not if nothing is done", {ROUTINE_HERK, .n = 1, .nrhs = 1, SCALARS(.beta = 1)},
     {{2 * I}}, .c = {{1 + 5 * I}}, .right = {{1 + 5 * I}}, .is_complex = true},
    {"nothing is conjugated", {ROUTINE_SYRK, .n = 1, .nrhs = 1, SCALARS(.alpha = 1, .beta = 1)},
     {{2 * I}}, .c = {{1 + 5 * I}}, .right = {{-3 + 5 * I}}, .is_complex = true},

    {"a factor", {ROUTINE_POTRF, .n = 2, LOWER}, {{4, X}, {2, 5}}, .right = {{2, X}, {1, 2}}},
    {"a factor", {ROUTINE_POTRF, .n = 2}, {{4, 2}, {X, 5}}, .right = {{2, 1}, {X, 2}}},
    {"a solve", {ROUTINE_POTRS, .n = 2, .nrhs = 1, LOWER}, {{2, X}, {1, 2}}, {{8}, {12}}, .right = {{1}, {2}}},
    {"a negative factor", {ROUTINE_POTRI, .n = 2, LOWER}, {{-2, X}, {1, 2}}, .right = {{.3125, X}, {.125, .25}}},
    {"a zero pivot", {ROUTINE_POTRF, .n = 2, LOWER}, {{4, X}, {2, 1}}, .right = {{2, X}, {1, 0}}, .info = 2},
    {"no root is taken", {ROUTINE_POTRF, .n = 2}, {{4, 2}, {X, 0}}, .right = {{2, 1}, {X, -1}}, .info = 2},
    {"the first failure", {ROUTINE_POTRF, .n = 3, LOWER}, {{-1, X, X}, {0, 1, X}, {0, 0, -1}},
     .right = {{-1, X, X}, {0, 1, X}, {0, 0, -1}}, .info = 1},
    {"a NaN pivot", {ROUTINE_POTRF, .n = 2, LOWER}, {{4, X}, {NAN, 5}}, .right = {{2, X}, {NAN, NAN}}, .info = 2},
    {"an infinite pivot", {ROUTINE_POTRF, .n = 2, LOWER}, {{INFINITY, X}, {2, 4}},
     .right = {{INFINITY, X}, {0, 2}}, .is_small = true},
    {"a subnormal pivot", {ROUTINE_POTRF, .n = 1}, {{0x1p-1060}}, .right = {{0x1p-530}}, .is_double = true},
    {"an imaginary diagonal", {ROUTINE_POTRF, .n = 2, LOWER}, {{4 + 9 * I, X}, {2 * I, NAN_I(5)}},
     .right = {{2, X}, {I, 2}}, .is_complex = true},
    {"B stays", {ROUTINE_POSV, .n = 2, .nrhs = 1, LOWER}, {{4, X}, {2, 1}}, {{8}, {12}}, .right = {{8}, {12}}, .info = 2},
    {"no right-hand side", {ROUTINE_POSV, .n = 2, LOWER}, {{4, X}, {2, 5}}, .right = {{2, X}, {1, 2}}},
    {"a zero pivot", {ROUTINE_POTRI, .n = 2, LOWER}, {{2, X}, {1, 0}}, .right = {{2, X}, {1, 0}}, .info = 2},
    {"the caller's norm counts", {ROUTINE_POCON, .n = 1, SCALARS(.anorm = 4)}, {{1}}, .right = {{.25}}},
    {"a zero pivot", {ROUTINE_POCON, .n = 2, SCALARS(.anorm = 1)}, {{1}, {X, 0}}, .right = {{0}}},

    {"a pair", {ROUTINE_SYTRF, .n = 3, LOWER}, {{0, X, X}, {1, 0, X}, {2, 4, 0}},
     .right = {{0, X, X}, {2, 0, X}, {2, .5, -4}}, .ipiv = {-3, -3, 3}},
    {"from the last column", {ROUTINE_SYTRF, .n = 3}, {{0, 1, 2}, {X, 0, 4}, {X, X, 0}},
     .right = {{-1, .5, .25}, {X, 0, 4}, {X, X, 0}}, .ipiv = {1, -2, -2}},
    {"a pair", {ROUTINE_SYTRS, .n = 3, .nrhs = 1, LOWER}, {{0, X, X}, {2, 0, X}, {2, .5, -4}}, {{8}, {13}, {10}},
     .right = {{1}, {2}, {3}}, .ipiv = {-3, -3, 3}},
    {"a pair", {ROUTINE_SYTRI, .n = 3}, {{-1, .5, .25}, {X, 0, 4}, {X, X, 0}},
     .right = {{-1, .5, .25}, {X, -.25, .125}, {X, X, -.0625}}, .ipiv = {1, -2, -2}},
    {"finished columns get no swap", {ROUTINE_SYTRF, .n = 3, LOWER}, {{4, X, X}, {1, .25, X}, {2, 1.5, 5}},
     .right = {{4, X, X}, {.25, 4, X}, {.5, .25, -.25}}, .ipiv = {1, 3, 3}},
    {"below the threshold", {ROUTINE_SYSV, .n = 2, .nrhs = 1, LOWER}, {{.64, X}, {1, 0}}, .ipiv = {-2, -2}},
    {"above the threshold", {ROUTINE_SYSV, .n = 2, .nrhs = 1, LOWER}, {{.65, X}, {1, 0}}, .ipiv = {1, 2}},
    {"the first of equals", {ROUTINE_SYSV, .n = 3, .nrhs = 1}, {{4, 0, 1}, {X, 4, 1}, {X, X, 0}}, .ipiv = {1, 2, 1}},
    {"no determinant", {ROUTINE_SYSV, .n = 2, .nrhs = 1}, {{0, 0x1p600}, {X, 0}}, {{0x1p601}, {0x1p600}},
     .right = {{1}, {2}}, .ipiv = {-1, -1}, .is_double = true},
    {"no determinant", {ROUTINE_SYSV, .n = 2, .nrhs = 1, LOWER}, {{0, X}, {0x1p-600, 0}}, {{0x1p-599}, {0x1p-600}},
     .right = {{1}, {2}}, .ipiv = {-2, -2}, .is_double = true},
    {"the first zero met", {ROUTINE_SYSV, .n = 4, .nrhs = 1, LOWER}, {{1}, {0}, {0, 0, 1}}, {{1}, {2}, {3}, {4}},
     .right = {{1}, {2}, {3}, {4}}, .ipiv = {1, 2, 3, 4}, .info = 2},
    {"the first zero met", {ROUTINE_SYTRF, .n = 4}, {{1}, {0}, {0, 0, 1}}, .right = {{1}, {0}, {0, 0, 1}},
     .ipiv = {1, 2, 3, 4}, .info = 4},
    {"the first zero met", {ROUTINE_SYTRI, .n = 4}, {{1}, {0}, {0, 0, 1}}, .right = {{1}, {0}, {0, 0, 1}},
     .ipiv = {1, 2, 3, 4}, .info = 4},
    {"a NaN pivot", {ROUTINE_SYTRF, .n = 3, LOWER}, {{1}, {0, NAN}, {0, 0, 1}}, .right = {{1}, {0, NAN}, {0, 0, 1}},
     .ipiv = {1, 2, 3}, .info = 2},
    {"nothing is conjugated", {ROUTINE_SYSV, .n = 2, .nrhs = 1, LOWER}, {{2, X}, {I, 1}}, {{3}, {0}},
     .right = {{1}, {-I}}, .ipiv = {1, 2}, .is_complex = true},
    {"an imaginary diagonal", {ROUTINE_HESV, .n = 2, .nrhs = 1, LOWER}, {{2 + 5 * I, X}, {I, NAN_I(1)}}, {{3}, {0}},
     .right = {{3}, {-3 * I}}, .ipiv = {1, 2}},
    {"a pair's zeros are no pivots", {ROUTINE_SYCON, .n = 2, SCALARS(.anorm = 1)}, {{0, 1}, {X, 0}},
     .right = {{1}}, .ipiv = {-1, -1}},
    {"a zero pivot", {ROUTINE_HECON, .n = 2, SCALARS(.anorm = 1)}, {{1}, {X, 0}}, .right = {{0}}, .ipiv = {1, 2}},
};
/* clang-format on */

/* The example's part of an operand: its last rows and columns. */
static struct view corner(const struct arrays *arrays, enum operand_name name, int64_t n)
{
    const struct view a = member_view(arrays, name, 0);
    return view_from_col(view_from_row(a, max64(0, a.rows - n)), max64(0, a.cols - n));
}

static int32_t pivot_at(const struct example *example, int64_t before, int64_t i)
{
    const int64_t pivot = i < before ? i + 1 - before : example->ipiv[i - before];
    return (int32_t)(i >= before && pivot < 0 ? pivot - before : pivot + before);
}

static struct arrays pose(const struct example *example, const struct scalar *type, int64_t before)
{
    struct shape shape = example->shape;
    shape.type = type;
    shape.count = 1;
    shape.m = shape.n += before;
    const struct arrays given = arrays_create(shape);
    const double _Complex(*const values[])[SIDE] = {example->a, example->b, example->c};
    for (int name = OPERAND_A; name <= OPERAND_C; name++) {
        const struct view whole = member_view(&given, name, 0),
                          x = corner(&given, name, example->shape.n);
        matrix_fill(whole, 0);
        for (int64_t i = 0; name == OPERAND_A && i < min64(whole.rows, whole.cols); i++)
            matrix_set(whole, i, i, 1);
        for (int64_t j = 0; j < x.cols; j++)
            for (int64_t i = 0; i < x.rows; i++)
                matrix_set(x, i, j, values[name][i][j]);
    }
    for (int64_t i = 0; is_input(shape.routine, OPERAND_IPIV) && i < shape.n; i++)
        member_integers(&given, OPERAND_IPIV, 0)[i] = pivot_at(example, before, i);
    return given;
}

static void check_example(const struct route *route, const struct example *example,
                          const struct scalar *type, int64_t before)
{
    const struct arrays given = pose(example, type, before), result = route_call(route, &given);
    const int info = example->info ? example->info + (int)before : 0;
    expect(member_info(&result, 0) == info, "%s: INFO is %d", example->name,
           member_info(&result, 0));
    const int32_t *ipiv = member_integers(&result, OPERAND_IPIV, 0);
    for (int64_t i = 0; ipiv && i < given.shape.n; i++)
        expect(ipiv[i] == pivot_at(example, before, i), "%s: ipiv(%d) is %d", example->name,
               (int)i + 1, ipiv[i]);
    for (int name = 0; name <= OPERAND_RESULT; name++) {
        const struct view x = corner(&result, name, example->shape.n);
        const bool is_shown = is_output(given.shape.routine, name) && !operand_is_integer(name) &&
                              (name != OPERAND_A || given.shape.nrhs == 0);
        for (int64_t at = 0; is_shown && at < x.rows * x.cols; at++) {
            const double _Complex value = matrix_get(x, at % x.rows, at / x.rows),
                                  right = example->right[at % x.rows][at / x.rows];
            const double slack = name == OPERAND_RESULT ? 4 * type->epsilon * cabs(right) : 0;
            expect(isnan(creal(right)) ? isnan(creal(value))
                                       : value == right || cabs(value - right) <= slack,
                   "%s: %g%+gi is not %g%+gi", example->name, creal(value), cimag(value),
                   creal(right), cimag(right));
        }
    }
    arrays_free(&given);
    arrays_free(&result);
}

/* LAPACK's versions differ there, so the program's own has to answer. */
static void check_left_to_lapack(const struct route *route, const struct scalar *type,
                                 bool overflows)
{
    const double tiny = type->safe_min / 16;
    const struct example example = {
        "",
        {ROUTINE_GECON, .n = 2, SCALARS(.anorm = overflows ? 1 : INFINITY)},
        .a = {{1}, {0, overflows ? tiny : 1}}};
    const struct arrays given = pose(&example, type, 0);
    int returned = 0;
    const struct arrays result = route_try(route, &given, &returned);
    struct logged_call logged;
    expect(call_log_next(&logged) && strstr(logged.line, "route=forwarded reason=not-finite"), "%s",
           logged.line);
    expect(matrix_get(member_view(&result, OPERAND_RESULT, 0), 0, 0) == 0, "rcond is not 0");
    arrays_free(&given);
    arrays_free(&result);
}

void test_beyond_lu(const struct route *route, int64_t before)
{
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++) {
        for (const struct example *example = examples; example < examples + COUNT_OF(examples);
             example++)
            if ((type->components == 2 || !example->is_complex) &&
                (type->is_double || !example->is_double) &&
                has_precision(example->shape.routine, type) &&
                !(route->capped && is_indefinite(example->shape.routine)))
                check_example(route, example, type, example->is_small ? 0 : before);
        check_left_to_lapack(route, type, false);
        check_left_to_lapack(route, type, true);
    }
    verdict("the rules beyond LU from row %d: %s", (int)before + 1, route_name(route));
}
