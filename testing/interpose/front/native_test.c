/* The native API's own work: contexts, refusals, and the route over the CPU. */
#include "luge.h"
#include "settings/settings.h"
#include "testing/support/tap.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { N = 3, LD = 4 };

struct system {
    double a[LD * N], b[N];
    int32_t ipiv[N];
};

/* By columns, with a row of padding. */
static const struct system given = {{1, 4, 2, -7, 2, 2, 5, -7, 0, 2, 3, -7}, {5, 14, 21}, {0}};
static const double factors[] = {4, .5, .25, -7, 2, 4, .375, -7, 2, 2, -1.25, -7};
static const double inverse[] = {.2, .4, -.8, -7, .3, -.15, .05, -7, -.2, .1, .3, -7};
static const double singular[] = {4, 2, 1, -7, 0, 0, 0, -7, 1, 3, 5, -7};
static const double solution[] = {1, 2, 3};

static bool is_near(const double *found, const double *expected, int count)
{
    for (int i = 0; i < count; i++)
        if (!(fabs(found[i] - expected[i]) < 1e-14))
            return false;
    return true;
}

static bool solves(luge_context *context)
{
    struct system s = given;
    return luge_dgesv(context, N, 1, s.a, LD, s.ipiv, s.b, N) == 0 && is_near(s.b, solution, N);
}

static void test_routines(luge_context *context, const char *route)
{
    struct system s = given;
    tap_check(luge_dgetrf(context, N, N, s.a, LD, s.ipiv) == 0 && is_near(s.a, factors, LD * N) &&
                  s.ipiv[0] == 2 && s.ipiv[1] == 3 && s.ipiv[2] == 3,
              "%s: getrf", route);
    double transposed[N] = {15, 21, 13};
    tap_check(luge_dgetrs(context, 't', N, 1, s.a, LD, s.ipiv, transposed, N) == 0 &&
                  is_near(transposed, solution, N),
              "%s: getrs", route);
    tap_check(luge_dgetri(context, N, s.a, LD, s.ipiv) == 0 && is_near(s.a, inverse, LD * N),
              "%s: getri", route);
    tap_check(solves(context), "%s: gesv", route);
    s = given;
    tap_check(luge_dgesv(context, N, 0, s.a, LD, s.ipiv, NULL, N) == 0 &&
                  is_near(s.a, factors, LD * N),
              "%s: gesv without right-hand sides factors", route);
    s = given;
    tap_check(luge_dgeinv(context, N, s.a, LD) == 0 && is_near(s.a, inverse, LD * N), "%s: geinv",
              route);
    memcpy(s.a, singular, sizeof singular);
    tap_check(luge_dgeinv(context, N, s.a, LD) == 2 && is_near(s.a, singular, LD * N),
              "%s: geinv leaves a singular matrix alone", route);
}

static void test_refusals(void)
{
    struct system s = given;
    double *a = s.a, *b = s.b;
    int32_t *ipiv = s.ipiv, regular[] = {2, 3, 3}, backwards[] = {2, 1, 3}, beyond[] = {4, 2, 3};
    const int64_t past_pivots = INT64_C(1) << 31, past_addresses = INT64_C(1) << 60;
    const struct {
        int found, expected;
    } results[] = {
        {luge_dgetrf(NULL, -1, -1, a, LD, ipiv), -1},
        {luge_dgetrf(NULL, N, -1, a, LD, ipiv), -2},
        {luge_dgetrf(NULL, N, N, NULL, LD, ipiv), -3},
        {luge_dgetrf(NULL, N, N, a, 2, ipiv), -4},
        {luge_dgetrf(NULL, N, N, a, LD, NULL), -5},
        {luge_dgetri(NULL, -1, a, LD, regular), -1},
        {luge_dgetri(NULL, N, a, LD, backwards), -4},
        {luge_dgetrs(NULL, 'X', N, 1, a, LD, regular, b, N), -1},
        {luge_dgetrs(NULL, 'N', N, -1, a, LD, regular, b, N), -3},
        {luge_dgetrs(NULL, 'N', N, 1, a, LD, beyond, b, N), -6},
        {luge_dgetrs(NULL, 'N', N, 1, a, LD, regular, b, 2), -8},
        {luge_dgesv(NULL, N, 1, a, LD, ipiv, NULL, N), -6},
        {luge_dgeinv(NULL, 0, a, 0), -3},
        {luge_dgetrf(NULL, 0, N, NULL, 1, NULL), 0},
        {luge_dgetrs(NULL, 'N', N, 0, NULL, LD, NULL, NULL, N), 0},
        {luge_dgetrf(NULL, past_pivots, 1, a, past_pivots, ipiv), LUGE_ERROR_TOO_LARGE},
        {luge_dgetrf(NULL, N, N, a, past_addresses, ipiv), LUGE_ERROR_TOO_LARGE},
        {luge_dgetri(NULL, INT32_MAX, a, INT32_MAX, regular), LUGE_ERROR_TOO_LARGE},
        {luge_dgesv(NULL, N, 2, a, LD, ipiv, b, past_addresses), LUGE_ERROR_TOO_LARGE},
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        tap_check(results[i].found == results[i].expected, "refusal %zu gives %d", i + 1,
                  results[i].expected);
    tap_check(is_near(a, given.a, LD * N) && is_near(b, given.b, N) && ipiv[0] == 0,
              "none of them changes anything");
}

/* Under LUGE_STRICT, success shows that a call was offloaded. */
static luge_context *strict_context(const char *devices)
{
    luge_context *context = luge_context_create();
    if (luge_context_set(context, "LUGE_DEVICES", devices) != 0 ||
        luge_context_set(context, "LUGE_MIN_SIZE", "1") != 0 ||
        luge_context_set(context, "LUGE_STRICT", "1") != 0)
        abort();
    return context;
}

static void test_contexts(luge_context *host)
{
    luge_context *absent = strict_context("1000");
    struct system s = given;
    tap_check(luge_dgeinv(absent, N, s.a, LD) == LUGE_ERROR_NOT_OFFLOADED &&
                  is_near(s.a, given.a, LD * N),
              "a strict context without its device fails");
    tap_check(solves(host) && solves(NULL), "other contexts are not affected");
    tap_check(luge_context_set(absent, "LUGE_STRICT", "perhaps") == LUGE_ERROR_SETTING &&
                  !solves(absent),
              "a refused value changes nothing");
    tap_check(luge_context_set(absent, "LUGE_STRICT", NULL) == 0 && solves(absent),
              "a null value restores the default");
    tap_check(luge_context_set(absent, "LUGE_NOTHING", "1") == LUGE_ERROR_SETTING &&
                  luge_context_set(absent, NULL, "1") == LUGE_ERROR_SETTING &&
                  luge_context_set(NULL, "LUGE_STRICT", "1") == LUGE_ERROR_SETTING,
              "unknown names and the null context are refused");
    luge_context_destroy(absent);
}

/* Returns null if all went well. */
static void *solve_often(void *context)
{
    static char wrong;
    for (int i = 0; i < 20; i++)
        if (!solves(context))
            return &wrong;
    return NULL;
}

static void test_threads(luge_context *context, size_t stack_kib, const char *route)
{
    enum { THREADS = 8 };
    pthread_t threads[THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_kib * 1024);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], &attributes, solve_often, context) != 0)
            abort();
    bool right = true;
    for (int i = 0; i < THREADS; i++) {
        void *wrong = NULL;
        pthread_join(threads[i], &wrong);
        right &= !wrong;
    }
    pthread_attr_destroy(&attributes);
    tap_check(right, "%s: threads with %zu KiB stacks race to the first call", route, stack_kib);
}

static void test_texts(void)
{
    const int results[] = {0,
                           1,
                           -1,
                           -2000,
                           LUGE_ERROR_SETTING,
                           LUGE_ERROR_TOO_LARGE,
                           LUGE_ERROR_NO_MEMORY,
                           LUGE_ERROR_NO_LAPACK,
                           LUGE_ERROR_NOT_OFFLOADED,
                           LUGE_ERROR_DEVICE_LOST};
    bool differ = true;
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        for (size_t j = 0; j < i; j++)
            differ &= strcmp(luge_strerror(results[i]), luge_strerror(results[j])) != 0;
    tap_check(differ, "each kind of result has a text of its own");
}

int main(void)
{
    for (int i = 0; i < SETTING_COUNT; i++)
        unsetenv(setting_table[i].name);
    luge_context *host = strict_context("host,host");
    test_threads(host, 128, "devices");
    test_threads(NULL, 8192, "CPU"); /* OpenBLAS's own gesv overflows a small stack */
    test_routines(NULL, "CPU");
    test_routines(host, "devices");
    test_refusals();
    test_contexts(host);
    test_texts();
    luge_context_destroy(host);
    return tap_finish();
}
