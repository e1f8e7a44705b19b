/* A leaf of one column, too tall for kernel.cuh: search, swap and scale as three kernels. In the
 * first and last a thread owns every so many rows. */
#include "backend/cuda/pivot.cuh"

namespace
{
constexpr int THREADS = 256, BLOCKS = 512;

template <class T>
struct Scratch {
    Candidate candidate[BLOCKS];
    Divisor<T> divisor;
};

template <class T>
__global__ void __launch_bounds__(THREADS) search(Strided<T> column, Scratch<T> *scratch)
{
    Candidate best = Candidate::none();
    for (int64_t i = blockIdx.x * THREADS + threadIdx.x; i < column.rows; i += BLOCKS * THREADS) {
        const Candidate candidate = Candidate::of(column(i, 0), i, i == 0);
        best = candidate.beats(best) ? candidate : best;
    }
    best = best_in_block<THREADS>(best);
    if (threadIdx.x == 0)
        scratch->candidate[blockIdx.x] = best;
}

/* One block. A thread owns columns of the panel. */
template <class T>
__global__ void __launch_bounds__(THREADS)
    swap_in_pivot(Strided<T> panel, int left, swaps pivots, int32_t *info, Scratch<T> *scratch)
{
    Candidate best = Candidate::none();
    for (int block = threadIdx.x; block < BLOCKS; block += THREADS)
        best = scratch->candidate[block].beats(best) ? scratch->candidate[block] : best;
    const unsigned row = best_in_block<THREADS>(best).row;
    for (int col = threadIdx.x; col < panel.cols; col += THREADS) {
        const T rising = panel(row, col);
        panel(row, col) = panel(0, col);
        panel(0, col) = rising;
        if (col == left) {
            scratch->divisor = Divisor<T>::of(rising);
            record_pivot(pivots, info, 0, row, magnitude(rising) == 0);
        }
    }
}

template <class T>
__global__ void __launch_bounds__(THREADS) scale(Strided<T> column, const Scratch<T> *scratch)
{
    const Divisor<T> divisor = scratch->divisor;
    for (int64_t i = 1 + blockIdx.x * THREADS + threadIdx.x; i < column.rows; i += BLOCKS * THREADS)
        column(i, 0) = divisor.apply(column(i, 0));
}
} // namespace

cudaError_t launch_tall_column(cudaStream_t stream, const op *op, void *memory)
{
    assert(op->c.cols == 1);
    return with_element_type(op->c.type, [&](auto element) {
        using T = decltype(element);
        static_assert(sizeof(Scratch<T>) <= KERNEL_SCRATCH_BYTES);
        const Strided<T> column(op->c);
        auto *scratch = static_cast<Scratch<T> *>(memory);
        search<<<BLOCKS, THREADS, 0, stream>>>(column, scratch);
        swap_in_pivot<<<1, THREADS, 0, stream>>>(Strided<T>(op->a), op_leaf_left(op), op->swaps,
                                                 op->info, scratch);
        scale<<<BLOCKS, THREADS, 0, stream>>>(column, scratch);
    });
}
