/* Forward substitution with a small triangle and any number of right-hand sides.
 *
 * A block owns WARP columns of B, a warp one band of BAND rows of them, and a thread one column of
 * that band, in registers. The warps finish their bands in turn and pass them on through shared
 * memory. An upper triangle is a lower one read backwards. */
#include "backend/cuda/strided.cuh"

namespace
{
constexpr int BAND = 16, BANDS = KERNEL_TRSM_ROWS / BAND;
constexpr int ENTRIES_PER_LANE = BAND * BAND / WARP;

/* A lane's part of one square of the triangle, fetched a turn before it is needed. */
template <class T>
struct SquarePart {
    T entry[ENTRIES_PER_LANE];

    /* Past its edge the triangle goes on as the identity. */
    __device__ void fetch(const Strided<T> &t, int top, int left)
    {
#pragma unroll
        for (int e = 0; e < ENTRIES_PER_LANE; e++) {
            const int index = e * WARP + threadIdx.x;
            const int row = top + index % BAND, col = left + index / BAND;
            entry[e] = row < t.rows && col <= row ? t(row, col) : from_real<T>(row == col);
        }
    }

    __device__ void stage(T (&square)[BAND][BAND]) const
    {
        __syncwarp();
#pragma unroll
        for (int e = 0; e < ENTRIES_PER_LANE; e++)
            (&square[0][0])[e * WARP + threadIdx.x] = entry[e];
        __syncwarp();
    }
};

/* Squares are indexed by column, then row. */
template <class T>
__device__ void substitute(T (&x)[BAND], const T (&square)[BAND][BAND], bool unit)
{
#pragma unroll
    for (int j = 0; j < BAND; j++) {
        if (!unit)
            x[j] = x[j] / square[j][j];
#pragma unroll
        for (int i = j + 1; i < BAND; i++)
            x[i] = minus_product(x[i], square[j][i], x[j]);
    }
}

template <class T>
__device__ void subtract_band(T (&x)[BAND], const T (&square)[BAND][BAND],
                              const T (&solved)[BAND][WARP])
{
#pragma unroll 4
    for (int j = 0; j < BAND; j++) {
        const T known = solved[j][threadIdx.x];
#pragma unroll
        for (int i = 0; i < BAND; i++)
            x[i] = minus_product(x[i], square[j][i], known);
    }
}

template <class T>
__global__ void __launch_bounds__(WARP *BANDS, sizeof(T) <= 8 ? 2 : 1)
    trsm_lower(Strided<T> b, Strided<T> t, bool unit)
{
    __shared__ __align__(16) T squares[BANDS][BAND][BAND];
    __shared__ T solved[2][BAND][WARP]; /* one is written while the other is still being read */
    const int band = threadIdx.y, top = band * BAND;
    const int64_t col = int64_t(blockIdx.x) * WARP + threadIdx.x;
    const int rows = col < b.cols ? min(BAND, int(b.rows) - top) : 0;

    SquarePart<T> next;
    next.fetch(t, top, 0);
    T x[BAND];
#pragma unroll
    for (int i = 0; i < BAND; i++)
        x[i] = i < rows ? b(top + i, col) : T{};

    for (int turn = 0; turn < blockDim.y; turn++) {
        if (turn <= band)
            next.stage(squares[band]);
        if (turn < band)
            next.fetch(t, top, (turn + 1) * BAND);
        if (turn == band) {
            substitute(x, squares[band], unit);
#pragma unroll
            for (int i = 0; i < BAND; i++)
                solved[turn % 2][i][threadIdx.x] = x[i];
        }
        __syncthreads();
        if (turn < band)
            subtract_band(x, squares[band], solved[turn % 2]);
    }
#pragma unroll
    for (int i = 0; i < BAND; i++)
        if (i < rows)
            b(top + i, col) = x[i];
}
} // namespace

cudaError_t launch_trsm(cudaStream_t stream, const op *op)
{
    return with_element_type(op->c.type, [&](auto element) {
        Strided<decltype(element)> b(op->c), t(op->a);
        if (op->uplo == UPLO_UPPER) {
            b.reverse_rows();
            t.reverse_rows();
            t.reverse_cols();
        }
        const dim3 block(WARP, ceil_div(b.rows, BAND));
        trsm_lower<<<ceil_div(b.cols, WARP), block, 0, stream>>>(b, t, op->diag == DIAG_UNIT);
    });
}
