/* sqrt() and hypot() are in libm, which libluge.so must not bring into a program. */
#ifndef LUGE_BASE_SQUARE_ROOT_H
#define LUGE_BASE_SQUARE_ROOT_H
#include <complex.h>
#include <math.h>
#ifdef __x86_64__
#include <emmintrin.h>
#endif

static inline double square_root(double x)
{
#ifdef __x86_64__
    x = _mm_sqrt_sd((__m128d){x}, (__m128d){x})[0]; /* assembly for SSE would stall amid AVX */
#else
    __asm__("fsqrt %d0, %d0" : "+w"(x));
#endif
    return x;
}

/* It overflows or underflows only if the result does. A NaN wins over an infinity. */
static inline double hypotenuse(double a, double b)
{
    const double sum = fabs(a) + fabs(b);
    const double longer = fabs(a) > fabs(b) ? fabs(a) : fabs(b);
    if (a == 0 || b == 0 || isnan(sum) || isinf(longer))
        return sum;
    return longer * square_root((a / longer) * (a / longer) + (b / longer) * (b / longer));
}

static inline double modulus_of(double complex x)
{
    return hypotenuse(creal(x), cimag(x));
}
#endif
