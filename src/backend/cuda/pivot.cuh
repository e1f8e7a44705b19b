/* LAPACK's rules for choosing a pivot and dividing by it. */
#ifndef LUGE_BACKEND_CUDA_PIVOT_CUH
#define LUGE_BACKEND_CUDA_PIVOT_CUH
#include "backend/cuda/strided.cuh"

#include <cfloat>
#include <climits>

/* A row's claim to be the pivot. The highest rank wins, and among equals the first row. */
struct Candidate {
    uint64_t rank;
    unsigned row;

    __device__ static Candidate none()
    {
        return {0, UINT_MAX};
    }

    /* Magnitudes order like their bits. As in i?amax, a NaN wins if it comes first, else never. */
    template <class T>
    __device__ static Candidate of(T x, unsigned row, bool comes_first)
    {
        const auto size = magnitude(x);
        uint64_t bits;
        if constexpr (sizeof size == sizeof(float))
            bits = uint64_t(__float_as_uint(size)) << 32;
        else
            bits = __double_as_longlong(size);
        return {size == size ? bits + 1 : comes_first ? UINT64_MAX : 1, row};
    }

    __device__ bool beats(Candidate other) const
    {
        return rank > other.rank || (rank == other.rank && row < other.row);
    }
};

__device__ inline unsigned warp_max(unsigned x)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(WHOLE_WARP, x);
#else
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        x = max(x, __shfl_xor_sync(WHOLE_WARP, x, distance));
    return x;
#endif
}

/* Every lane gets the best of the warp's candidates. */
__device__ inline Candidate best_in_warp(Candidate mine)
{
    const unsigned my_high = mine.rank >> 32, high = warp_max(my_high);
    const unsigned low = warp_max(my_high == high ? unsigned(mine.rank) : 0);
    const uint64_t rank = uint64_t(high) << 32 | low;
    return {rank, ~warp_max(mine.rank == rank ? ~mine.row : 0)};
}

/* Every thread gets the best of the block's. */
template <int THREADS>
__device__ Candidate best_in_block(Candidate mine)
{
    __shared__ Candidate of_warp[THREADS / WARP];
    mine = best_in_warp(mine);
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = mine;
    __syncthreads();
    return best_in_warp(of_warp[threadIdx.x % (THREADS / WARP)]);
}

/* The first lane that has the warp's best. Nearly always the ranks' upper halves decide. */
__device__ inline int best_lane(Candidate mine)
{
    const unsigned my_high = mine.rank >> 32;
    unsigned leaders = __ballot_sync(WHOLE_WARP, my_high == warp_max(my_high));
    if (__builtin_expect(leaders & (leaders - 1), 0))
        leaders = __ballot_sync(WHOLE_WARP, mine.row == best_in_warp(mine).row);
    return __ffs(leaders) - 1;
}

/* The least number with a finite reciprocal. */
template <class R>
__device__ constexpr R safe_min()
{
    return sizeof(R) == sizeof(float) ? FLT_MIN : DBL_MIN;
}

/* Turns a column into multipliers. A zero pivot leaves it as it is. */
template <class T>
struct Divisor {
    T factor; /* the pivot's reciprocal, or if that could overflow, the pivot */
    bool divides;

    __device__ static Divisor of(T pivot)
    {
        auto size = magnitude(pivot);
        if (size >= safe_min<decltype(size)>() * (sizeof pivot / sizeof size))
            return {reciprocal(pivot), false};
        return size == 0 ? Divisor{from_real<T>(1), false} : Divisor{pivot, true};
    }

    __device__ T apply(T x) const
    {
        return divides ? x / factor : x * factor;
    }
};

/* For the one thread that records pivot j of a leaf. */
__device__ inline void record_pivot(swaps pivots, int32_t *info, int j, unsigned row, bool is_zero)
{
    pivots.with[j] = int32_t(row + pivots.origin);
    if (is_zero && *info == 0)
        *info = int32_t(j + pivots.origin);
}
#endif
