/* LU of a leaf in one cooperative kernel, with the whole leaf in registers.
 *
 * A thread owns FOLD rows. They never move: a swap only changes the place that a row will be
 * written to at the end. Agreeing on a pivot is the critical path, so only the column being
 * searched is brought up to date before it, and the rest of the previous update runs meanwhile. */
#include "backend/cuda/getf2_exchange.cuh"
#include "device/shapes.h"

#include <algorithm>

namespace
{
constexpr int MIN_ROW_WARPS = 4;
constexpr unsigned QUIET_CYCLES = 1250, QUIET_CYCLES_IN_CLUSTER = 700;

/* Registers need constant indices, so this many steps are unrolled; then the rows are rotated. */
constexpr int GROUP = 8;

template <class T, int WIDTH, int FOLD>
struct Rows {
    T a[FOLD][WIDTH]; /* a[r][0] is in column `base` */
    T multiplier[FOLD];
    int place[FOLD]; /* negative if there is no such row */
    int base;
    unsigned best_place; /* the place of this thread's best row */
    bool leads_warp;

    __device__ void load(const Leaf<T, WIDTH> &leaf)
    {
        base = 0;
#pragma unroll
        for (int r = 0; r < FOLD; r++) {
            const int row = ((blockIdx.x * FOLD + r) * row_warps() + threadIdx.y) * WARP + lane();
            place[r] = row < leaf.panel.rows ? row : -1;
            multiplier[r] = T{};
            const T *element = &leaf.panel(row, leaf.left);
            const int cols = place[r] < 0 ? 0 : leaf.cols;
#pragma unroll
            for (int c = 0; c < WIDTH; c++, element += leaf.panel.col_step) {
                a[r][c] = T{};
                if (c < cols)
                    a[r][c] = *element;
            }
        }
    }

    /* Step j - 1's update of registers [begin, end), in the rows that were below its pivot. */
    __device__ void update(const Shared<T, WIDTH> &shared, int j, int begin, int end)
    {
        const T *above = shared.pivot_row[(j + 1) % 2] + base;
#pragma unroll
        for (int c = begin; c < end; c++) {
            const T u = above[c];
#pragma unroll
            for (int r = 0; r < FOLD; r++)
                if (place[r] >= j)
                    a[r][c] = minus_product(a[r][c], multiplier[r], u);
        }
    }

    __device__ void search(Shared<T, WIDTH> &shared, int j, int c)
    {
        Candidate best = Candidate::none();
#pragma unroll
        for (int r = 0; r < FOLD; r++) {
            const Candidate mine = Candidate::of(a[r][c], place[r], place[r] == j);
            if (place[r] >= j && (r == 0 || mine.beats(best)))
                best = mine;
        }
        best_place = best.row;
        leads_warp = lane() == best_lane(best);
        if (leads_warp)
            shared.candidate[threadIdx.y] = best;
    }

    __device__ static void post_candidate(const Leaf<T, WIDTH> &leaf, Shared<T, WIDTH> &shared,
                                          int j, unsigned row, T pivot, T next, T l)
    {
        Mailbox<T>::post(candidate_box(leaf, shared, j, PIVOT, blockIdx.x), pivot, leaf.stamp(j),
                         row);
        Mailbox<T>::post(candidate_box(leaf, shared, j, NEXT, blockIdx.x), next, leaf.stamp(j));
        Mailbox<T>::post(candidate_box(leaf, shared, j, MULTIPLIER, blockIdx.x), l, leaf.stamp(j));
    }

    /* The warp with the block's best row posts it. Column j is in register c. */
    __device__ void post_best_row(const Leaf<T, WIDTH> &leaf, Shared<T, WIDTH> &shared, int j,
                                  int c) const
    {
        if (threadIdx.y !=
            best_lane(lane() < row_warps() ? shared.candidate[lane()] : Candidate::none()))
            return;
#pragma unroll
        for (int r = 0; r < FOLD; r++) {
            /* A block with no rows left says so with any of them. */
            const bool is_best =
                FOLD == 1 ||
                (best_place == Candidate::none().row ? r == 0 : place[r] == best_place);
            if (!leads_warp || !is_best)
                continue;
            post_candidate(leaf, shared, j, best_place, a[r][c], a[r][(c + 1) % WIDTH],
                           multiplier[r]);
#pragma unroll
            for (int k = 0; k < WIDTH; k++)
                if (base + k / GROUP * GROUP < WIDTH)
                    shared.best_row[base + k] = a[r][k];
        }
        __syncwarp();
        for (int col = j + 2 + lane(); col < WIDTH; col += WARP)
            Mailbox<T>::post(row_boxes(leaf, shared, j, blockIdx.x) + col, shared.best_row[col],
                             leaf.stamp(j));
    }

    __device__ void divide(const Shared<T, WIDTH> &shared, int j, int c)
    {
        const int winner = shared.partner[j];
        const Divisor<T> divisor = shared.divisor;
#pragma unroll
        for (int r = 0; r < FOLD; r++) {
            place[r] = place[r] == winner ? j : place[r] == j ? winner : place[r];
            if (place[r] > j)
                a[r][c] = multiplier[r] = divisor.apply(a[r][c]);
        }
    }

    __device__ void rotate()
    {
        base += GROUP;
#pragma unroll
        for (int r = 0; r < FOLD; r++) {
#pragma unroll
            for (int first = 0; first < GROUP; first++) {
                const T finished = a[r][first];
#pragma unroll
                for (int c = first; c + GROUP < WIDTH; c += GROUP)
                    a[r][c] = a[r][c + GROUP];
                a[r][WIDTH - GROUP + first] = finished;
            }
        }
    }

    __device__ void factor(const Leaf<T, WIDTH> &leaf, Shared<T, WIDTH> &shared)
    {
#pragma unroll 1
        for (; base < WIDTH; rotate()) { /* a full turn, so that the rows end in order */
#pragma unroll
            for (int c = 0; c < GROUP; c++) {
                const int j = base + c;
                if (j >= leaf.cols)
                    break;
                update(shared, j, c, c + 1);
                search(shared, j, c);
                wait_at<CANDIDATES_FOUND>();
                post_best_row(leaf, shared, j, c);
                wait_at<ROW_FETCHED>();
                update(shared, j, c + 1, GROUP);
#pragma unroll
                for (int begin = GROUP; begin < WIDTH; begin += GROUP)
                    if (base + begin < leaf.cols)
                        update(shared, j, begin, begin + GROUP);
                wait_at<PIVOT_CHOSEN>();
                divide(shared, j, c);
            }
        }
    }

    /* Every block has read its rows by now, or the last exchange could not have ended. */
    __device__ void store(const Leaf<T, WIDTH> &leaf) const
    {
#pragma unroll
        for (int r = 0; r < FOLD; r++) {
            T *element = &leaf.panel(place[r], leaf.left);
            const int cols = place[r] < 0 ? 0 : leaf.cols;
#pragma unroll
            for (int c = 0; c < WIDTH; c++, element += leaf.panel.col_step)
                if (c < cols)
                    *element = a[r][c];
        }
    }
};

/* The leaf's swaps in the rest of its panel. A warp owns a few columns at a time. */
template <class T, int WIDTH>
__device__ void laswp_beside(const Leaf<T, WIDTH> &leaf, const Move *moves)
{
    constexpr int AT_ONCE = 4, ROWS = (WIDTH + WARP - 1) / WARP;
    const int others = leaf.panel.cols - leaf.cols, warps = gridDim.x * blockDim.y;
    for (int first = threadIdx.y * gridDim.x + blockIdx.x; first < others;
         first += AT_ONCE * warps) {
        T rising[AT_ONCE][ROWS], sinking[AT_ONCE][ROWS];
        const auto for_each_move = [&](auto act) {
#pragma unroll
            for (int k = 0; k < AT_ONCE; k++) {
#pragma unroll
                for (int r = 0; r < ROWS; r++) {
                    const int other = first + k * warps, i = r * WARP + lane();
                    if (other < others && i < leaf.cols)
                        act(rising[k][r], sinking[k][r], i,
                            other < leaf.left ? other : other + leaf.cols);
                }
            }
            __syncwarp();
        };
        for_each_move([&](T &up, T &down, int i, int col) {
            up = leaf.panel(moves[i].from, col);
            down = leaf.panel(moves[i].next, col);
        });
        for_each_move([&](T &up, T &down, int i, int col) {
            leaf.panel(i, col) = up;
            if (moves[i].from >= leaf.cols)
                leaf.panel(moves[i].from, col) = down;
        });
    }
}

template <class T, int WIDTH, int FOLD>
__global__ void __launch_bounds__(LEAF_BLOCK_ROWS + WARP, 1)
    getf2(const __grid_constant__ Leaf<T, WIDTH> leaf)
{
    __shared__ Shared<T, WIDTH> shared;
    const int thread = threadIdx.y * WARP + lane();
    if (thread < WIDTH)
        shared.pivot_row[1][thread] = T{}; /* step 0 has no update due */
    for (int i = thread; !leaf.mailboxes && i < sizeof shared.mailboxes / sizeof(Message);
         i += blockDim.y * WARP)
        reinterpret_cast<Message *>(&shared.mailboxes)[i] = Message{};
    sync_all(leaf);

    if (threadIdx.y == row_warps()) {
        PivotWarp<T, WIDTH>(leaf, shared).run();
    } else {
        Rows<T, WIDTH, FOLD> rows;
        rows.load(leaf);
        rows.factor(leaf, shared);
        rows.store(leaf);
    }

    if (thread < leaf.cols)
        shared.move[thread] = move_of(shared.partner, leaf.cols, thread);
    sync_all(leaf);
    laswp_beside(leaf, shared.move);
}

/* The most blocks of the kernel that the device can run as a cluster, or -1. */
int largest_cluster(const void *kernel)
{
    enum { MOST_BLOCKS = 16 };
    cudaFuncAttributes attributes;
    const cudaLaunchConfig_t config = {
        MOST_BLOCKS, dim3(WARP, MAX_ROW_WARPS + 1), 0, nullptr, nullptr, 0};
    int blocks = 0;
    if (cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess && attributes.ptxVersion >= 90 &&
        cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1) ==
            cudaSuccess)
        cudaOccupancyMaxPotentialClusterSize(&blocks, kernel, &config);
    cudaGetLastError();
    return blocks > 1 ? std::min<int>(blocks, MOST_BLOCKS) : -1;
}

template <class T, int FOLD>
void launch_folded(cudaStream_t stream, const op *op, leaf_state *state)
{
    constexpr int WIDTH = std::min<int>(LEAF_MAX_COLS, LEAF_MAX_ROW_BYTES / int(sizeof(T))) / FOLD;
    static_assert(sizeof(Mailboxes<T, WIDTH>) <= LEAF_MAILBOX_BYTES && WIDTH % GROUP == 0);
    const int64_t row_sets = ceil_div(op->c.rows, WARP * FOLD);
    if (op->c.rows > int64_t(FOLD) * LEAF_BLOCK_ROWS * state->max_blocks) {
        if constexpr (FOLD < LEAF_MAX_FOLD)
            launch_folded<T, 2 * FOLD>(stream, op, state);
        return;
    }
    assert(op->c.cols <= WIDTH);

    const auto kernel = getf2<T, WIDTH, FOLD>;
    int &cluster_blocks = state->cluster_blocks[op->c.type->precision];
    if (FOLD == 1 && cluster_blocks == 0)
        cluster_blocks = largest_cluster(reinterpret_cast<const void *>(kernel));
    const bool is_cluster = FOLD == 1 && row_sets <= MAX_ROW_WARPS * cluster_blocks;

    /* Small blocks step faster, as long as a lane has only one candidate to read. */
    const int64_t blocks_wanted = is_cluster ? cluster_blocks : min64(WARP, state->max_blocks);
    const int warps = min64(MAX_ROW_WARPS, max64(MIN_ROW_WARPS, ceil_div(row_sets, blocks_wanted)));
    Leaf<T, WIDTH> leaf = {Strided<T>(op->a),
                           int(op_leaf_left(op)),
                           int(op->c.cols),
                           op->swaps,
                           op->info,
                           is_cluster ? nullptr
                                      : static_cast<Mailboxes<T, WIDTH> *>(state->mailboxes),
                           is_cluster ? QUIET_CYCLES_IN_CLUSTER : QUIET_CYCLES,
                           state->stamps_used,
                           state->gave_up};
    state->stamps_used += leaf.cols;
    const unsigned blocks = ceil_div(row_sets, warps);
    cudaLaunchAttribute together{};
    together.id = is_cluster ? cudaLaunchAttributeClusterDimension : cudaLaunchAttributeCooperative;
    if (is_cluster)
        together.val.clusterDim = {blocks, 1, 1};
    else
        together.val.cooperative = true;
    const cudaLaunchConfig_t config = {blocks, dim3(WARP, warps + 1), 0, stream, &together, 1};
    cudaLaunchKernelEx(&config, kernel, leaf);
}
} // namespace

cudaError_t launch_getf2(cudaStream_t stream, const op *op, leaf_state *state, void *scratch)
{
    if (op->c.rows > int64_t(LEAF_MAX_FOLD) * LEAF_BLOCK_ROWS * state->max_blocks)
        return launch_tall_column(stream, op, scratch);

    /* No stamp may be used twice while old messages lie about. */
    if (state->stamps_used == 0 || state->stamps_used + LEAF_MAX_COLS > UINT16_MAX) {
        state->stamps_used = 0;
        const cudaError_t error = cudaMemsetAsync(state->mailboxes, 0, LEAF_MAILBOX_BYTES, stream);
        if (error != cudaSuccess)
            return error;
    }
    return with_element_type(
        op->c.type, [&](auto element) { launch_folded<decltype(element), 1>(stream, op, state); });
}
