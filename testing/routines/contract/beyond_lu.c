/* The rules of condition numbers, triangles and products that random input does not reach. Each
 * example is exact, and is also placed at the end of a larger problem. */
#include "testing/routines/contract/contract.h"
#include "testing/support/expect.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { SIDE = 3 };

#define X NAN /* is neither to be used nor written */
#define SCALARS(...) .options = {.has_scalars = true, __VA_ARGS__}

/* Matrices are by rows, square, and of order n. Of B, a solve has only the first column. */
/* clang-format off */
static const struct example {
    const char *name;
    struct shape shape;
    double _Complex a[SIDE][SIDE], b[SIDE][SIDE], c[SIDE][SIDE], right[SIDE][SIDE];
    int info;
    bool is_complex, is_small; /* the latter has another answer in a larger problem */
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
     {{2 * I}}, .c = {{__builtin_complex(1.0, (double)NAN)}}, .right = {{5}}, .is_complex = true},
    {"but not if nothing is done", {ROUTINE_HERK, .n = 1, .nrhs = 1, SCALARS(.beta = 1)},
     {{2 * I}}, .c = {{1 + 5 * I}}, .right = {{1 + 5 * I}}, .is_complex = true},
    {"nothing is conjugated", {ROUTINE_SYRK, .n = 1, .nrhs = 1, SCALARS(.alpha = 1, .beta = 1)},
     {{2 * I}}, .c = {{1 + 5 * I}}, .right = {{-3 + 5 * I}}, .is_complex = true},
};
/* clang-format on */

/* The example's part of an operand: its last rows and columns. */
static struct view corner(const struct arrays *arrays, enum operand_name name, int64_t n)
{
    const struct view a = member_view(arrays, name, 0);
    return view_from_col(view_from_row(a, max64(0, a.rows - n)), max64(0, a.cols - n));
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
    return given;
}

static void check_example(const struct route *route, const struct example *example,
                          const struct scalar *type, int64_t before)
{
    const struct arrays given = pose(example, type, before), result = route_call(route, &given);
    const int info = example->info ? example->info + (int)before : 0;
    expect(member_info(&result, 0) == info, "%s: INFO is %d", example->name,
           member_info(&result, 0));
    for (int name = 0; name <= OPERAND_RESULT; name++) {
        const struct view x = corner(&result, name, example->shape.n);
        for (int64_t at = 0; is_output(given.shape.routine, name) && at < x.rows * x.cols; at++) {
            const double _Complex value = matrix_get(x, at % x.rows, at / x.rows),
                                  right = example->right[at % x.rows][at / x.rows];
            const double slack = name == OPERAND_RESULT ? 4 * type->epsilon * cabs(right) : 0;
            expect(isnan(creal(right)) ? isnan(creal(value)) : cabs(value - right) <= slack,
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
            if (type->components == 2 || !example->is_complex)
                check_example(route, example, type, example->is_small ? 0 : before);
        check_left_to_lapack(route, type, false);
        check_left_to_lapack(route, type, true);
    }
    verdict("condition numbers, triangles and products from row %d: %s", (int)before + 1,
            route_name(route));
}
