/* A panel of Bunch and Kaufman's method in one cooperative kernel, so that the pivot search never
 * leaves the GPU. A thread owns rows. The panel is left-looking: a step brings only the one or two
 * columns up to date that it searches, into u and v. The grid meets after each search, and after
 * the step's swap and its new columns. Every thread takes the same decisions from the same numbers.
 */
#include "backend/cuda/pivot.cuh"
#include "backend/cuda/pivot_block.cuh"

#include <cooperative_groups.h>

namespace
{
constexpr int THREADS = 256;

/* Each block's best, for the two searches. */
using Candidates = Candidate[2][LEAF_MAX_BLOCKS];
static_assert(sizeof(Candidates) <= KERNEL_SCRATCH_BYTES && LEAF_MAX_BLOCKS <= THREADS &&
              LASYF_MAX_COLS <= THREADS);

/* One block needs no cooperative launch, which not every GPU has. */
__device__ void sync_grid()
{
    if (gridDim.x == 1)
        __syncthreads();
    else
        cooperative_groups::this_grid().sync();
}

template <class T>
struct Panel {
    using Real = decltype(magnitude(T{}));

    struct Peak {
        int row;
        Real size;
    };

    Strided<T> a, l, w;
    Symmetry symmetry;
    int n, begin, end;
    bool last_wins;
    int32_t *ipiv, *info;
    Candidates *candidates;

    __device__ T *u() const
    {
        return &l(0, l.cols - 1);
    }

    __device__ T *v() const
    {
        return &w(0, w.cols - 1);
    }

    template <class Act>
    __device__ void for_own_rows(int k, Act act) const
    {
        for (int i = begin + blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
            if (i >= k)
                act(i);
    }

    /* Among equals the lowest wins. It is its own inverse. */
    __device__ int key_of(int row) const
    {
        return last_wins ? n - 1 - row : row;
    }

    /* Column `col` from row k down, as the steps before k leave it; and its peak off the diagonal.
     */
    __device__ Peak update_column(int k, int col, T *x) const
    {
        __shared__ T w_row[LASYF_MAX_COLS];
        const int done = k - begin;
        if (threadIdx.x < done)
            w_row[threadIdx.x] = w(col, threadIdx.x);
        __syncthreads();
        Candidate best = Candidate::none();
        for_own_rows(k, [&](int i) {
            T sum = i < col ? symmetry.mirrored(a(col, i)) : a(i, col);
#pragma unroll 16
            for (int p = 0; p < done; p++)
                sum = minus_product(sum, l(i, p), w_row[p]);
            x[i] = i == col ? symmetry.on_diagonal(sum) : sum;
            const Candidate mine = Candidate::of(sum, key_of(i), false);
            best = i != col && mine.beats(best) ? mine : best;
        });
        Candidate *of_block = (*candidates)[col != k];
        best = best_in_block<THREADS>(best);
        if (threadIdx.x == 0)
            of_block[blockIdx.x] = best;
        sync_grid();
        best = best_in_block<THREADS>(threadIdx.x < gridDim.x ? of_block[threadIdx.x]
                                                              : Candidate::none());
        const int row = key_of(best.row);
        return best.rank > 1 ? Peak{row, magnitude(x[row])} : Peak{col, 0}; /* or all 0 and NaN */
    }

    /* Row i's part in the swap. Column `row` is about to be replaced, so it only gives. */
    __device__ void swap_in_a(int i, int row, int partner) const
    {
        if (i == row)
            a(partner, partner) = a(row, row);
        else if (i > row && i < partner)
            a(partner, i) = symmetry.mirrored(a(i, row));
        else if (i > partner)
            a(i, partner) = a(i, row);
    }

    __device__ void set_column(int i, int k, T entry, T multiplier) const
    {
        a(i, k) = l(i, k - begin) = multiplier;
        w(i, k - begin) = symmetry.mirrored(entry);
    }

    /* x is the block's first column, and v its second, both before the swap. Each row of L solves
     * D^T l = (x; v). */
    __device__ void eliminate(int k, bool is_pair, int partner, const T *x) const
    {
        const int last = k + is_pair;
        const auto swapped = [&](const T *column, int i) {
            return column[i == last ? partner : i == partner ? last : i];
        };
        if (partner != last && blockIdx.x == 0 && threadIdx.x < k - begin) {
            exchange(l(last, threadIdx.x), l(partner, threadIdx.x));
            exchange(w(last, threadIdx.x), w(partner, threadIdx.x));
        }
        for_own_rows(k, [&](int i) {
            if (partner != last)
                swap_in_a(i, last, partner);
            const T x1 = swapped(x, i), x2 = is_pair ? swapped(v(), i) : T{};
            if (i <= last) {
                a(i, k) = x1;
                if (i > k)
                    a(i, last) = x2;
            } else if (is_pair) {
                const T below = swapped(x, last);
                T l1 = x1, l2 = x2;
                Pair<T>(x[k], below, symmetry.mirrored(below), v()[partner]).divide(l1, l2);
                set_column(i, k, x1, l1);
                set_column(i, last, x2, l2);
            } else {
                set_column(i, k, x1, x1 / x[partner]);
            }
        });
        if (blockIdx.x == 0 && threadIdx.x == 0)
            ipiv[k] = ipiv[last] = is_pair ? -partner - 1 : partner + 1;
    }

    __device__ void skip_singular(int k) const
    {
        for_own_rows(k, [&](int i) { a(i, k) = u()[i]; });
        if (blockIdx.x == 0 && threadIdx.x == 0) {
            ipiv[k] = k + 1;
            *info = *info ? *info : k + 1;
        }
    }

    /* Returns the step after the block. */
    __device__ int take_step(int k) const
    {
        const Real alpha = Real(0.6403882032022076); /* (1 + sqrt(17)) / 8 */
        const Peak in_column = update_column(k, k, u());
        const Real diagonal = magnitude(u()[k]);
        if (diagonal != diagonal || (diagonal == 0 && in_column.size == 0)) {
            skip_singular(k);
            return k + 1;
        }
        int partner = k;
        bool is_pair = false;
        if (diagonal < alpha * in_column.size) {
            const Real in_row = update_column(k, in_column.row, v()).size;
            if (!(diagonal > 0 && diagonal >= alpha * in_column.size * (in_column.size / in_row))) {
                partner = in_column.row;
                is_pair = !(magnitude(v()[partner]) >= alpha * in_row);
            }
        }
        eliminate(k, is_pair, partner, partner == k || is_pair ? u() : v());
        return k + is_pair + 1;
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS, 1) lasyf(const __grid_constant__ Panel<T> panel)
{
    int k = panel.begin + (panel.ipiv[panel.begin] != 0);
    while (k < panel.end) {
        k = panel.take_step(k);
        sync_grid();
    }
    if (k > panel.end && blockIdx.x == 0 && threadIdx.x < panel.w.cols)
        panel.w(panel.end, threadIdx.x) = T{}; /* that column is finished */
}
} // namespace

cudaError_t launch_lasyf(cudaStream_t stream, const op *op, int max_blocks, void *scratch)
{
    return with_element_type(op->c.type, [&](auto element) {
        using T = decltype(element);
        Panel<T> panel = {Strided<T>(op->c),
                          Strided<T>(op->a),
                          Strided<T>(op->b),
                          Symmetry(*op),
                          int(op->c.rows),
                          int(op->steps.begin),
                          int(op->steps.end),
                          op->uplo == UPLO_UPPER,
                          op->ipiv,
                          op->info,
                          static_cast<Candidates *>(scratch)};
        const unsigned blocks = min64(max_blocks, ceil_div(panel.n - panel.begin, THREADS));
        void *arguments[] = {&panel};
        if (blocks > 1)
            cudaLaunchCooperativeKernel(reinterpret_cast<void *>(lasyf<T>), blocks, THREADS,
                                        arguments, 0, stream);
        else
            lasyf<<<1, THREADS, 0, stream>>>(panel);
    });
}
