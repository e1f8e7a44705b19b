/* A thread's rows of a leaf.
 *
 * Agreeing on a pivot is the critical path, so only a group of a few columns is kept in registers
 * and up to date. The next group catches up with the columns before it when its turn comes. Rows
 * stay where they are until the end: a swap only changes their places in the order. */
#ifndef LUGE_BACKEND_CUDA_GETF2_ROWS_CUH
#define LUGE_BACKEND_CUDA_GETF2_ROWS_CUH
#include "backend/cuda/getf2/offer.cuh"
#include "backend/cuda/moves.cuh"
#include "device/shapes.h"

#include <algorithm>

constexpr int LEAF_WARPS = LEAF_THREADS / WARP;

template <class T>
constexpr int WIDTH = std::min<int>(LEAF_MAX_COLS, LEAF_MAX_ROW_BYTES / sizeof(T));

template <class T>
struct Leaf {
    Strided<T> panel; /* from the leaf's top row */
    int left, cols;   /* where the leaf is in it */
    int block_rows;
    swaps pivots;
    int32_t *info;
    Route route;

    __device__ T *at(int row, int col) const
    {
        return panel.data + (left + col) * panel.col_step + row;
    }

    /* Even a faulty exchange must not lead outside the panel. */
    __device__ int within(int row, int least) const
    {
        return max(least, min(row, int(panel.rows) - 1));
    }
};

template <class T>
struct LeafMemory {
    static constexpr int DONE = WIDTH<T> - GROUP<T>; /* the most columns before a group */

    Packet of_warp[2][LEAF_WARPS];
    Packet chosen[GROUP<T>];                    /* the group's pivot rows */
    alignas(16) T l[GROUP<T>][DONE - GROUP<T>]; /* what they have left of it */
    alignas(16) T u[DONE][DONE];                /* from the second group's columns on */
    int partner[WIDTH<T>];
    Move move[WIDTH<T>];
};

template <class T, int ROWS>
class Rows
{
    static constexpr int COLS = GROUP<T>, PASSES = WIDTH<T> / WARP;

    /* Columns of L that are on their way from memory, while as many others are subtracted. */
    static constexpr int CHUNK = ROWS == 1 ? COLS : ROWS <= 4 ? COLS / 2 : COLS / 4;

    const Leaf<T> &leaf;
    LeafMemory<T> &shared;
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    const int first_row = blockIdx.x * leaf.block_rows + threadIdx.x;

    T a[ROWS][COLS];
    int place[ROWS]; /* negative if there is no such row */

    template <int N>
    __device__ void load(T (&to)[ROWS][N], int left, int right) const
    {
        const T *column = leaf.at(first_row, left);
#pragma unroll
        for (int c = 0; c < N; c++, column += leaf.panel.col_step)
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                to[r][c] = place[r] >= 0 && left + c < right ? column[r * LEAF_THREADS] : T{};
    }

    __device__ void store(int left) const
    {
        T *column = leaf.at(first_row, left);
#pragma unroll
        for (int c = 0; c < COLS; c++, column += leaf.panel.col_step)
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                if (place[r] >= 0 && left + c < leaf.cols)
                    column[r * LEAF_THREADS] = a[r][c];
    }

    /* Another block may have written it. */
    __device__ static T load_fresh(const T *element)
    {
        if constexpr (std::is_floating_point_v<T>)
            return __ldcg(element);
        else
            return {__ldcg(&element->re), __ldcg(&element->im)};
    }

    __device__ __noinline__ static T divide_rarely(T x, T pivot)
    {
        return x / pivot;
    }

    /* Column j is the group's column c. */
    __device__ void eliminate(const Offer<T> pivot, int j, int c)
    {
        const Divisor<T> divisor = Divisor<T>::of(pivot.entry[c]);
        T multiplier[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            place[r] = place[r] == pivot.place ? j : place[r] == j ? pivot.place : place[r];
            multiplier[r] = a[r][c] * divisor.factor;
        }
        if (__builtin_expect(divisor.divides, false))
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                multiplier[r] = divide_rarely(a[r][c], divisor.factor);
#pragma unroll
        for (int k = c; k < COLS; k++)
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                if (place[r] > j)
                    a[r][k] = k == c ? multiplier[r]
                                     : minus_product(a[r][k], multiplier[r], pivot.entry[k]);
    }

    __device__ const Offer<T> &chosen(int c) const
    {
        return Offer<T>::in(shared.chosen[c]);
    }

    /* Warp i subtracts the earlier groups from pivot row i of the group at `left`. */
    __device__ void update_pivot_row(const T (&row)[PASSES], int left) const
    {
        T *u = shared.u[left + warp];
#pragma unroll
        for (int pass = 0; pass < PASSES; pass++) {
            const int col = pass * WARP + lane;
            if (col < left)
                shared.l[warp][col] = row[pass];
            else if (col >= left + COLS)
                u[col - COLS] = row[pass];
        }
        __syncwarp();
#pragma unroll 1
        for (int col = left + lane; col < leaf.cols - COLS; col += WARP) {
            T sum = u[col];
#pragma unroll 1
            for (int top = 0; top < left; top += COLS)
#pragma unroll
                for (int k = 0; k < COLS; k++)
                    sum = minus_product(sum, shared.l[warp][top + k], shared.u[top + k][col]);
            u[col] = sum;
        }
    }

    /* Those rows become U's. A thread owns a column. */
    __device__ void solve_pivot_rows(int left) const
    {
        const int col = left + threadIdx.x;
        if (col >= leaf.cols - COLS)
            return;
        T x[COLS];
#pragma unroll
        for (int k = 0; k < COLS; k++)
            x[k] = shared.u[left + k][col];
#pragma unroll
        for (int k = 0; k < COLS; k++)
#pragma unroll
            for (int below = k + 1; below < COLS; below++)
                x[below] = minus_product(x[below], chosen(below).entry[k], x[k]);
#pragma unroll
        for (int k = 1; k < COLS; k++)
            shared.u[left + k][col] = x[k];
    }

    __device__ void subtract(const T (&l)[ROWS][CHUNK], int top, int left)
    {
#pragma unroll
        for (int k = 0; k < CHUNK; k++)
#pragma unroll
            for (int c = 0; c < COLS; c++) {
                const T u = shared.u[top + k][left - COLS + c];
#pragma unroll
                for (int r = 0; r < ROWS; r++)
                    a[r][c] = minus_product(a[r][c], l[r][k], u);
            }
    }

    /* Stores the group before `left`, and brings the one from there up to date. */
    __device__ void catch_up(int left)
    {
        T even[ROWS][CHUNK], odd[ROWS][CHUNK], pivot_row[PASSES];
        const int row = leaf.within(chosen(warp % COLS).row, 0);
#pragma unroll
        for (int pass = 0; pass < PASSES; pass++)
            pivot_row[pass] = load_fresh(leaf.at(row, min(pass * WARP + lane, leaf.cols - 1)));
        store(left - COLS);
        load(a, left, leaf.cols);
        load(even, 0, left);
        if (warp < COLS)
            update_pivot_row(pivot_row, left - COLS);
        __syncthreads();
        solve_pivot_rows(left - COLS);
        __syncthreads();
#pragma unroll 1
        for (int top = 0; top < left && place[0] >= 0; top += 2 * CHUNK) {
            load(odd, top + CHUNK, left);
            subtract(even, top, left);
            if (top + CHUNK == left)
                break;
            load(even, top + 2 * CHUNK, left);
            subtract(odd, top + CHUNK, left);
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (place[r] >= 0 && place[r] < left)
#pragma unroll
                for (int c = 0; c < COLS; c++)
                    a[r][c] = shared.u[place[r]][left - COLS + c];
    }

    /* Blocks read each other's L a group after it was stored. The exchange of a group's second step
     * orders that, with a fence on either side, by a warp that has time for it. */
    template <class Exchange>
    __device__ void step(Exchange &exchange, int j, int c)
    {
        Packet *own = shared.of_warp[c % 2];
        offer_best_row(own[warp], a, place, first_row, j, c);
        __syncthreads();
        if (Exchange::sends())
            exchange.send(j, best_offer<LEAF_WARPS, T>(own, LEAF_WARPS, j, c));
        else if ((c == 0 || c == 2) && j >= COLS && warp == LEAF_WARPS - 1)
            asm volatile("fence.acq_rel.gpu;" ::: "memory");
        const Packet &pivot =
            best_offer<Exchange::MOST_BLOCKS, T>(exchange.receive(j), gridDim.x, j, c);
        eliminate(Offer<T>::in(pivot), j, c);
        if (const unsigned piece = LEAF_THREADS - 1 - threadIdx.x; piece < Packet::PIECES)
            shared.chosen[c].piece[piece] = pivot.piece[piece];
    }

    /* One warp does it for the whole group, of whose zeros only the first counts. */
    __device__ void record_pivots(int left) const
    {
        const int j = left + lane, c = lane % COLS;
        const bool is_own = lane < COLS && j < leaf.cols;
        const unsigned zeros =
            __ballot_sync(WHOLE_WARP, is_own && magnitude(chosen(c).entry[c]) == 0);
        if (!is_own)
            return;
        shared.partner[j] = leaf.within(chosen(c).place, j);
        if (blockIdx.x == 0)
            record_pivot(leaf.pivots, leaf.info, j, shared.partner[j], lane + 1 == __ffs(zeros));
    }

  public:
    __device__ Rows(const Leaf<T> &work, LeafMemory<T> &memory) : leaf(work), shared(memory)
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const int row = first_row + r * LEAF_THREADS;
            const bool is_own = threadIdx.x + r * LEAF_THREADS < leaf.block_rows;
            place[r] = is_own && row < leaf.panel.rows ? row : -1;
        }
        load(a, 0, leaf.cols);
    }

    /* The rows end where they began, and `partner` has the swaps that are due. */
    template <class Exchange>
    __device__ void factor(Exchange &exchange)
    {
        int left = 0;
#pragma unroll 1
        for (;; catch_up(left += COLS)) {
            __builtin_assume(left >= 0 && left % COLS == 0);
#pragma unroll
            for (int c = 0; c < COLS; c++) {
                if (left + c >= leaf.cols)
                    break;
                step(exchange, left + c, c);
            }
            __syncthreads();
            if (warp == LEAF_WARPS - 1)
                record_pivots(left);
            if (left + COLS >= leaf.cols)
                break;
        }
        store(left);
        __syncthreads();
    }
};
#endif
