/* Cholesky's method by square tiles, for a panel's leaf or for a member of a batch. A thread owns
 * every SIDE-th row and column of a tile, in registers, and each finished column passes through
 * shared memory. A block factors the diagonal tile and one below it together. Every block does the
 * diagonal tile anew, which is quicker than waiting for another's. */
#include "backend/cuda/batch/member.cuh"

namespace
{
constexpr int SIDE = 16, OWNED = POTF2_MAX_COLS / SIDE, TILE = SIDE * OWNED;

__device__ int own_row(int r)
{
    return threadIdx.x + r * SIDE;
}

__device__ int own_col(int c)
{
    return threadIdx.y + c * SIDE;
}

__device__ bool is_first_thread()
{
    return threadIdx.x == 0 && threadIdx.y == 0;
}

template <class T, bool IS_DIAGONAL>
struct Tile {
    const Strided<T> &a; /* its lower triangle */
    const int top, left;
    T x[OWNED][OWNED];

    __device__ bool holds(int i, int j) const
    {
        return j <= i && i < a.rows && j < a.cols;
    }

    __device__ T entry(int i, int j) const
    {
        return holds(i, j) ? a(i, j) : T{};
    }

    template <class Act>
    __device__ __forceinline__ void for_each(int first_c, int end_c, Act act)
    {
#pragma unroll
        for (int c = first_c; c < end_c; c++)
#pragma unroll
            for (int r = IS_DIAGONAL ? c : 0; r < OWNED; r++)
                act(r, c);
    }

    /* With the columns left of the tile subtracted. */
    __device__ __forceinline__ void load()
    {
        for_each(0, OWNED,
                 [&](int r, int c) { x[r][c] = entry(top + own_row(r), left + own_col(c)); });
        for (int p = 0; p < left; p++)
            for_each(0, OWNED, [&](int r, int c) {
                x[r][c] = minus_product(x[r][c], entry(top + own_row(r), p),
                                        conjugate(entry(left + own_col(c), p)));
            });
    }

    /* Column j is the first_c-th of the threads that own it. */
    __device__ __forceinline__ void share(int j, int first_c, T *column)
    {
        if (own_col(first_c) == j)
            for_each(first_c, first_c + 1, [&](int r, int c) { column[own_row(r)] = x[r][c]; });
    }

    /* The pivot stays as it is. `above` is the diagonal tile's column. */
    template <class R>
    __device__ __forceinline__ void eliminate(int j, int first_c, const T *column, const T *above,
                                              R inverse)
    {
        for_each(first_c, OWNED, [&](int r, int c) {
            const T l = column[own_row(r)] * inverse;
            if (c > first_c || own_col(c) > j)
                x[r][c] = minus_product(x[r][c], l, conjugate(above[own_col(c)] * inverse));
            else if (own_col(c) == j && !(IS_DIAGONAL && own_row(r) == j))
                x[r][c] = l;
        });
    }

    /* A pivot that is not positive is left without its root. */
    __device__ __forceinline__ void store(int info)
    {
        for_each(0, OWNED, [&](int r, int c) {
            const int i = top + own_row(r), j = left + own_col(c);
            if (IS_DIAGONAL && r == c && i == j) {
                const auto pivot = real_part(x[r][c]);
                x[r][c] = from_real<T>(info == 0 || j + 1 < info ? sqrt(pivot) : pivot);
            }
            if (holds(i, j))
                a(i, j) = x[r][c];
        });
    }
};

/* Returns INFO. Roots are taken later, as each step waits for the one before. */
template <bool HAS_BELOW, class T>
__device__ __forceinline__ int factor(Tile<T, true> &diagonal, Tile<T, false> &below)
{
    __shared__ T columns[2][2 * TILE]; /* one is written while the other is still being read */
    const int cols = int(diagonal.a.cols) - diagonal.left;
#pragma unroll
    for (int c = 0; c < OWNED; c++) {
#pragma unroll 1
        for (int j = c * SIDE; j < (c + 1) * SIDE && j < cols; j++) {
            T *column = columns[j % 2];
            diagonal.share(j, c, column);
            if (HAS_BELOW)
                below.share(j, c, column + TILE);
            __syncthreads();
            const auto pivot = real_part(column[j]);
            if (!(pivot > 0))
                return diagonal.left + j + 1;
            const decltype(pivot) inverse = rsqrt(double(pivot));
            diagonal.eliminate(j, c, column, column, inverse);
            if (HAS_BELOW)
                below.eliminate(j, c, column + TILE, column, inverse);
        }
    }
    return 0;
}

/* The last block to have read the diagonal tile and INFO writes them. */
template <class T>
__global__ void __launch_bounds__(SIDE *SIDE)
    potf2(const __grid_constant__ Strided<T> a, int top, int32_t *info, unsigned *arrivals)
{
    Tile<T, true> diagonal{a, 0, 0};
    Tile<T, false> below{a, int(blockIdx.x + 1) * TILE, 0};
    const bool has_failed = *info != 0;
    diagonal.load();
    below.load();
    const int failed = factor<true>(diagonal, below);
    __syncthreads(); /* every thread has used what it read */
    const bool is_last =
        __syncthreads_or(is_first_thread() && atomicInc(arrivals, gridDim.x - 1) == gridDim.x - 1);
    if (has_failed)
        return;
    below.store(failed);
    if (!is_last)
        return;
    diagonal.store(failed);
    if (failed && is_first_thread())
        *info = top + failed;
}

template <class T>
__device__ int factor_member(const Strided<T> &a)
{
    for (int left = 0; left < a.cols; left += TILE) {
        for (int top = left + TILE;; top += TILE) {
            Tile<T, true> diagonal{a, left, left};
            Tile<T, false> below{a, top, left};
            diagonal.load();
            if (top < a.rows)
                below.load();
            const int info =
                top < a.rows ? factor<true>(diagonal, below) : factor<false>(diagonal, below);
            const bool is_last = info != 0 || top + TILE >= a.rows;
            if (top < a.rows)
                below.store(info);
            if (is_last)
                diagonal.store(info);
            __syncthreads();
            if (info != 0)
                return info;
            if (is_last)
                break;
        }
    }
    return 0;
}

template <class T>
__global__ void __launch_bounds__(SIDE *SIDE) potrf_in_blocks(LowerTriangles<T> triangles)
{
    const int info = factor_member(triangles[blockIdx.x]);
    if (is_first_thread())
        triangles.members.info[blockIdx.x] = info;
}
} // namespace

cudaError_t launch_potf2(cudaStream_t stream, const op *op, unsigned *arrivals)
{
    const unsigned blocks = max64(1, ceil_div(op->c.rows, TILE) - 1);
    return with_element_type(op->c.type, [&](auto element) {
        potf2<<<blocks, dim3(SIDE, SIDE), 0, stream>>>(Strided<decltype(element)>(op->c),
                                                       int(op->steps.begin), op->info, arrivals);
    });
}

cudaError_t launch_block_potrf(cudaStream_t stream, const call *given)
{
    return with_element_type(given->type, [&](auto element) {
        potrf_in_blocks<<<given->count, dim3(SIDE, SIDE), 0, stream>>>(
            LowerTriangles<decltype(element)>(*given));
    });
}
