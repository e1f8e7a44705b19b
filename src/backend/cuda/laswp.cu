/* Row swaps applied cycle by cycle: every row that moves is read once and written once, in place.
 */
#include "backend/cuda/moves.cuh"
#include "backend/cuda/strided.cuh"

namespace
{
constexpr int PLANNERS = 128;

static_assert(sizeof(Move) * MAX_BLOCK <= KERNEL_SCRATCH_BYTES);

/* A thread owns a top row. */
__global__ void __launch_bounds__(PLANNERS)
    plan_moves(Move *moves, const int32_t *with, int count, int origin)
{
    __shared__ int partner[MAX_BLOCK];
    for (int i = threadIdx.x; i < count; i += PLANNERS)
        partner[i] = with[i] - origin;
    __syncthreads();
    const int i = blockIdx.x * PLANNERS + threadIdx.x;
    if (i < count)
        moves[i] = move_of(partner, count, i);
}

/* A thread's columns of one row. */
template <class T, int COLS>
struct Piece {
    T x[COLS];

    __device__ static int64_t col(int c)
    {
        return (int64_t(blockIdx.x) * COLS + c) * blockDim.x + threadIdx.x;
    }

    __device__ static Piece load(const Strided<T> &a, int row)
    {
        Piece piece{};
#pragma unroll
        for (int c = 0; c < COLS; c++)
            if (col(c) < a.cols)
                piece.x[c] = a(row, col(c));
        return piece;
    }

    __device__ void store(const Strided<T> &a, int row) const
    {
#pragma unroll
        for (int c = 0; c < COLS; c++)
            if (col(c) < a.cols)
                a(row, col(c)) = x[c];
    }
};

/* Walks are counted, so that even corrupt pivots cannot make one endless. */
__device__ bool is_first_of_ring(const Move *moves, int count, int row)
{
    int at = moves[row].next;
    for (int steps = 0; at > row && steps < count; steps++)
        at = moves[at].next;
    return at == row;
}

/* In the next two kernels a block owns some columns of the ring that starts at row blockIdx.y.
 * Top rows land in `top`, which is A itself unless they are being extracted. */
template <int COLS, class T>
__global__ void __launch_bounds__(MOST_SWAP_THREADS)
    move_rows(Strided<T> top, Strided<T> a, const Move *moves, int count)
{
    const int first = blockIdx.y;
    const bool extracting = top.data != a.data;
    if (!is_first_of_ring(moves, count, first) || (!extracting && moves[first].from == first))
        return;
    const Piece<T, COLS> saved = Piece<T, COLS>::load(a, first);
    int at = first;
    do {
        const Move move = moves[at];
        const Piece<T, COLS> following =
            move.next == first ? saved : Piece<T, COLS>::load(a, move.next);
        if (move.from < count) {
            following.store(top, at);
        } else {
            Piece<T, COLS>::load(a, move.from).store(top, at);
            following.store(a, move.from);
        }
        if (extracting)
            Piece<T, COLS>{}.store(a, at);
        at = move.next;
    } while (at != first);
}

template <class T, int COLS>
__device__ void exchange(Piece<T, COLS> &carried, const Strided<T> &a, int row)
{
    const Piece<T, COLS> found = Piece<T, COLS>::load(a, row);
    carried.store(a, row);
    carried = found;
}

template <int COLS, class T>
__global__ void __launch_bounds__(MOST_SWAP_THREADS)
    move_rows_back(Strided<T> a, const Move *moves, int count)
{
    const int first = blockIdx.y;
    if (!is_first_of_ring(moves, count, first) || moves[first].from == first)
        return;
    Piece<T, COLS> carried = Piece<T, COLS>::load(a, first);
    int at = first;
    do {
        const Move move = moves[at];
        if (move.from >= count)
            exchange(carried, a, move.from);
        exchange(carried, a, move.next);
        at = move.next;
    } while (at != first);
}
constexpr int FEW_SWAPS = 256, FEW_COLS = 1024, NARROW_COLS = 4;

/* With few swaps and columns, each block plans for itself, and then moves all its rows at once. */
template <class T>
__global__ void __launch_bounds__(FEW_SWAPS) laswp_narrow(Strided<T> a, swaps pivots)
{
    __shared__ int partner[FEW_SWAPS];
    __shared__ Move moves[FEW_SWAPS];
    const int count = pivots.count;
    if (threadIdx.x < count)
        partner[threadIdx.x] = pivots.with[threadIdx.x] - pivots.origin;
    __syncthreads();
    if (threadIdx.x < count)
        moves[threadIdx.x] = move_of(partner, count, threadIdx.x);
    const int64_t col = int64_t(blockIdx.x) * NARROW_COLS + threadIdx.x % NARROW_COLS;
    MovingPair<T> pairs[NARROW_COLS];
    const auto for_each_move = [&](auto act) {
        __syncthreads();
#pragma unroll
        for (int k = 0; k < NARROW_COLS; k++) {
            const int i = (k * FEW_SWAPS + threadIdx.x) / NARROW_COLS;
            if (i < count && col < a.cols)
                act(pairs[k], i);
        }
    };
    for_each_move([&](MovingPair<T> &pair, int i) { pair.load(a, moves[i], col); });
    for_each_move([&](MovingPair<T> &pair, int i) { pair.store(a, moves[i], count, i, col); });
}
} // namespace

cudaError_t launch_laswp(cudaStream_t stream, const op *op, const launch_shapes *shapes,
                         void *scratch)
{
    const view a = op->kind == OP_EXTRACT_ROWS ? op->a : op->c;
    const int count = op->swaps.count, threads = shapes->swap_threads;
    if (op->kind == OP_LASWP && !op->swaps.undo && count <= FEW_SWAPS && a.cols <= FEW_COLS)
        return with_element_type(a.type, [&](auto element) {
            laswp_narrow<<<ceil_div(a.cols, NARROW_COLS), FEW_SWAPS, 0, stream>>>(
                Strided<decltype(element)>(a), op->swaps);
        });
    Move *moves = static_cast<Move *>(scratch);
    plan_moves<<<ceil_div(count, PLANNERS), PLANNERS, 0, stream>>>(moves, op->swaps.with, count,
                                                                   op->swaps.origin);

    return with_element_type(a.type, [&](auto element) {
        using T = decltype(element);
        with_power_of_two<LEAST_SWAP_COLS, MOST_SWAP_COLS>(shapes->swap_cols, [&](auto cols) {
            constexpr int COLS = decltype(cols)::value;
            const dim3 grid(ceil_div(a.cols, threads * COLS), count);
            if (op->swaps.undo)
                move_rows_back<COLS><<<grid, threads, 0, stream>>>(Strided<T>(a), moves, count);
            else
                move_rows<COLS>
                    <<<grid, threads, 0, stream>>>(Strided<T>(op->c), Strided<T>(a), moves, count);
        });
    });
}
