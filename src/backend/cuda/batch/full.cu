/* Full pivoting above order 32, by a block or by the whole GPU. A step is one pass over the
 * trailing matrix, which updates it and searches it for the next pivot; then one block moves that
 * pivot into place. In the pass, lanes run down the rows and warps across the columns. */
#include "backend/cuda/batch/member.cuh"
#include "backend/cuda/batch/rules.cuh"
#include "backend/cuda/batch/team.cuh"
#include "backend/cuda/kernels.h"
#include "backend/cuda/shared_memory.cuh"

/* An entry's claim to be the pivot: the highest rank wins, then the lowest keys. */
struct Claim {
    Candidate candidate;
    unsigned col;

    __device__ static Claim none()
    {
        return {Candidate::none(), UINT_MAX};
    }

    __device__ bool beats(Claim other) const
    {
        return candidate.beats(other.candidate) ||
               (!other.candidate.beats(candidate) && col < other.col);
    }
};

__device__ inline Claim best_in_warp(Claim mine)
{
    const Candidate best = best_in_warp(mine.candidate);
    return {best, ~warp_max(best.beats(mine.candidate) ? 0 : ~mine.col)};
}

/* Where a thread starts in the trailing matrix, and its steps. */
struct Walk {
    int row, col, row_step, col_step;
};

template <class T, pivoting KIND>
struct FullPivoting {
    using MyRules = Rules<T, KIND>;
    static constexpr int AHEAD = 4;

    Columns<T> a;
    int rows, cols;

    /* Applies step k - 1 to the thread's part, and returns the best of it as step k's pivot. */
    __device__ Claim update_and_search(int k, Walk walk) const
    {
        Claim best = Claim::none();
        for (int64_t i = k + walk.row; i < rows; i += walk.row_step) {
            const T l = k > 0 ? a(i, k - 1) : T{};
            typename MyRules::Real amax = -1;
            int amax_col = k;
            for (int64_t first = k + walk.col; first < cols; first += AHEAD * walk.col_step) {
                T x[AHEAD];
#pragma unroll
                for (int e = 0; e < AHEAD; e++) {
                    const int64_t j = first + e * walk.col_step;
                    if (j < cols)
                        x[e] = k > 0 ? minus_product(a(i, j), l, a(k - 1, j)) : a(i, j);
                }
#pragma unroll
                for (int e = 0; e < AHEAD; e++) {
                    const int64_t j = first + e * walk.col_step;
                    if (j >= cols)
                        break;
                    a(i, j) = x[e];
                    const auto size = MyRules::size_of(x[e]);
                    if (MyRules::displaces(size, amax)) {
                        amax = size;
                        amax_col = j;
                    }
                }
            }
            const Claim claim = {{MyRules::rank_of(amax), MyRules::key_of(i)},
                                 MyRules::key_of(amax_col)};
            best = claim.beats(best) ? claim : best;
        }
        return best;
    }

    /* For a whole block: takes the best of its claims, swaps it to (k, k), and divides. */
    __device__ void take_pivot(int k, Claim mine, MyRules &rules, const Members<T> &members,
                               int64_t member) const
    {
        const Claim best = best_in_block(mine);
        const int row = MyRules::key_of(best.candidate.row), col = MyRules::key_of(best.col);
        T pivot = a(row, col);
        const Divisor<T> divisor = rules.accept(pivot, k);
        if (threadIdx.x == 0) {
            members.pivots_of(members.row_pivots, member)[k] = row + 1;
            members.pivots_of(members.col_pivots, member)[k] = col + 1;
            members.info[member] = rules.info;
        }
        __syncthreads();
        for (int64_t j = threadIdx.x; j < cols; j += blockDim.x)
            exchange(a(k, j), a(row, j));
        __syncthreads();
        for (int64_t i = threadIdx.x; i < rows; i += blockDim.x) {
            const T x = a(i, col);
            a(i, col) = a(i, k);
            a(i, k) = i > k ? divisor.apply(x) : i == k ? pivot : x;
        }
    }
};

template <class T>
__device__ void copy_in_block(Columns<T> to, Columns<T> from, int rows, int cols)
{
    for (int j = threadIdx.x / WARP; j < cols; j += blockDim.x / WARP)
        for (int i = threadIdx.x % WARP; i < rows; i += WARP)
            to(i, j) = from(i, j);
    __syncthreads();
}

constexpr int MAX_WARPS = 16, COLS_PER_WARP = 16;

template <class T, pivoting KIND>
__global__ void __launch_bounds__(MAX_WARPS *WARP)
    pivot_fully_in_blocks(const Members<T> members, bool is_on_chip)
{
    const int rows = members.rows, cols = members.cols;
    const Columns<T> global = members.a[blockIdx.x], on_chip = {shared_room<T>(), rows};
    const FullPivoting<T, KIND> lu = {is_on_chip ? on_chip : global, rows, cols};
    const Walk walk = {int(threadIdx.x % WARP), int(threadIdx.x / WARP), WARP,
                       int(blockDim.x / WARP)};
    if (is_on_chip)
        copy_in_block(lu.a, global, rows, cols);
    Rules<T, KIND> rules{};
    for (int k = 0; k < members.order; k++) {
        lu.take_pivot(k, lu.update_and_search(k, walk), rules, members, blockIdx.x);
        __syncthreads();
    }
    if (is_on_chip)
        copy_in_block(global, lu.a, rows, cols);
}

constexpr int PASS_THREADS = 256, PASS_MAX_BLOCKS = 1024, PASS_COLS_PER_THREAD = 16;

/* What the GPU's kernels hand on to each other. */
template <class T, pivoting KIND>
struct Handover {
    Rules<T, KIND> rules;
    Claim of_block[PASS_MAX_BLOCKS];
};

template <class T, pivoting KIND>
__global__ void __launch_bounds__(PASS_THREADS)
    pass_on_gpu(const Members<T> members, int k, Handover<T, KIND> *handover)
{
    const FullPivoting<T, KIND> lu = {members.a[0], members.rows, members.cols};
    const Walk walk = {int(blockIdx.x * PASS_THREADS + threadIdx.x), int(blockIdx.y),
                       int(gridDim.x * PASS_THREADS), int(gridDim.y)};
    const Claim best = best_in_block(lu.update_and_search(k, walk));
    if (threadIdx.x == 0)
        handover->of_block[blockIdx.x + blockIdx.y * gridDim.x] = best;
}

template <class T, pivoting KIND>
__global__ void __launch_bounds__(PASS_MAX_BLOCKS)
    pivot_on_gpu(const Members<T> members, int k, int blocks, Handover<T, KIND> *handover)
{
    const FullPivoting<T, KIND> lu = {members.a[0], members.rows, members.cols};
    Rules<T, KIND> rules = k > 0 ? handover->rules : Rules<T, KIND>{};
    lu.take_pivot(k, threadIdx.x < blocks ? handover->of_block[threadIdx.x] : Claim::none(), rules,
                  members, 0);
    if (threadIdx.x == 0)
        handover->rules = rules;
}

/* Calls launch(T{}, kind) for the batch's element type and kind of full pivoting. */
template <class Launch>
static cudaError_t with_full_pivoting(const call &given, Launch launch)
{
    return with_element_type(given.type, [&](auto element) {
        with_pivoting(call_row(&given)->pivoting, [&](auto kind) {
            if constexpr (decltype(kind)::value != PIVOTING_PARTIAL)
                launch(element, kind);
        });
    });
}

cudaError_t launch_block_full(cudaStream_t stream, const call *given)
{
    return with_full_pivoting(*given, [&](auto element, auto kind) {
        using T = decltype(element);
        const auto kernel = pivot_fully_in_blocks<T, decltype(kind)::value>;
        const int64_t bytes = given->m * given->n * sizeof(T);
        const bool is_on_chip = allow_shared_room(kernel, bytes);
        /* A member that leaves room for few others needs more warps to hide its waits. */
        const int64_t warps =
            bytes > (48 << 10) ? MAX_WARPS : min64(MAX_WARPS, ceil_div(given->n, COLS_PER_WARP));
        kernel<<<given->count, warps * WARP, is_on_chip ? bytes : 0, stream>>>(Members<T>(*given),
                                                                               is_on_chip);
    });
}

cudaError_t launch_gpu_full(cudaStream_t stream, const call *given, void *scratch)
{
    return with_full_pivoting(*given, [&](auto element, auto kind) {
        using MyHandover = Handover<decltype(element), decltype(kind)::value>;
        static_assert(sizeof(MyHandover) <= KERNEL_SCRATCH_BYTES);
        MyHandover *handover = static_cast<MyHandover *>(scratch);
        const Members<decltype(element)> members(*given);
        for (int k = 0; k < members.order; k++) {
            const int64_t down = min64(PASS_MAX_BLOCKS, ceil_div(given->m - k, PASS_THREADS));
            const int64_t across =
                min64(PASS_MAX_BLOCKS / down, ceil_div(given->n - k, PASS_COLS_PER_THREAD));
            pass_on_gpu<<<dim3(down, across), PASS_THREADS, 0, stream>>>(members, k, handover);
            pivot_on_gpu<<<1, PASS_MAX_BLOCKS, 0, stream>>>(members, k, down * across, handover);
        }
    });
}
