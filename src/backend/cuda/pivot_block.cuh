/* The 1 x 1 and 2 x 2 blocks of D in Bunch and Kaufman's factors. */
#ifndef LUGE_BACKEND_CUDA_PIVOT_BLOCK_CUH
#define LUGE_BACKEND_CUDA_PIVOT_BLOCK_CUH
#include "backend/cuda/strided.cuh"

struct Symmetry {
    bool is_hermitian;

    explicit Symmetry(const op &given) : is_hermitian(given.structure == STRUCTURE_HERMITIAN)
    {
    }

    /* What lies across the diagonal from x. */
    template <class T>
    __device__ T mirrored(T x) const
    {
        return is_hermitian ? conjugate(x) : x;
    }

    template <class T>
    __device__ T on_diagonal(T x) const
    {
        return is_hermitian ? from_real<T>(real_part(x)) : x;
    }
};

/* The block [first above; below second]. It forms no determinant, which could overflow. */
template <class T>
struct Pair {
    T above, below, p, q, denominator;

    __device__ Pair(T first, T above, T below, T second)
        : above(above), below(below), p(first / above), q(second / below),
          denominator(p * q - from_real<T>(1))
    {
    }

    /* (x1; x2) := inv(D) (x1; x2) */
    __device__ void divide(T &x1, T &x2) const
    {
        const T y1 = x1 / above, y2 = x2 / below;
        x1 = (q * y1 - y2) / denominator;
        x2 = (p * y2 - y1) / denominator;
    }
};
#endif
