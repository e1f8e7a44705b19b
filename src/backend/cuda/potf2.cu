/* Cholesky's method in one block, for a panel's leaf or for a member of a batch. It is
 * left-looking, by square tiles. A thread owns every SIDE-th row and column of the tile, in
 * registers, and each finished column passes through shared memory. */
#include "backend/cuda/batch/member.cuh"

namespace
{
constexpr int SIDE = 16, OWNED = POTF2_MAX_COLS / SIDE, TILE = SIDE * OWNED;

template <class T>
struct CholeskyTile {
    const Strided<T> &a; /* its lower triangle */
    const int top, left;
    T x[OWNED][OWNED];

    __device__ static int row(int r)
    {
        return threadIdx.x + r * SIDE;
    }

    __device__ static int col(int c)
    {
        return threadIdx.y + c * SIDE;
    }

    __device__ bool holds(int i, int j) const
    {
        return j <= i && i < a.rows;
    }

    __device__ T entry(int i, int j) const
    {
        return holds(i, j) ? a(i, j) : T{};
    }

    template <class Act>
    __device__ __forceinline__ void for_each(Act act)
    {
#pragma unroll
        for (int c = 0; c < OWNED; c++)
#pragma unroll
            for (int r = 0; r < OWNED; r++)
                act(r, c);
    }

    /* A := A - l m^H, right of column `done` of the tile. */
    template <class OfRow, class OfCol>
    __device__ __forceinline__ void subtract(int done, OfRow of_row, OfCol of_col)
    {
        T l[OWNED], m[OWNED];
#pragma unroll
        for (int i = 0; i < OWNED; i++) {
            l[i] = of_row(row(i));
            m[i] = conjugate(of_col(col(i)));
        }
        for_each([&](int r, int c) {
            if (col(c) > done)
                x[r][c] = minus_product(x[r][c], l[r], m[c]);
        });
    }

    __device__ __forceinline__ void load_and_update()
    {
        for_each([&](int r, int c) { x[r][c] = entry(top + row(r), left + col(c)); });
        for (int p = 0; p < left; p++)
            subtract(
                -1, [&](int i) { return entry(top + i, p); },
                [&](int j) { return entry(left + j, p); });
    }

    /* Finishes column j, which is the c-th of the threads that own it. False at a pivot that is not
     * positive, which is left without its root. */
    __device__ __forceinline__ bool eliminate(int j, int c, T (&column)[TILE])
    {
        const bool is_owner = col(c) == j, is_diagonal = top == left;
#pragma unroll
        for (int r = 0; r < OWNED; r++)
            if (is_owner)
                column[row(r)] = x[r][c];
        __syncthreads();
        const auto pivot = real_part(is_diagonal ? column[j] : a(left + j, left + j));
        const bool is_positive = pivot > 0;
        const auto root = is_diagonal && is_positive ? sqrt(pivot) : pivot;
        const auto inverse = is_positive ? 1 / root : 1;
        const auto finished = [&](int i) { return column[i] * inverse; };
#pragma unroll
        for (int r = 0; r < OWNED; r++)
            if (is_owner)
                x[r][c] = is_diagonal && row(r) == j ? from_real<T>(root) : finished(row(r));
        if (is_positive)
            subtract(j, finished,
                     [&](int i) { return is_diagonal ? finished(i) : entry(left + i, left + j); });
        return is_positive;
    }

    /* Returns INFO. */
    __device__ __forceinline__ int factor()
    {
        __shared__ T columns[2][TILE]; /* one is written while the other is still being read */
        load_and_update();
        int info = 0;
#pragma unroll
        for (int c = 0; c < OWNED; c++)
            for (int j = c * SIDE; j < (c + 1) * SIDE && left + j < a.cols && info == 0; j++)
                info = eliminate(j, c, columns[j % 2]) ? 0 : left + j + 1;
        for_each([&](int r, int c) {
            if (holds(top + row(r), left + col(c)))
                a(top + row(r), left + col(c)) = x[r][c];
        });
        __syncthreads();
        return info;
    }
};

template <class T>
__device__ int factor_in_block(const Strided<T> &a)
{
    for (int left = 0; left < a.cols; left += TILE)
        for (int top = left; top < a.rows; top += TILE)
            if (const int info = CholeskyTile<T>{a, top, left}.factor())
                return info;
    return 0;
}

__device__ bool is_first_thread()
{
    return threadIdx.x == 0 && threadIdx.y == 0;
}

template <class T>
__global__ void __launch_bounds__(SIDE *SIDE) potf2(Strided<T> a, int top, int32_t *info)
{
    const int failed = *info == 0 ? factor_in_block(a) : 0;
    if (failed && is_first_thread())
        *info = top + failed;
}

template <class T>
__global__ void __launch_bounds__(SIDE *SIDE) potrf_in_blocks(LowerTriangles<T> triangles)
{
    const int info = factor_in_block(triangles[blockIdx.x]);
    if (is_first_thread())
        triangles.members.info[blockIdx.x] = info;
}
} // namespace

cudaError_t launch_potf2(cudaStream_t stream, const op *op)
{
    return with_element_type(op->c.type, [&](auto element) {
        potf2<<<1, dim3(SIDE, SIDE), 0, stream>>>(Strided<decltype(element)>(op->c),
                                                  int(op->steps.begin), op->info);
    });
}

cudaError_t launch_block_potrf(cudaStream_t stream, const call *given)
{
    return with_element_type(given->type, [&](auto element) {
        potrf_in_blocks<<<given->count, dim3(SIDE, SIDE), 0, stream>>>(
            LowerTriangles<decltype(element)>(*given));
    });
}
