/* luge_?lange against sums in extended precision. */
#include "luge.h"
#include "testing/support/matrix.h"
#include "testing/support/tap.h"

#include <complex.h>
#include <float.h>
#include <math.h>

static luge_context *context;

static double lange(char norm, struct view a, int *status)
{
    float single = -1;
    double result = -1;
    void *data = a.data;
    const enum precision p = a.type->precision;
    *status = p == PRECISION_S   ? luge_slange(context, norm, a.rows, a.cols, data, a.ld, &single)
              : p == PRECISION_D ? luge_dlange(context, norm, a.rows, a.cols, data, a.ld, &result)
              : p == PRECISION_C ? luge_clange(context, norm, a.rows, a.cols, data, a.ld, &single)
                                 : luge_zlange(context, norm, a.rows, a.cols, data, a.ld, &result);
    return a.type->is_double ? result : single;
}

static double norm_of(char norm, struct view a)
{
    int status = 0;
    const double result = lange(norm, a, &status);
    return status == 0 ? result : -1;
}

static long double expected_norm(char norm, struct view a)
{
    long double most = 0, squares = 0;
    a = norm == 'I' ? view_transposed(a) : a;
    for (int64_t j = 0; j < a.cols; j++) {
        long double sum = 0;
        for (int64_t i = 0; i < a.rows; i++) {
            const long double size = cabsl(scalar_load(a.type, view_at(a, i, j)));
            sum = norm == 'M' ? fmaxl(sum, size) : sum + size;
            squares += size * size;
        }
        most = fmaxl(most, sum);
    }
    return norm == 'F' ? sqrtl(squares) : most;
}

/* With NaN between the columns. */
static struct view filled(const struct scalar *type, int64_t rows, int64_t cols, double scale)
{
    const struct view whole = matrix_zero(type, rows + 3, cols);
    for (int64_t j = 0; j < cols; j++)
        for (int64_t i = 0; i < whole.rows; i++)
            scalar_store(
                type, view_at(whole, i, j),
                i < rows ? scale * CMPLX(sin((double)(i + 7 * j + 1)), cos((double)(i * j))) : NAN);
    return view_rows(whole, 0, rows);
}

/* Within the bound for sums of so many terms, or a step of the subnormal numbers. */
static bool has_right_norms(struct view a)
{
    bool is_right = true;
    for (const char *norm = "M1IF"; *norm; norm++) {
        const long double expected = expected_norm(*norm, a);
        const double terms = *norm == 'M' ? 0 : (double)(a.rows + a.cols);
        luge_context_set(context, "LUGE_THREADS", "1");
        const double alone = norm_of(*norm, a);
        luge_context_set(context, "LUGE_THREADS", "3");
        is_right &=
            norm_of(*norm, a) == alone &&
            fabsl(alone - expected) <= (3 * a.type->epsilon + terms * DBL_EPSILON / 2) * expected +
                                           2 * a.type->epsilon * a.type->safe_min;
    }
    matrix_free(a);
    return is_right;
}

static bool spreads(const struct scalar *type, double special)
{
    const struct view a = filled(type, 200, 70, 1);
    bool does = true;
    for (int64_t k = 0; k < a.rows * a.cols; k += a.rows * a.cols / 9) {
        char *element = view_at(a, k % a.rows, k / a.rows);
        scalar_store(type, element, special);
        for (const char *norm = "M1IF"; *norm; norm++)
            does &= isnan(special) ? isnan(norm_of(*norm, a)) : norm_of(*norm, a) == INFINITY;
        scalar_store(type, element, 1);
    }
    matrix_free(a);
    return does;
}

static void test_precision(const struct scalar *type)
{
    static const int64_t shapes[][2] = {{0, 5},     {5, 0},    {1, 1},    {1, 777},
                                        {40000, 1}, {129, 63}, {700, 650}};
    bool is_right = true;
    for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++)
        is_right &= has_right_norms(filled(type, shapes[s][0], shapes[s][1], 1));
    tap_check(is_right, "%clange: every norm and shape, alike on 1 and 3 threads", type->letter);

    const int top = type->is_double ? DBL_MAX_EXP : FLT_MAX_EXP;
    is_right = has_right_norms(filled(type, 33, 20, 0));
    for (int exponent = -top - 12; exponent < top - 6; exponent += top / 64)
        is_right &= has_right_norms(filled(type, 33, 20, ldexp(1, exponent)));
    tap_check(is_right, "%clange: nothing overflows or underflows on the way", type->letter);
    tap_check(spreads(type, NAN) && spreads(type, -INFINITY),
              "%clange: a NaN or an infinity anywhere is the norm", type->letter);
}

static int status_of(char norm, int64_t m, int64_t n, void *a, int64_t lda)
{
    int status = 0;
    return lange(norm, view_of(&scalars[PRECISION_D], a, m, n, lda), &status) == -1 ? status : 0;
}

int main(void)
{
    context = luge_context_create();
    luge_context_set(context, "LUGE_DEVICES", "auto");
    luge_context_set(context, "LUGE_MIN_SIZE", "1");
    for (int p = 0; p < PRECISION_COUNT; p++)
        test_precision(&scalars[p]);
    double a[4] = {0};
    tap_check(status_of('2', 2, 2, a, 2) == -1 && status_of('M', -1, 2, a, 2) == -2 &&
                  status_of('M', 2, -1, a, 2) == -3 && status_of('M', 2, 2, NULL, 2) == -4 &&
                  status_of('M', 2, 2, a, 1) == -5 &&
                  luge_dlange(context, 'M', 2, 2, a, 2, NULL) == -6,
              "a wrong argument is named, and leaves the result alone");
    luge_context_destroy(context);
    return tap_finish();
}
