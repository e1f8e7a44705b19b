/* The 1-norm. A block owns COLS columns, and a thread every LANES-th row of one of them. */
#include "backend/cuda/strided.cuh"

namespace
{
constexpr int COLS = 8, LANES = 128;

/* Sums order like their bits, with NaN on top. */
template <class T>
__global__ void __launch_bounds__(COLS *LANES)
    track_norm(Strided<T> a, bool by_rows, unsigned long long *norm)
{
    __shared__ double sums[LANES][COLS + 1];
    const int own = by_rows ? threadIdx.x % COLS : threadIdx.x / LANES;
    const int lane = by_rows ? threadIdx.x / COLS : threadIdx.x % LANES;
    const int64_t col = int64_t(blockIdx.x) * COLS + own, rows = col < a.cols ? a.rows : 0;
    double sum = 0;
#pragma unroll 8
    for (int64_t row = lane; row < rows; row += LANES)
        sum += magnitude(a(row, col));
    sums[lane][own] = sum;
    for (int half = LANES / 2; half > 0; half /= 2) {
        __syncthreads();
        if (lane < half)
            sums[lane][own] = sum += sums[lane + half][own];
    }
    if (lane == 0)
        atomicMax(norm, __double_as_longlong(fabs(sum)));
}
} // namespace

cudaError_t launch_norm(cudaStream_t stream, const op *op)
{
    return with_element_type(op->c.type, [&](auto element) {
        track_norm<<<ceil_div(op->c.cols, COLS), COLS * LANES, 0, stream>>>(
            Strided<decltype(element)>(op->c), op->c.by_rows,
            reinterpret_cast<unsigned long long *>(op->result));
    });
}
