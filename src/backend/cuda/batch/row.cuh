/* Work on a row that one thread holds in registers, which only constants can index. */
#ifndef LUGE_BACKEND_CUDA_BATCH_ROW_CUH
#define LUGE_BACKEND_CUDA_BATCH_ROW_CUH
#include "backend/cuda/strided.cuh"

constexpr int WIDTH_GRAIN = 4;

/* `cols` is 0 for a thread without a row. */
template <class T, int WIDTH>
__device__ __forceinline__ void load_row(T (&a)[WIDTH], const T *first, int64_t step, int cols)
{
#pragma unroll
    for (int j = 0; j < WIDTH; j++, first += step)
        a[j] = j < cols ? *first : T{};
}

/* Calls step(width, k) for k up to `steps`, with the constant `width` just above cols - k.
 *
 * An elimination step writes each column to the register before it, so the pivot is always in the
 * first and the steps can be a loop: a few short bodies serve every shape. */
template <int WIDTH, class Step>
__device__ __forceinline__ void narrowing(int k, int steps, int cols, Step step)
{
    constexpr int next = WIDTH > WIDTH_GRAIN ? WIDTH - WIDTH_GRAIN : 0;
#pragma unroll 1
    for (const int end = min(steps, cols - next); k < end; k++)
        step(std::integral_constant<int, WIDTH>{}, k);
    if constexpr (next > 0)
        narrowing<next>(k, steps, cols, step);
}

/* What one instruction moves from shared memory, out of a line of LENGTH elements. */
template <class T, int LENGTH>
struct Pack {
    static constexpr int count = LENGTH * sizeof(T) < 16 ? LENGTH : 16 / sizeof(T);
    alignas(count * sizeof(T)) T item[count];

    __device__ static Pack at(const T *aligned)
    {
        return *reinterpret_cast<const Pack *>(aligned);
    }
};

/* A matrix of up to WARP rows in shared memory. */
template <class T>
struct Tile {
    T *data;

    __device__ T &operator()(int row, int col) const
    {
        return data[row + col * WARP];
    }
};

/* sum - x[k] column[k] over [begin, end), which unrolling makes constants. */
template <class T, int WIDTH>
__device__ __forceinline__ T less_products(T sum, const T (&x)[WIDTH], const T *column, int begin,
                                           int end)
{
    using MyPack = Pack<T, WIDTH>;
#pragma unroll
    for (int base = 0; base < WIDTH; base += MyPack::count) {
        if (base + MyPack::count <= begin || base >= end)
            continue;
        const MyPack pack = MyPack::at(column + base);
#pragma unroll
        for (int i = 0; i < MyPack::count; i++)
            if (begin <= base + i && base + i < end)
                sum = minus_product(sum, x[base + i], pack.item[i]);
    }
    return sum;
}

/* x := x inv(U), where the tile has reciprocals on its diagonal. */
template <class T, int WIDTH>
__device__ __forceinline__ void divide_by_upper(T (&x)[WIDTH], Tile<T> u, int order)
{
#pragma unroll
    for (int j = 0; j < WIDTH; j++)
        if (j < order)
            x[j] = less_products(x[j], x, &u(0, j), 0, j) * u(j, j);
}

/* x := x inv(L). Past the order, x and the tile's rows are zero. */
template <class T, int WIDTH>
__device__ __forceinline__ void divide_by_unit_lower(T (&x)[WIDTH], Tile<T> l, int order)
{
#pragma unroll
    for (int j = WIDTH - 2; j >= 0; j--)
        if (j < order - 1)
            x[j] = less_products(x[j], x, &l(0, j), j + 1, WIDTH);
}
#endif
