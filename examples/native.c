/* The native API: solves a system with a context of its own, then inverts a batch. It is also C++.
 *
 *     cc native.c $(pkg-config --cflags --libs luge) -lm && ./a.out */
#include <luge.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

static bool report(const char *routine, int result, const double *got, const double *wanted, int n)
{
    bool right = result == 0;
    for (int i = 0; i < n; i++)
        right = right && fabs(got[i] - wanted[i]) < 1e-13;
    printf("%s: %s, %s\n", routine, luge_strerror(result), right ? "ok" : "WRONG");
    return right;
}

static bool solve(luge_context *context)
{
    double a[] = {1, 4, 2, 2, 2, 5, 0, 2, 3}, b[] = {5, 14, 21}; /* by columns */
    const double x[] = {1, 2, 3};
    int32_t pivots[3];
    const int result = luge_dgesv(context, 3, 1, a, 3, pivots, b, 3);
    return report("luge_dgesv", result, b, x, 3);
}

static bool invert_two(void)
{
    double a[] = {1, 3, 2, 4, /**/ 0, 2, 4, 0};
    const double inverses[] = {-2, 1.5, 1, -0.5, /**/ 0, 0.25, 0.5, 0};
    int32_t info[2];
    int result = luge_dgeinv_batch(NULL, 2, a, 2, 4, info, 2);
    for (int k = 0; k < 2 && result == 0; k++)
        result = info[k];
    return report("luge_dgeinv_batch", result, a, inverses, 8);
}

int main(void)
{
    luge_context *context = luge_context_create();
    /* So small a system would otherwise stay on the CPU. */
    const bool right = context && luge_context_set(context, "LUGE_MIN_SIZE", "1") == 0 &&
                       solve(context) && invert_two();
    luge_context_destroy(context);
    return right ? 0 : 1;
}
