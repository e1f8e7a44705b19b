/* What the three kinds of pivoting look for, and what they do with the pivot that they find. */
#ifndef LUGE_BACKEND_CUDA_BATCH_RULES_CUH
#define LUGE_BACKEND_CUDA_BATCH_RULES_CUH
#include "backend/cuda/pivot.cuh"

template <class R>
__device__ inline R modulus(R a)
{
    return fabs(a);
}

template <class R>
__device__ __noinline__ R modulus(Complex<R> a)
{
    return hypot(a.re, a.im);
}

/* One factorisation's state. */
template <class T, pivoting KIND>
struct Rules {
    using Real = decltype(magnitude(T{}));
    static constexpr bool is_getc2 = KIND == PIVOTING_GETC2;

    int info;
    Real least_pivot; /* ?getc2's smin */

    __device__ static Real size_of(T x)
    {
        return is_getc2 ? modulus(x) : magnitude(x);
    }

    /* Whether an entry displaces the best of those before it. A NaN never does. */
    __device__ static bool displaces(Real size, Real best)
    {
        return is_getc2 ? size >= best : size > best;
    }

    /* Among equals the lowest key wins. It is its own inverse. */
    __device__ static unsigned key_of(unsigned index)
    {
        return is_getc2 ? INT_MAX - index : index;
    }

    /* A negative size stands for a search that met only NaN. */
    __device__ static uint64_t rank_of(Real size)
    {
        return size < 0 ? 1 : Candidate::of(size, 0, false).rank + 1;
    }

    /* Takes step k's pivot, which ?getc2 may replace. */
    __device__ Divisor<T> accept(T &pivot, int k)
    {
        if constexpr (is_getc2) {
            constexpr Real precision = sizeof(Real) == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
            constexpr Real smallest = safe_min<Real>() / precision;
            const Real size = modulus(pivot);
            if (k == 0)
                least_pivot = fmax(precision * size, smallest);
            if (size < least_pivot) {
                pivot = from_real<T>(least_pivot);
                info = k + 1;
            }
            return {pivot, true};
        } else {
            if (magnitude(pivot) == 0 && info == 0)
                info = k + 1;
            return Divisor<T>::of(pivot);
        }
    }
};

/* Calls launch with the kind as a constant. */
template <class Launch>
void with_pivoting(pivoting kind, Launch launch)
{
    if (kind == PIVOTING_PARTIAL)
        launch(std::integral_constant<pivoting, PIVOTING_PARTIAL>{});
    else if (kind == PIVOTING_FULL)
        launch(std::integral_constant<pivoting, PIVOTING_FULL>{});
    else
        launch(std::integral_constant<pivoting, PIVOTING_GETC2>{});
}
#endif
