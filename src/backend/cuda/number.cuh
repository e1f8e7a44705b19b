/* Arithmetic that reads the same for real and complex elements. */
#ifndef LUGE_BACKEND_CUDA_NUMBER_CUH
#define LUGE_BACKEND_CUDA_NUMBER_CUH
#include <type_traits>

template <class R>
struct alignas(2 * sizeof(R)) Complex {
    R re, im;
};

template <class T>
__device__ inline T from_real(double x)
{
    T result{};
    if constexpr (std::is_floating_point_v<T>)
        result = T(x);
    else
        result.re = decltype(result.re)(x);
    return result;
}

template <class R>
__device__ inline Complex<R> operator-(Complex<R> a)
{
    return {-a.re, -a.im};
}

template <class R>
__device__ inline Complex<R> operator-(Complex<R> a, Complex<R> b)
{
    return {a.re - b.re, a.im - b.im};
}

template <class R>
__device__ inline R real_part(R a)
{
    return a;
}

template <class R>
__device__ inline R real_part(Complex<R> a)
{
    return a.re;
}

template <class R>
__device__ inline R conjugate(R a)
{
    return a;
}

template <class R>
__device__ inline Complex<R> conjugate(Complex<R> a)
{
    return {a.re, -a.im};
}

template <class R>
__device__ inline Complex<R> operator*(Complex<R> a, Complex<R> b)
{
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class R>
__device__ inline Complex<R> operator*(Complex<R> a, R b)
{
    return {a.re * b, a.im * b};
}

template <class T>
__device__ inline void exchange(T &one, T &other)
{
    const T held = one;
    one = other;
    other = held;
}

/* c - a b */
template <class R>
__device__ inline R minus_product(R c, R a, R b)
{
    return fma(-a, b, c);
}

template <class R>
__device__ inline Complex<R> minus_product(Complex<R> c, Complex<R> a, Complex<R> b)
{
    return {fma(a.im, b.im, fma(-a.re, b.re, c.re)), fma(-a.im, b.re, fma(-a.re, b.im, c.im))};
}

/* LAPACK's measure for pivots: |re| + |im|. */
template <class R>
__device__ inline R magnitude(R a)
{
    return fabs(a);
}

template <class R>
__device__ inline R magnitude(Complex<R> a)
{
    return fabs(a.re) + fabs(a.im);
}

/* Scales by a power of two so that the larger part is near 1, and returns that power. */
template <class R>
__device__ inline int normalise(Complex<R> &a)
{
    int exponent;
    frexp(fmax(fabs(a.re), fabs(a.im)), &exponent);
    a = {ldexp(a.re, -exponent), ldexp(a.im, -exponent)};
    return exponent;
}

/* Overflows or underflows only if the quotient does, unlike cuCdiv. */
template <class R>
__device__ __noinline__ Complex<R> operator/(Complex<R> a, Complex<R> b)
{
    if (isinf(b.re) || isinf(b.im)) /* zero, or NaN unless a is finite */
        return a * Complex<R>{0, 0};
    const int exponent = normalise(a) - normalise(b);
    const Complex<R> product = a * conjugate(b);
    const R square = b.re * b.re + b.im * b.im;
    return {ldexp(product.re / square, exponent), ldexp(product.im / square, exponent)};
}

template <class R>
__device__ inline R reciprocal(R a)
{
    return 1 / a;
}

template <class R>
__device__ inline Complex<R> reciprocal(Complex<R> a)
{
    const R square = a.re * a.re + a.im * a.im;
    if (!(square > R(1e-30) && square < R(1e30)))
        return Complex<R>{1, 0} / a;
    const R scale = 1 / square;
    return {a.re * scale, -a.im * scale};
}
#endif
