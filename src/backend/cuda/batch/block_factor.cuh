/* Left-looking LU in a block. Rows stay with their threads until the end, so a panel needs no
 * swaps: it is loaded, goes through the earlier steps, and is factored. */
#ifndef LUGE_BACKEND_CUDA_BATCH_BLOCK_FACTOR_CUH
#define LUGE_BACKEND_CUDA_BATCH_BLOCK_FACTOR_CUH
#include "backend/cuda/batch/block.cuh"
#include "backend/cuda/batch/rules.cuh"

template <class Class>
struct BlockFactoring {
    using T = typename Class::T;
    static constexpr int ROWS = Class::rows, WIDTH = Class::width;

    const int rows, cols;
    const Columns<T> global;
    int position[ROWS]; /* that each of the thread's rows has reached; -1 past the last */
    Rules<T, PIVOTING_PARTIAL> rules;
    typename Class::Panel a;

    /* Gives every thread the first `used` columns of the row at a position. */
    __device__ __forceinline__ const T *broadcast_row(int wanted, int used, int turn)
    {
        __shared__ alignas(16) T buffer[2][WIDTH];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (position[r] == wanted)
                Class::for_each(used, [&](int which, int j) {
                    if (which == r)
                        buffer[turn][j] = a[r][j];
                });
        __syncthreads();
        return buffer[turn];
    }

    __device__ __forceinline__ void load_multipliers(T (&l)[ROWS], int k, int steps) const
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            l[r] = position[r] > k && k < steps ? global(Class::row(r), k) : T{};
    }

    /* Multipliers are asked for two steps before they are needed. */
    __device__ __forceinline__ void repeat_steps(int steps, int used)
    {
        T l[2][ROWS];
        load_multipliers(l[0], 0, steps);
        load_multipliers(l[1], 1, steps);
        for (int pair = 0; pair < steps; pair += 2) {
#pragma unroll
            for (int turn = 0; turn < 2; turn++) {
                if (pair + turn == steps)
                    break;
                const T *u = broadcast_row(pair + turn, used, turn);
                Class::for_each(used, [&](int r, int j) {
                    a[r][j] = minus_product(a[r][j], l[turn][r], u[j]);
                });
                load_multipliers(l[turn], pair + turn + 2, steps);
            }
        }
    }

    __device__ __forceinline__ int find_pivot(int k) const
    {
        Candidate mine = Candidate::none();
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const Candidate candidate = Candidate::of(a[r][0], position[r], position[r] == k);
            if (position[r] >= k && (r == 0 || candidate.beats(mine)))
                mine = candidate;
        }
        return best_in_block(mine).row;
    }

    template <int USED>
    __device__ __forceinline__ void take_step(int k, int32_t *pivots)
    {
        const int pivot_row = find_pivot(k);
        if (pivots && threadIdx.x == 0)
            pivots[k] = pivot_row + 1;
        const T *u = broadcast_row(pivot_row, USED, 0);
        T pivot = u[0], l[ROWS];
        const Divisor<T> divisor = rules.accept(pivot, k);
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            position[r] = after_swap(position[r], k, pivot_row);
            l[r] = position[r] > k ? divisor.apply(a[r][0]) : T{};
            if (position[r] >= 0)
                global(Class::row(r), k) = position[r] > k ? l[r] : a[r][0];
        }
#pragma unroll
        for (int e = ROWS; e < USED * ROWS; e++) {
            const int r = e % ROWS, j = e / ROWS;
            a[r][j - 1] = minus_product(a[r][j], l[r], u[j]);
        }
    }

    /* Leaves every row of the factors where it was at first. The pivots may be null. */
    __device__ __forceinline__ void factor(int32_t *pivots)
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            position[r] = Class::row(r) < rows ? Class::row(r) : -1;

        for (int begin = 0; begin < cols; begin += WIDTH) {
            const int end = min(cols, begin + WIDTH), past_pivots = max(begin, min(rows, end));
            Class::for_each(WIDTH, [&](int r, int j) {
                a[r][j] =
                    position[r] >= 0 && begin + j < end ? global(Class::row(r), begin + j) : T{};
            });
            __syncthreads(); /* the last step's row has been read */
            repeat_steps(min(begin, rows), end - begin);
            narrowing<WIDTH>(begin, past_pivots, end, [&](auto width, int k) {
                take_step<decltype(width)::value>(k, pivots);
            });
            if (past_pivots < end)
                Class::for_each(WIDTH, [&](int r, int j) {
                    if (position[r] >= 0 && past_pivots + j < end)
                        global(Class::row(r), past_pivots + j) = a[r][j];
                });
        }
    }

    __device__ __forceinline__ void put_rows_in_order()
    {
        for (int begin = 0; begin < cols; begin += WIDTH) {
            const auto exists = [&](int r, int j) { return position[r] >= 0 && begin + j < cols; };
            Class::for_each(cols - begin, [&](int r, int j) {
                a[r][j] = exists(r, j) ? global(Class::row(r), begin + j) : T{};
            });
            __syncthreads();
            Class::for_each(cols - begin, [&](int r, int j) {
                if (exists(r, j))
                    global(position[r], begin + j) = a[r][j];
            });
        }
    }
};
#endif
