/* Forward substitution with a small triangle and any number of right-hand sides.
 *
 * The rows are cut into bands. BAND lanes of a warp share a few columns of B, and each has one row
 * of every band in registers. They solve a band by shuffles, and subtract it from the bands below,
 * while the triangle's next columns arrive. An upper triangle is a lower one read backwards. */
#include "backend/cuda/strided.cuh"

#include <cuda_pipeline_primitives.h>

namespace
{
constexpr int BAND = 8, BANDS = KERNEL_TRSM_ROWS / BAND, BANDS_AT_ONCE = 4;
constexpr int THREADS = 128, TEAMS = THREADS / BAND, TEAMS_IN_WARP = WARP / BAND;

/* With more columns than this, a GPU has no idle multiprocessors to spread them over. */
constexpr int FEW_COLS = 2048;

/* BAND columns of the triangle from their diagonal down, padded against bank conflicts. */
template <class T>
struct alignas(16) Stage {
    static constexpr int count = sizeof(T) <= 8 ? 3 : 2;
    T entry[KERNEL_TRSM_ROWS][BAND + 16 / sizeof(T)];

    /* In the background. What lies past the triangle's edge only reaches rows that are dropped. */
    __device__ void fetch(const Strided<T> &t, int top)
    {
        const int j = threadIdx.x % BAND, rows = int(t.rows) - top;
        int i = threadIdx.x / BAND;
        i += i < j ? TEAMS : 0;
        const T *from = &t(top + i, top + j);
#pragma unroll 1
        for (; i < rows; i += TEAMS, from += TEAMS * t.row_step)
            __pipeline_memcpy_async(&entry[i][j], from, sizeof(T));
        __pipeline_commit();
    }
};

template <class T, int COLS>
struct Rows {
    const int rank = threadIdx.x % WARP / TEAMS_IN_WARP, team = threadIdx.x % TEAMS_IN_WARP;
    T x[BANDS][COLS]; /* x[0] is in the band being solved */
    T solved[BAND][COLS];
    T *place[COLS];      /* of x[0] in B */
    int rows_left[COLS]; /* from there down */

    __device__ int64_t col(int c) const
    {
        const int64_t warp = int64_t(blockIdx.x) * (THREADS / WARP) + threadIdx.x / WARP;
        return (warp * COLS + c) * TEAMS_IN_WARP + team;
    }

    __device__ void load(const Strided<T> &b)
    {
#pragma unroll
        for (int c = 0; c < COLS; c++) {
            place[c] = &b(rank, col(c));
            rows_left[c] = col(c) < b.cols ? int(b.rows) - rank : 0;
            const T *from = place[c];
#pragma unroll
            for (int band = 0; band < BANDS; band++, from += BAND * b.row_step) {
                x[band][c] = from_real<T>(1); /* a zero would be slower to divide */
                if (band * BAND < rows_left[c])
                    x[band][c] = *from;
            }
        }
    }

    template <bool UNIT>
    __device__ void substitute(const Stage<T> &t)
    {
#pragma unroll
        for (int j = 0; j < BAND; j++)
#pragma unroll
            for (int c = 0; c < COLS; c++) {
                const T given = from_lane(x[0][c], j * TEAMS_IN_WARP + team);
                solved[j][c] = UNIT ? given : given / t.entry[j][j];
                const T less = minus_product(x[0][c], t.entry[rank][j], solved[j][c]);
                x[0][c] = rank > j ? less : rank == j ? solved[j][c] : x[0][c];
            }
    }

    __device__ void store(const Strided<T> &b)
    {
#pragma unroll
        for (int c = 0; c < COLS; c++) {
            if (rows_left[c] > 0)
                *place[c] = x[0][c];
            place[c] += BAND * b.row_step;
            rows_left[c] -= BAND;
        }
    }

    /* Each band moves up by one. */
    __device__ void subtract_solved(const Stage<T> &t, int rows)
    {
#pragma unroll
        for (int first = 1; first < BANDS; first += BANDS_AT_ONCE) {
            if (first * BAND >= rows)
                return;
#pragma unroll
            for (int band = first; band < first + BANDS_AT_ONCE && band < BANDS; band++)
#pragma unroll
                for (int c = 0; c < COLS; c++) {
                    T sum = x[band][c];
#pragma unroll
                    for (int j = 0; j < BAND; j++)
                        sum = minus_product(sum, t.entry[band * BAND + rank][j], solved[j][c]);
                    x[band - 1][c] = sum;
                }
        }
    }
};

template <class T, int COLS, bool UNIT>
__global__ void __launch_bounds__(THREADS, 3) trsm_lower(Strided<T> b, Strided<T> t)
{
    constexpr int STAGES = Stage<T>::count;
    __shared__ Stage<T> stage[STAGES];
    for (int turn = 0; turn < STAGES - 1; turn++)
        stage[turn].fetch(t, turn * BAND);
    Rows<T, COLS> rows;
    rows.load(b);
#pragma unroll 1
    for (int turn = 0; turn * BAND < t.rows; turn++) {
        __pipeline_wait_prior(STAGES - 2);
        __syncthreads();
        stage[(turn + STAGES - 1) % STAGES].fetch(t, (turn + STAGES - 1) * BAND);
        rows.template substitute<UNIT>(stage[turn % STAGES]);
        rows.store(b);
        rows.subtract_solved(stage[turn % STAGES], int(t.rows) - turn * BAND);
    }
}
} // namespace

cudaError_t launch_trsm(cudaStream_t stream, const op *op)
{
    return with_element_type(op->c.type, [&](auto element) {
        using T = decltype(element);
        Strided<T> b(op->c), t(op->a);
        if (op->uplo == UPLO_UPPER) {
            b.reverse_rows();
            t.reverse_rows();
            t.reverse_cols();
        }
        constexpr int MOST_COLS = sizeof(T) <= 8 ? 2 : 1;
        with_power_of_two<1, MOST_COLS>(b.cols <= FEW_COLS ? 1 : 2, [&](auto cols) {
            constexpr int COLS = decltype(cols)::value;
            const auto kernel =
                op->diag == DIAG_UNIT ? trsm_lower<T, COLS, true> : trsm_lower<T, COLS, false>;
            kernel<<<ceil_div(b.cols, TEAMS * COLS), THREADS, 0, stream>>>(b, t);
        });
    });
}
