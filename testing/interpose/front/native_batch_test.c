/* The native batch routines' own work: refusals, empty batches, and the route over a LAPACK. */
#include "luge.h"
#include "settings/settings.h"
#include "testing/support/tap.h"

#include <stdlib.h>

enum { N = 2, COUNT = 3, SIZE = N * N, UNSET = 99 };

static double a[COUNT * SIZE], b[COUNT * N];
static int32_t ipiv[COUNT * N], jpiv[COUNT * N], info[COUNT];
static double *const a_table[] = {a, a + SIZE, a + SIZE + SIZE};
static double *const b_table[] = {b, b + N, b + N + N};
static double *const holed[] = {a, a + SIZE, NULL};

static void reset(void)
{
    for (int i = 0; i < COUNT * SIZE; i++) {
        a[i] = b[i / N] = UNSET;
        ipiv[i / N] = jpiv[i / N] = info[i / SIZE] = UNSET;
    }
}

static bool is_untouched(int32_t expected_info)
{
    bool is = true;
    for (int i = 0; i < COUNT * SIZE; i++)
        is &= a[i] == UNSET && b[i / N] == UNSET && ipiv[i / N] == UNSET && jpiv[i / N] == UNSET &&
              info[i / SIZE] == expected_info;
    return is;
}

static void refuses(int result, int expected)
{
    static int number;
    tap_check(result == expected && is_untouched(UNSET), "refusal %d gives %d", ++number, expected);
}

static void test_factoring_refusals(void)
{
    refuses(luge_dgetrf_batch(NULL, -1, -1, a, N, SIZE, ipiv, info, COUNT), -1);
    refuses(luge_dgetrf_batch(NULL, N, -1, a, N, SIZE, ipiv, info, COUNT), -2);
    refuses(luge_dgetrf_batch(NULL, N, N, NULL, N, SIZE, ipiv, info, COUNT), -3);
    refuses(luge_dgetrf_batch(NULL, N, N, a, 1, SIZE, ipiv, info, COUNT), -4);
    refuses(luge_dgetrf_batch(NULL, N, N, a, N, SIZE - 1, ipiv, info, COUNT), -5);
    refuses(luge_dgetrf_batch(NULL, N, N, a, N, -SIZE, ipiv, info, COUNT), -5);
    refuses(luge_dgetrf_batch(NULL, N, N, a, COUNT * N - 1, N, ipiv, info, COUNT), -5);
    refuses(luge_dgetrf_batch(NULL, N, N, a, N, SIZE, NULL, info, COUNT), -6);
    refuses(luge_dgetrf_batch(NULL, 0, N, a, N, SIZE, ipiv, NULL, COUNT), -7);
    refuses(luge_dgetrf_batch(NULL, N, N, a, N, SIZE, ipiv, info, -1), -8);
    refuses(luge_dgetrf_batch_ptr(NULL, N, N, holed, N, ipiv, info, COUNT), -3);
    refuses(luge_dgetrf_batch_ptr(NULL, N, N, a_table, N, ipiv, info, -1), -7);
    refuses(luge_dgetrf_full_batch(NULL, N, N, a, N, SIZE, ipiv, NULL, info, COUNT), -7);
    refuses(luge_dgetrf_full_batch_ptr(NULL, N, N, a_table, N, ipiv, jpiv, NULL, COUNT), -7);
    refuses(luge_dgetc2_batch(NULL, -1, a, N, SIZE, ipiv, jpiv, info, COUNT), -1);
    refuses(luge_dgetc2_batch_ptr(NULL, N, a_table, N, ipiv, jpiv, info, -1), -7);
    refuses(luge_dgetc2(NULL, N, a, 1, ipiv, jpiv), -3);
    refuses(luge_dgetc2(NULL, N, a, N, ipiv, NULL), -5);
}

static void test_other_refusals(void)
{
    refuses(luge_dgetri_batch(NULL, N, a, N, SIZE, NULL, info, COUNT), -5);
    refuses(luge_dgetri_batch_ptr(NULL, N, holed, N, ipiv, info, COUNT), -2);
    refuses(luge_dgeinv_batch(NULL, N, a, N, SIZE, NULL, COUNT), -5);
    refuses(luge_dgeinv_batch_ptr(NULL, N, a_table, N, info, -1), -5);
    refuses(luge_dgetrs_batch(NULL, 'X', -1, 1, a, N, SIZE, ipiv, b, N, N, info, COUNT), -1);
    refuses(luge_dgetrs_batch(NULL, 'N', -1, 1, a, N, SIZE, ipiv, b, N, N, info, COUNT), -2);
    refuses(luge_dgetrs_batch(NULL, 'N', N, -1, a, N, SIZE, ipiv, b, N, N, info, COUNT), -3);
    refuses(luge_dgetrs_batch(NULL, 'N', N, 1, a, N, SIZE, ipiv, NULL, N, N, info, COUNT), -8);
    refuses(luge_dgetrs_batch(NULL, 'N', N, 1, a, N, SIZE, ipiv, b, 1, N, info, COUNT), -9);
    refuses(luge_dgetrs_batch(NULL, 'N', N, 1, a, N, SIZE, ipiv, b, N, 1, info, COUNT), -10);
    refuses(luge_dgetrs_batch_ptr(NULL, 'N', N, 1, a_table, N, ipiv, holed, N, info, COUNT), -7);
    refuses(luge_dgetrs_full_batch(NULL, 'N', N, 1, a, N, SIZE, ipiv, jpiv, b, N, N, info, -1),
            -13);
    refuses(luge_dgetrs_full_batch_ptr(NULL, 'N', N, 1, a_table, N, ipiv, NULL, b_table, N, info,
                                       COUNT),
            -7);
}

static void test_too_large(void)
{
    const int64_t past_pivots = INT64_C(1) << 31, huge = INT64_C(1) << 60;
    const int results[] = {
        luge_dgetrf_batch(NULL, past_pivots, 1, a, past_pivots, 0, ipiv, info, 1),
        luge_dgetrf_batch(NULL, N, N, a, huge, 0, ipiv, info, 1),
        luge_dgetrf_batch(NULL, N, N, a, N, huge, ipiv, info, COUNT),
        luge_dgetrf_batch(NULL, N, N, a, N, SIZE, ipiv, info, huge),
        luge_dgetrf_batch(NULL, 0, 0, a, N, SIZE, ipiv, info, INT64_MAX),
        luge_dgetrf_batch_ptr(NULL, N, N, a_table, N, ipiv, info, huge),
        luge_dgetrf_batch_ptr(NULL, 1024, 1024, a_table, 1024, ipiv, info, huge / 16),
        luge_dgetrs_batch(NULL, 'N', N, 1, a, N, SIZE, ipiv, b, N, huge, info, COUNT),
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        refuses(results[i], LUGE_ERROR_TOO_LARGE);
}

static void test_empty(void)
{
    tap_check(luge_dgetrf_batch(NULL, N, N, NULL, N, 0, NULL, NULL, 0) == 0 &&
                  luge_dgeinv_batch_ptr(NULL, N, a_table, N, info, 0) == 0 &&
                  luge_dgetc2(NULL, 0, NULL, 1, NULL, NULL) == 0 && is_untouched(UNSET),
              "no members: nothing is needed or touched");
    tap_check(luge_dgetrf_batch_ptr(NULL, N, 0, NULL, N, NULL, info, COUNT) == 0 && is_untouched(0),
              "empty members get their INFO alone");
    reset();
    tap_check(luge_dgetrs_batch(NULL, 'N', N, 0, a, N, 0, ipiv, NULL, N, 0, info, COUNT) == 0 &&
                  is_untouched(0),
              "so do those without right-hand sides");
}

static void test_strides(void)
{
    double tall[] = {2, 0, 4, 0, 0, 2, 0, 4}, lone[] = {8, 0, 0, 8};
    tap_check(luge_dgeinv_batch(NULL, N, tall, 4, N, info, 2) == 0 && tall[0] == .5 &&
                  tall[2] == .25 && tall[5] == .5 && tall[7] == .25,
              "members may be stacked in a tall matrix");
    tap_check(luge_dgeinv_batch(NULL, N, lone, N, INT64_MIN, info, 1) == 0 && lone[3] == .125,
              "a lone member's stride is ignored");
    double ones[] = {1, 1, 1, 1};
    tap_check(luge_dgetc2(NULL, N, ones, N, ipiv, jpiv) == N && ones[3] > 0,
              "getc2's result is its INFO");
}

/* Twice the identity, but the second member has a zero on its diagonal, or wrong pivots. With more
 * threads than members, these go to a LAPACK one by one. */
static void test_large_members(void)
{
    enum { ORDER = 300, AREA = ORDER * ORDER, ZERO = 7, LAST = COUNT * AREA - 1 };
    static double large[COUNT * AREA];
    static int32_t pivots[COUNT * ORDER];
    for (int i = 0; i < COUNT * ORDER; i++)
        large[i * ORDER + i % ORDER] = i == ORDER + ZERO - 1 ? 0 : 2;
    large[AREA + 1] = 1;
    luge_context *context = luge_context_create();
    if (luge_context_set(context, "LUGE_THREADS", "8") != 0 ||
        luge_context_set(context, "LUGE_DEVICES", "none") != 0)
        abort();

    tap_check(luge_dgeinv_batch(context, ORDER, large, ORDER, AREA, info, COUNT) == 0 &&
                  info[0] == 0 && info[1] == ZERO && info[2] == 0 && large[0] == .5 &&
                  large[AREA + 1] == 1 && large[LAST] == .5,
              "large members: geinv leaves a singular one alone");
    tap_check(luge_dgetrf_batch(context, ORDER, ORDER, large, ORDER, AREA, pivots, info, COUNT) ==
                      0 &&
                  info[1] == ZERO && large[AREA + 1] == .5 && pivots[COUNT * ORDER - 1] == ORDER,
              "large members: getrf goes on after one");
    pivots[ORDER] = ORDER + 1;
    tap_check(luge_dgetri_batch(context, ORDER, large, ORDER, AREA, pivots, info, COUNT) == 0 &&
                  info[0] == 0 && info[1] == -1 && info[2] == 0 && large[LAST] == 2,
              "large members: wrong pivots stop their own");
    luge_context_destroy(context);
}

int main(void)
{
    for (int i = 0; i < SETTING_COUNT; i++)
        unsetenv(setting_table[i].name);
    reset();
    test_factoring_refusals();
    test_other_refusals();
    test_too_large();
    test_empty();
    test_strides();
    test_large_members();
    return tap_finish();
}
