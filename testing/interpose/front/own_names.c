/* A plug-in whose own functions have LAPACK's bare names, and take and return other things. */
#include <stdarg.h>

struct triple {
    long part[3];
};

double dgesv(int a, int b, int c, int d, int e, int f, int g, int h, int i, double r, double s,
             double t, double u, double v, double w, double x, double y, double z);
struct triple sgetrf_64(long first);
double zgetrf_batch(int count, ...);
int DGETRF(int n);
int plugin_factor(void);

static int calls;

/* More of each kind than there are registers. */
double dgesv(int a, int b, int c, int d, int e, int f, int g, int h, int i, double r, double s,
             double t, double u, double v, double w, double x, double y, double z)
{
    const double all[] = {a, b, c, d, e, f, g, h, i, r, s, t, u, v, w, x, y, z};
    double in_place = 0;
    for (int k = 0; k < 18; k++)
        in_place += all[k] == k + 1;
    calls++;
    return in_place;
}

struct triple sgetrf_64(long first)
{
    calls++;
    return (struct triple){{first, first + 1, first + 2}};
}

double zgetrf_batch(int count, ...)
{
    va_list terms;
    va_start(terms, count);
    double sum = 0;
    while (count-- > 0)
        sum += va_arg(terms, double);
    va_end(terms);
    calls++;
    return sum;
}

int DGETRF(int n)
{
    calls++;
    return -n;
}

#ifdef __x86_64__
#define AVX __attribute__((target("avx")))
typedef double vector __attribute__((vector_size(32)));
AVX double cgetri(vector);
AVX double cgetri(vector v)
{
    return v[3];
}

AVX static double last_lane(void)
{
    return cgetri((vector){1, 2, 3, 4});
}
#define WIDE_REGISTER_IS_LOST (__builtin_cpu_supports("avx") && last_lane() != 4)
#else
#define WIDE_REGISTER_IS_LOST 0
#endif

/* Returns how much went wrong. The first call from a place takes another way than the rest. */
int plugin_factor(void)
{
    int failures = calls = 0;
    for (volatile int round = 0; round < 2; round++) {
        failures += dgesv(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18) != 18;
        failures += sgetrf_64(5).part[2] != 7;
        failures += zgetrf_batch(2, 0.5, 0.25) != 0.75;
        failures += DGETRF(3) != -3;
        failures += WIDE_REGISTER_IS_LOST;
    }
    return failures + (calls != 8);
}
