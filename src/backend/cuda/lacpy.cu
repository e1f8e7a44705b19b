/* Copies within a device. A block owns a square tile and passes it through shared memory, so that
 * reads and writes both run along whichever dimension is contiguous. */
#include "backend/cuda/strided.cuh"

namespace
{
/* The tile's element that this thread touches in a pass over `a`. */
template <int TILE, int WARPS, class T>
__device__ int2 element_in_tile(const Strided<T> &a, int pass)
{
    const int index = threadIdx.x + pass * WARPS * WARP, along = index % TILE,
              across = index / TILE;
    return a.row_step == 1 ? int2{along, across} : int2{across, along};
}

template <int TILE, int WARPS, class T>
__global__ void __launch_bounds__(WARPS *WARP)
    lacpy(Strided<T> to, Strided<T> from, unsigned tiles_down, bool upper_only,
          const int32_t *columns)
{
    __shared__ T tile[TILE][TILE + 1];
    constexpr int passes = TILE * TILE / (WARPS * WARP);
    const int64_t top = int64_t(blockIdx.x % tiles_down) * TILE;
    const int64_t left = int64_t(blockIdx.x / tiles_down) * TILE;
    const auto is_wanted = [&](int2 at) {
        const int64_t row = top + at.x, col = left + at.y;
        return row < from.rows && col < from.cols && (!upper_only || row <= col);
    };
#pragma unroll 8
    for (int pass = 0; pass < passes; pass++) {
        const int2 at = element_in_tile<TILE, WARPS>(from, pass);
        if (is_wanted(at))
            tile[at.x][at.y] = from(top + at.x, left + at.y);
    }
    __syncthreads();
#pragma unroll 8
    for (int pass = 0; pass < passes; pass++) {
        const int2 at = element_in_tile<TILE, WARPS>(to, pass);
        if (is_wanted(at))
            to(top + at.x, columns ? columns[left + at.y] : left + at.y) = tile[at.x][at.y];
    }
}
} // namespace

cudaError_t launch_lacpy(cudaStream_t stream, const op *op, const launch_shapes *shapes)
{
    return with_element_type(op->c.type, [&](auto element) {
        using T = decltype(element);
        /* The largest tile of the largest element would not fit in static shared memory. */
        constexpr int most_tile = MOST_COPY_TILE / (sizeof(T) > 8 ? 2 : 1);
        with_power_of_two<LEAST_COPY_TILE, most_tile>(shapes->copy_tile, [&](auto tile) {
            with_power_of_two<LEAST_COPY_WARPS, MOST_COPY_WARPS>(
                shapes->copy_warps, [&](auto warps) {
                    constexpr int TILE = decltype(tile)::value, WARPS = decltype(warps)::value;
                    const unsigned down = ceil_div(op->a.rows, TILE),
                                   across = ceil_div(op->a.cols, TILE);
                    lacpy<TILE, WARPS><<<down * across, WARPS * WARP, 0, stream>>>(
                        Strided<T>(op->c), Strided<T>(op->a), down, op->uplo == UPLO_UPPER,
                        op->columns);
                });
        });
    });
}

cudaError_t kernels_can_run()
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, lacpy<LEAST_COPY_TILE, LEAST_COPY_WARPS, double>);
}
