/* A run of row swaps as one permutation.
 *
 * Call the first swaps.count rows top rows. A row below them only ever receives a top row, so each
 * cycle is a ring of top rows with at most one lower row between two of them. */
#ifndef LUGE_BACKEND_CUDA_MOVES_CUH
#define LUGE_BACKEND_CUDA_MOVES_CUH
#include "backend/cuda/strided.cuh"

/* Top row i receives row `from`. The ring goes on at top row `next`: that is `from` itself, or the
 * row that `from` receives. */
struct alignas(8) Move {
    int from, next;
};

/* Where the row at `row` after the first `done` swaps began. It is not above row `done`. */
__device__ inline int trace_back(const int *partner, int row, int done)
{
#pragma unroll 8
    for (int swap = done - 1; swap >= 0; swap--)
        row = row == partner[swap] ? swap : row;
    return row;
}

/* Swap s exchanges rows s and partner[s]. */
__device__ inline Move move_of(const int *partner, int count, int i)
{
    const int from = trace_back(partner, partner[i], i);
    return {from, from < count ? from : trace_back(partner, from, count)};
}

/* One column's part in top row i's move. All of a column's moves load before any stores. */
template <class T>
struct MovingPair {
    T rising, sinking;

    __device__ void load(const Strided<T> &a, Move move, int64_t col)
    {
        rising = a(move.from, col);
        sinking = a(move.next, col);
    }

    __device__ void store(const Strided<T> &a, Move move, int count, int i, int64_t col) const
    {
        a(i, col) = rising;
        if (move.from >= count)
            a(move.from, col) = sinking;
    }
};
#endif
