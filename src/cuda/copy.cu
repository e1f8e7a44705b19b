/* Copies within a device. A block owns a square tile and passes it through shared memory, so that
 * reads and writes both run along whichever dimension is contiguous. */
#include "cuda/strided.cuh"

namespace
{
constexpr int TILE = 32, WARPS = 4;

/* The tile's element that this thread touches in a pass over `a`. */
template <class T>
__device__ int2 element_in_tile(const Strided<T> &a, int pass)
{
    const int along = threadIdx.x, across = threadIdx.y + pass * WARPS;
    return a.row_step == 1 ? int2{along, across} : int2{across, along};
}

template <class T>
__global__ void __launch_bounds__(TILE *WARPS)
    copy_tiles(Strided<T> to, Strided<T> from, unsigned tiles_down, bool upper_only,
               const int32_t *columns)
{
    __shared__ T tile[TILE][TILE + 1];
    const int64_t top = int64_t(blockIdx.x % tiles_down) * TILE;
    const int64_t left = int64_t(blockIdx.x / tiles_down) * TILE;
    const auto is_wanted = [&](int2 at) {
        const int64_t row = top + at.x, col = left + at.y;
        return row < from.rows && col < from.cols && (!upper_only || row <= col);
    };
#pragma unroll
    for (int pass = 0; pass < TILE / WARPS; pass++) {
        const int2 at = element_in_tile(from, pass);
        if (is_wanted(at))
            tile[at.x][at.y] = from(top + at.x, left + at.y);
    }
    __syncthreads();
#pragma unroll
    for (int pass = 0; pass < TILE / WARPS; pass++) {
        const int2 at = element_in_tile(to, pass);
        if (is_wanted(at))
            to(top + at.x, columns ? columns[left + at.y] : left + at.y) = tile[at.x][at.y];
    }
}
} // namespace

cudaError_t launch_copy(cudaStream_t stream, const op *op)
{
    const unsigned down = ceil_div(op->from.rows, TILE), across = ceil_div(op->from.cols, TILE);
    return with_element_type(op->to.type, [&](auto element) {
        using T = decltype(element);
        copy_tiles<<<down * across, dim3(TILE, WARPS), 0, stream>>>(
            Strided<T>(op->to), Strided<T>(op->from), down, op->part == PART_UPPER, op->columns);
    });
}

cudaError_t kernels_can_run()
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, copy_tiles<double>);
}
