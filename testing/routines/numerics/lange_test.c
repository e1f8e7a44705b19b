/* luge_?lange on many shapes, and at the ends of the range. */
#include "base/cmplx.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"
#include "testing/support/route.h"
#include "testing/support/tap.h"

#include <float.h>
#include <math.h>

/* With NaN between the columns. */
static double norm_of(const struct problem *problem, const char *threads, bool is_finite)
{
    struct placed placed = {0};
    place_arrays(&placed, &problem->given, &(struct placement){.guard = GUARD_PADDED});
    luge_context *context = route_context(&(struct route){.devices = "auto"});
    context_set(context, "LUGE_MIN_SIZE", "1");
    context_set(context, "LUGE_THREADS", threads);
    expect_about_shape(&problem->given.shape, "threads", threads);
    expect(enter(ENTRY_NATIVE, context, &placed.seen) == 0, "an error");
    context_destroy(context);
    const struct arrays result = placed_result(&placed);
    const double value = creal(matrix_get(all_members(&result, OPERAND_RESULT), 0, 0));
    if (is_finite)
        problem_verify(problem, &result, false);
    arrays_free(&result);
    return value;
}

static struct problem filled(const struct scalar *type, int64_t m, int64_t n, double scale)
{
    const struct original original = {"sines", .a = matrix_zero(type, m, n)};
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < m; i++)
            matrix_set(original.a, i, j,
                       scale * CMPLX(sin((double)(i + 7 * j + 1)), cos((double)(i * j))));
    return problem_from((struct shape){ROUTINE_LANGE, type, m, n, .count = 1}, &original, 1, 0);
}

static void check_norms(struct problem problem)
{
    for (enum norm *norm = &problem.given.shape.norm; *norm <= NORM_FROBENIUS; ++*norm)
        expect(norm_of(&problem, "1", true) == norm_of(&problem, "3", false),
               "threads change norm %d", (int)*norm);
    problem_free(&problem);
}

static void check_spreading(const struct scalar *type, double special)
{
    struct problem problem = filled(type, 200, 70, 1);
    const struct view a = all_members(&problem.given, OPERAND_A);
    for (int64_t k = 0; k < a.rows * a.cols; k += a.rows * a.cols / 9) {
        matrix_set(a, k % a.rows, k / a.rows, special);
        for (enum norm norm = NORM_MAX; norm <= NORM_FROBENIUS; norm++) {
            problem.given.shape.norm = norm;
            const double value = norm_of(&problem, "3", false);
            expect(isnan(special) ? isnan(value) : value == INFINITY, "norm %d is %g", (int)norm,
                   value);
        }
        matrix_set(a, k % a.rows, k / a.rows, 1);
    }
    problem_free(&problem);
}

static void test_precision(const struct scalar *type)
{
    static const int64_t shapes[][2] = {{0, 5},     {5, 0},    {1, 1},    {1, 777},
                                        {40000, 1}, {129, 63}, {700, 650}};
    for (int s = 0; s < COUNT_OF(shapes); s++)
        check_norms(filled(type, shapes[s][0], shapes[s][1], 1));
    verdict("%clange: every norm and shape, alike on 1 and 3 threads", type->letter);

    const int top = type->is_double ? DBL_MAX_EXP : FLT_MAX_EXP;
    check_norms(filled(type, 33, 20, 0));
    for (int exponent = -top - 12; exponent < top - 6; exponent += top / 64)
        check_norms(filled(type, 33, 20, ldexp(1, exponent)));
    verdict("%clange: nothing overflows or underflows on the way", type->letter);

    check_spreading(type, NAN);
    check_spreading(type, -INFINITY);
    verdict("%clange: a NaN or an infinity anywhere is the norm", type->letter);
}

int main(void)
{
    for (int p = 0; p < PRECISION_COUNT; p++)
        test_precision(&scalars[p]);
    __typeof__(&luge_dlange) lange = LIBRARY_FUNCTION(luge_dlange);
    double a[4] = {0}, x = -1;
    tap_check(lange(NULL, '2', 2, 2, a, 2, &x) == -1 && lange(NULL, 'M', -1, 2, a, 2, &x) == -2 &&
                  lange(NULL, 'M', 2, -1, a, 2, &x) == -3 &&
                  lange(NULL, 'M', 2, 2, NULL, 2, &x) == -4 &&
                  lange(NULL, 'M', 2, 2, a, 1, &x) == -5 &&
                  lange(NULL, 'M', 2, 2, a, 2, NULL) == -6 && x == -1,
              "a wrong argument is named, and leaves the result alone");
    return tap_finish();
}
