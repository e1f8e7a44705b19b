/* C := C - A B^T, for three matrices with contiguous columns. A block owns a tile of C and a warp a
 * part of that, which it sums in registers while later terms are still arriving. */
#ifndef LUGE_BACKEND_CUDA_GEMM_KERNEL_CUH
#define LUGE_BACKEND_CUDA_GEMM_KERNEL_CUH
#include "backend/cuda/gemm/feed.cuh"
#include "backend/cuda/gemm/target.cuh"
#include "backend/cuda/gemm/variant.h"
#include "backend/cuda/shared_memory.cuh"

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

    /* Sums that leave through shared memory take the stages' place, with padding against conflicts.
     */
    static constexpr int warp_rows = WARP_ROWS, warp_cols = WARP_COLS;
    static constexpr int sum_pitch = WARP_ROWS + Vector<T>::length,
                         sum_elements = sum_pitch * WARP_COLS;
    static constexpr int sum_bytes =
        cache_can_add<T> ? threads / WARP * sum_elements * sizeof(T) : 0;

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
__device__ int2 block_corner(const gemm_arguments &p)
{
    int top = 0, within = blockIdx.x;
    gemm_band band = gemm_band_at(&p, top, D::rows, D::cols);
    if (p.uplo == UPLO_GENERAL) { /* its bands are alike */
        top = within / band.blocks * p.band;
        within %= band.blocks;
    }
    for (; band = gemm_band_at(&p, top, D::rows, D::cols), within >= band.blocks; top += p.band)
        within -= band.blocks;
    return {(top + within % band.height) * D::rows, (band.left + within / band.height) * D::cols};
}

template <class D, class T = typename D::T>
__global__ void __launch_bounds__(D::threads, D::blocks_at_once) gemm(const gemm_arguments p)
{
    using Tile = typename D::Tile;
    constexpr int steps = D::depth / Tile::terms, a_pitch = D::AFeed::pitch,
                  b_pitch = D::BFeed::pitch;
    constexpr int stages_to_fetch_c = 128 / D::depth;
    static_assert(steps % 2 == 0);
#if __CUDA_ARCH__ >= 900
    constexpr bool cache_adds = cache_can_add<T>;
#else
    constexpr bool cache_adds = false;
#endif

    const int2 corner = block_corner<D>(p), warp = D::warp_corner();
    if (p.uplo == UPLO_LOWER ? corner.y >= corner.x + D::rows
                             : p.uplo == UPLO_UPPER && corner.x >= corner.y + D::cols)
        return;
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
        if (!cache_adds && stages_left == fetches_c_at)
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

    if constexpr (cache_adds)
        __syncthreads(); /* sums are about to replace the stages that slower warps still read */
    if (c.rows < D::rows || c.cols < D::cols)
        subtract_at_edge(c.from(warp), tile);
    else if constexpr (cache_adds)
        subtract_in_cache<D>(c.from(warp), tile, stage(0) + threadIdx.x / WARP * D::sum_elements);
    else
        subtract_whole(c.from(warp), tile);
}

template <class T, int... PARAMETERS>
constexpr gemm_variant variant()
{
    using D = Design<T, PARAMETERS...>;
    return {
        {PARAMETERS..., 0, 0}, D::threads, D::stage_elements * sizeof(T), D::sum_bytes, gemm<D>};
}
#endif
