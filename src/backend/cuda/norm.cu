/* The norms of columns. A block owns COLS columns, and a thread every LANES-th row of one of them.
 */
#include "backend/cuda/strided.cuh"

namespace
{
constexpr int COLS = 8, LANES = 128;

/* The largest sum of |re| + |im|. Sums order like their bits, with NaN on top. */
struct TrackedNorm {
    unsigned long long *most;

    template <class T>
    __device__ double term(const Strided<T> &a, int64_t row, int64_t col) const
    {
        return magnitude(a(row, col));
    }

    __device__ double combine(double a, double b) const
    {
        return a + b;
    }

    __device__ void store(int64_t, double sum) const
    {
        atomicMax(most, __double_as_longlong(fabs(sum)));
    }
};

__device__ double hypotenuse(double a, double b)
{
    return isnan(a) || isnan(b) ? a + b : hypot(a, b);
}

struct ColumnNorms {
    double *norms;
    enum norm which;
    uplo part;
    bool unit;

    template <class T>
    __device__ double term(const Strided<T> &a, int64_t row, int64_t col) const
    {
        if ((part == UPLO_UPPER && row > col) || (part == UPLO_LOWER && row < col))
            return 0;
        if (unit && row == col)
            return 1;
        const T x = a(row, col);
        if constexpr (std::is_floating_point_v<T>)
            return fabs(x);
        else
            return hypotenuse(x.re, x.im);
    }

    __device__ double combine(double a, double b) const
    {
        if (which == NORM_FROBENIUS)
            return hypotenuse(a, b);
        return which == NORM_ONE ? a + b : a > b || isnan(a) ? a : b;
    }

    __device__ void store(int64_t col, double norm) const
    {
        norms[col] = norm;
    }
};

template <class T, class Norm>
__global__ void __launch_bounds__(COLS *LANES) reduce_columns(Strided<T> a, bool by_rows, Norm norm)
{
    __shared__ double sums[LANES][COLS + 1];
    const int own = by_rows ? threadIdx.x % COLS : threadIdx.x / LANES;
    const int lane = by_rows ? threadIdx.x / COLS : threadIdx.x % LANES;
    const int64_t col = int64_t(blockIdx.x) * COLS + own, rows = col < a.cols ? a.rows : 0;
    double sum = 0;
#pragma unroll 8
    for (int64_t row = lane; row < rows; row += LANES)
        sum = norm.combine(sum, norm.term(a, row, col));
    sums[lane][own] = sum;
    for (int half = LANES / 2; half > 0; half /= 2) {
        __syncthreads();
        if (lane < half)
            sums[lane][own] = sum = norm.combine(sum, sums[lane + half][own]);
    }
    if (lane == 0 && col < a.cols)
        norm.store(col, sum);
}

template <class Norm>
cudaError_t reduce(cudaStream_t stream, view a, Norm norm)
{
    return with_element_type(a.type, [&](auto element) {
        reduce_columns<<<ceil_div(a.cols, COLS), COLS * LANES, 0, stream>>>(
            Strided<decltype(element)>(a), a.by_rows, norm);
    });
}
} // namespace

cudaError_t launch_norm(cudaStream_t stream, const op *op)
{
    if (op->kind == OP_TRACK_NORM)
        return reduce(stream, op->c,
                      TrackedNorm{reinterpret_cast<unsigned long long *>(op->result)});
    return reduce(stream, op->c,
                  ColumnNorms{op->result, op->norm, op->uplo, op->diag == DIAG_UNIT});
}
