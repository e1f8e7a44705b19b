/* C := C - A B^T, for three matrices with contiguous columns. A block owns a tile of C and a warp a
 * part of that, which it sums in registers while later terms are still arriving. */
#ifndef LUGE_CUDA_PRODUCT_KERNEL_CUH
#define LUGE_CUDA_PRODUCT_KERNEL_CUH
#include "cuda/product/feed.cuh"
#include "cuda/product/variant.h"
#include "cuda/product/warp_tile.cuh"
#include "cuda/shared_room.cuh"

/* The parameters are those of struct gemm_design. */
template <class Element, int ROWS, int COLS, int WARP_ROWS, int WARP_COLS, int DEPTH, int BYTES,
          int TENSOR_DEPTH>
struct Design {
    using T = Element;
    static constexpr int rows = ROWS, cols = COLS, depth = DEPTH;
    static constexpr int warps_down = ROWS / WARP_ROWS,
                         threads = WARP * warps_down * COLS / WARP_COLS;
    using AFeed = Feed<T, ROWS, DEPTH, BYTES, threads>;
    using BFeed = Feed<T, COLS, DEPTH, BYTES, threads>;
    using Tile = std::conditional_t<TENSOR_DEPTH == 0, PlainTile<T, WARP_ROWS, WARP_COLS>,
                                    TensorTile<T, WARP_ROWS, WARP_COLS, TENSOR_DEPTH>>;
    static constexpr int stage_elements = AFeed::elements + BFeed::elements;

    /* Half of a thread's registers hold sums. */
    static constexpr int blocks_at_once = (128 << 10) / (ROWS * COLS * sizeof(T));

    __device__ static int2 warp_corner()
    {
        const int warp = threadIdx.x / WARP;
        return {warp % warps_down * WARP_ROWS, warp / warps_down * WARP_COLS};
    }
};

/* Blocks that run together go down a band and then along it, so they share few lines. */
template <class D>
__device__ int2 block_corner(const product &p)
{
    const int down = (p.rows - 1) / D::rows + 1, across = (p.cols - 1) / D::cols + 1;
    const int top = blockIdx.x / (p.band * across) * p.band, within = blockIdx.x - top * across;
    const int height = min(p.band, down - top);
    return {(top + within % height) * D::rows, within / height * D::cols};
}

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

template <class D, class T = typename D::T>
__global__ void __launch_bounds__(D::threads, D::blocks_at_once) subtract_product(const product p)
{
    using Tile = typename D::Tile;
    constexpr int steps = D::depth / Tile::terms, a_pitch = D::AFeed::pitch,
                  b_pitch = D::BFeed::pitch;
    constexpr int stages_to_fetch_c = 128 / D::depth;
    static_assert(steps % 2 == 0);

    const int2 corner = block_corner<D>(p), warp = D::warp_corner();
    const Target<T> c = Target<T>{static_cast<T *>(p.c), p.ldc, p.rows, p.cols}.from(corner);
    typename D::AFeed a(static_cast<const T *>(p.a) + corner.x, p.lda, c.rows, p.terms);
    typename D::BFeed b(static_cast<const T *>(p.b) + corner.y, p.ldb, c.cols, p.terms);
    const auto stage = [](int index) { return shared_room<T>() + index * D::stage_elements; };
    const auto start_stage = [&](int index, bool exists) {
        if (exists) {
            a.start(stage(index));
            b.start(stage(index) + D::AFeed::elements);
        }
        close_stage();
    };

    int stages_left = (p.terms - 1) / D::depth + 1, current = 0, vacant = p.stages - 1;
    const int fetches_c_at = min(stages_left, stages_to_fetch_c);
    for (int index = 0; index < vacant; index++)
        start_stage(index, index < stages_left);

    Tile tile{};
    typename Tile::Factors factors[2];
    const auto load_factors = [&](int step) {
        const T *lines = stage(current);
        const int term = step * Tile::terms;
        factors[step % 2].load(lines + term * a_pitch + warp.x, a_pitch,
                               lines + D::AFeed::elements + term * b_pitch + warp.y, b_pitch);
    };
    await_stage(p.stages);
    __syncthreads();
    load_factors(0);

    /* Each step loads the next one's factors first, so a stage is vacant a step before its end. */
#pragma unroll 1
    for (; stages_left > 0; stages_left--) {
        if (stages_left == fetches_c_at)
            bring_to_cache<D>(c);
#pragma unroll
        for (int step = 0; step < steps; step++) {
            if (step == steps - 1) {
                await_stage(p.stages);
                __syncthreads();
                vacant = current;
                current = current + 1 == p.stages ? 0 : current + 1;
            }
            load_factors((step + 1) % steps);
            tile.add(factors[step % 2]);
            if (step == 0)
                start_stage(vacant, stages_left >= p.stages);
        }
    }

    if (c.rows >= D::rows && c.cols >= D::cols)
        subtract_whole(c.from(warp), tile);
    else
        subtract_at_edge(c.from(warp), tile);
}

template <class T, int... PARAMETERS>
constexpr product_variant variant()
{
    using D = Design<T, PARAMETERS...>;
    return {{PARAMETERS..., 0, 0}, D::threads, D::stage_elements * sizeof(T), subtract_product<D>};
}
#endif
