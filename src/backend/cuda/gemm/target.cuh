/* The ways in which a warp takes its sums from C. All round alike. */
#ifndef LUGE_BACKEND_CUDA_GEMM_TARGET_CUH
#define LUGE_BACKEND_CUDA_GEMM_TARGET_CUH
#include "backend/cuda/gemm/warp_tile.cuh"

/* The part of C from some corner on. */
template <class T>
struct Target {
    T *data;
    int64_t ld;
    int rows, cols;

    __device__ Target from(int2 corner) const
    {
        return {data + corner.x + corner.y * ld, ld, rows - corner.x, cols - corner.y};
    }
};

template <class D, class T>
__device__ void bring_to_cache(Target<T> c)
{
    constexpr int line = 128 / sizeof(T), per_col = D::rows / line;
    for (int at = threadIdx.x; at < per_col * D::cols; at += D::threads)
        if (at % per_col * line < c.rows && at / per_col < c.cols)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(c.data + at % per_col * line +
                                                          at / per_col * c.ld));
}

/* Two columns' loads go together, to overlap. */
template <class Tile, class T>
__device__ __forceinline__ void subtract_whole(Target<T> c, const Tile &tile)
{
    constexpr int together = 2 * Tile::vectors;
#pragma unroll
    for (int left = 0; left < Tile::cols; left += 2) {
        const auto place = [&](int v) {
            return reinterpret_cast<Vector<T> *>(c.data + Tile::row(v / 2) +
                                                 Tile::col(left + v % 2) * c.ld);
        };
        Vector<T> held[together];
#pragma unroll
        for (int v = 0; v < together; v++)
            held[v] = *place(v);
#pragma unroll
        for (int v = 0; v < together; v++) {
#pragma unroll
            for (int i = 0; i < Tile::length; i++)
                held[v].item[i] = held[v].item[i] - tile.sum(v / 2, left + v % 2).item[i];
            *place(v) = held[v];
        }
    }
}

template <class Tile, class T>
__device__ __forceinline__ void subtract_at_edge(Target<T> c, const Tile &tile)
{
#pragma unroll
    for (int j = 0; j < Tile::cols; j++)
#pragma unroll
        for (int i = 0; i < Tile::vectors * Tile::length; i++) {
            const int row = Tile::row(i / Tile::length) + i % Tile::length;
            T *at = c.data + row + Tile::col(j) * c.ld;
            if (row < c.rows && Tile::col(j) < c.cols)
                *at = *at - tile.sum(i / Tile::length, j).item[i % Tile::length];
        }
}

/* From compute capability 9.0 the cache can add whole columns from shared memory, so C never comes
 * to the multiprocessor. In single precision that would flush subnormal numbers. */
template <class T>
constexpr bool cache_can_add = std::is_same_v<T, double> || std::is_same_v<T, Complex<double>>;

/* `room` is the warp's own, for D::warp_cols columns. */
template <class D, class Tile, class T>
__device__ __forceinline__ void subtract_in_cache(Target<T> c, const Tile &tile, T *room)
{
#pragma unroll
    for (int j = 0; j < Tile::cols; j++)
#pragma unroll
        for (int v = 0; v < Tile::vectors; v++) {
            Vector<T> sum = tile.sum(v, j);
            for (T &x : sum.item)
                x = -x;
            *reinterpret_cast<Vector<T> *>(room + Tile::col(j) * D::sum_pitch + Tile::row(v)) = sum;
        }
#if __CUDA_ARCH__ >= 900
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncwarp();
    for (int j = threadIdx.x % WARP; j < D::warp_cols; j += WARP)
        asm volatile(
            "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f64 [%0], [%1], %2;" ::"l"(
                c.data + j * c.ld),
            "r"(unsigned(__cvta_generic_to_shared(room + j * D::sum_pitch))),
            "n"(D::warp_rows * int(sizeof(T)))
            : "memory");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
}
#endif
