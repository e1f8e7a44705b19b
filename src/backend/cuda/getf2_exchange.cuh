/* How the blocks of a leaf kernel agree on each pivot and share its row.
 *
 * At step j every block posts its best row: first a candidate, then the whole row. One further warp
 * per block, the pivot warp, reads all candidates and picks the winner. A candidate carries all
 * that the next search needs, so the critical path has one trip through memory per column, and the
 * winner's row is fetched while that search is on. Rows are posted before step j - 1's update has
 * reached them, and each pivot warp applies it for itself.
 *
 * A leaf that fits one cluster keeps each block's boxes in its shared memory, which is nearer. */
#ifndef LUGE_BACKEND_CUDA_GETF2_EXCHANGE_CUH
#define LUGE_BACKEND_CUDA_GETF2_EXCHANGE_CUH
#include "backend/cuda/mailbox.cuh"
#include "backend/cuda/moves.cuh"
#include "backend/cuda/pivot.cuh"

#include <cooperative_groups.h>

constexpr int MAX_ROW_WARPS = LEAF_BLOCK_ROWS / WARP;

enum CandidatePart { PIVOT, NEXT, MULTIPLIER, CANDIDATE_PARTS }; /* the pivot's note is its row */

/* Steps take turns with the boxes. A block can be one step ahead of another's reading of the
 * candidates, and two ahead of its reading of a row. */
template <class T, int WIDTH, int BLOCKS = LEAF_MAX_BLOCKS>
struct Mailboxes {
    Mailbox<T> candidate[2][CANDIDATE_PARTS][BLOCKS];
    Mailbox<T> row[3][BLOCKS][WIDTH];
};

template <class T, int WIDTH>
struct Leaf {
    Strided<T> panel; /* from the leaf's top row */
    int left, cols;   /* where the leaf is in it */
    swaps pivots;
    int32_t *info;
    Mailboxes<T, WIDTH> *mailboxes; /* null in a cluster */
    unsigned
        quiet_cycles; /* no candidate can be in sooner, and reading a box slows the write to it */
    unsigned stamps_used;
    volatile int *gave_up;

    __device__ uint16_t stamp(int j) const
    {
        return stamps_used + j + 1;
    }
};

template <class T, int WIDTH>
struct Shared {
    alignas(16) T pivot_row[2][WIDTH]; /* step j's is at j % 2 */
    alignas(16) T best_row[WIDTH];
    Candidate candidate[MAX_ROW_WARPS];
    Divisor<T> divisor;
    int partner[WIDTH];
    Move move[WIDTH];
    Mailboxes<T, WIDTH, 1> mailboxes;
};

template <class Box>
__device__ Box *in_block(Box *own, int block)
{
#if __CUDA_ARCH__ >= 900
    return cooperative_groups::this_cluster().map_shared_rank(own, block);
#else
    return own;
#endif
}

template <class T, int WIDTH>
__device__ Mailbox<T> *candidate_box(const Leaf<T, WIDTH> &leaf, Shared<T, WIDTH> &shared, int j,
                                     CandidatePart part, int block)
{
    return leaf.mailboxes ? &leaf.mailboxes->candidate[j % 2][part][block]
                          : in_block(shared.mailboxes.candidate[j % 2][part], block);
}

template <class T, int WIDTH>
__device__ Mailbox<T> *row_boxes(const Leaf<T, WIDTH> &leaf, Shared<T, WIDTH> &shared, int j,
                                 int block)
{
    return leaf.mailboxes ? leaf.mailboxes->row[j % 3][block]
                          : in_block(shared.mailboxes.row[j % 3][0], block);
}

/* Of the block, and of its cluster if that has the boxes. */
template <class T, int WIDTH>
__device__ void sync_all(const Leaf<T, WIDTH> &leaf)
{
#if __CUDA_ARCH__ >= 900
    if (!leaf.mailboxes)
        return cooperative_groups::this_cluster().sync();
#endif
    __syncthreads();
}

__device__ inline int lane()
{
    return threadIdx.x;
}

/* The pivot warp is the last warp. */
__device__ inline int row_warps()
{
    return blockDim.y - 1;
}

enum Barrier { CANDIDATES_FOUND = 1, ROW_FETCHED, PIVOT_CHOSEN };

template <Barrier barrier>
__device__ void wait_at()
{
    const int warps = barrier == CANDIDATES_FOUND ? row_warps() : blockDim.y;
    asm volatile("barrier.sync %0, %1;" ::"n"(int(barrier)), "r"(warps * WARP) : "memory");
}

template <Barrier barrier>
__device__ void arrive_at()
{
    asm volatile("barrier.arrive %0, %1;" ::"n"(int(barrier)), "r"(blockDim.y * WARP) : "memory");
}

/* A lane owns blocks lane, lane + WARP, ... and likewise columns of the pivot row. */
template <class T, int WIDTH>
class PivotWarp
{
    static constexpr int COLS = (WIDTH + WARP - 1) / WARP;

    /* Many seconds' worth. All blocks are resident, so only a faulty GPU gets there. */
    static constexpr unsigned MAX_POLLS = 1 << 25;

    struct Pivot {
        Candidate candidate;
        int block;
        T pivot, next, multiplier;
    };

    struct Source {
        int block;
        T multiplier;
    };

    const Leaf<T, WIDTH> &leaf;
    Shared<T, WIDTH> &shared;
    unsigned polls = 0;

    __device__ bool keeps_waiting(bool arrived)
    {
        return !__all_sync(WHOLE_WARP, arrived) && polls < MAX_POLLS && ++polls;
    }

    /* Lanes past the last block read its candidate again, and ignore it. */
    template <int PER_LANE>
    __device__ Pivot best_of_own_candidates(int j)
    {
        const auto block_at = [](int b) { return min(b * WARP + lane(), int(gridDim.x) - 1); };
        const uint16_t stamp = leaf.stamp(j);
        Mailbox<T> pivot[PER_LANE], next[PER_LANE], multiplier[PER_LANE];
        bool arrived;
        do {
#pragma unroll
            for (int b = 0; b < PER_LANE; b++) {
                pivot[b] = Mailbox<T>::peek(candidate_box(leaf, shared, j, PIVOT, block_at(b)));
                next[b] = Mailbox<T>::peek(candidate_box(leaf, shared, j, NEXT, block_at(b)));
                multiplier[b] =
                    Mailbox<T>::peek(candidate_box(leaf, shared, j, MULTIPLIER, block_at(b)));
            }
            arrived = true;
#pragma unroll
            for (int b = 0; b < PER_LANE; b++)
                arrived &=
                    pivot[b].bears(stamp) & next[b].bears(stamp) & multiplier[b].bears(stamp);
        } while (keeps_waiting(arrived));

        Pivot best = {Candidate::none(), 0, T{}, T{}, T{}};
#pragma unroll
        for (int b = 0; b < PER_LANE; b++) {
            const unsigned row = pivot[b].note();
            const Candidate candidate = Candidate::of(pivot[b].value(), row, row == j);
            if (b * WARP + lane() < gridDim.x && row != Candidate::none().row &&
                (b == 0 || candidate.beats(best.candidate)))
                best = {candidate, block_at(b), pivot[b].value(), next[b].value(),
                        multiplier[b].value()};
        }
        return best;
    }

    __device__ Source choose_pivot(int j)
    {
        const Pivot mine = gridDim.x <= WARP       ? best_of_own_candidates<1>(j)
                           : gridDim.x <= 2 * WARP ? best_of_own_candidates<2>(j)
                           : gridDim.x <= 3 * WARP
                               ? best_of_own_candidates<3>(j)
                               : best_of_own_candidates<LEAF_MAX_BLOCKS / WARP>(j);
        const int holder = best_lane(mine.candidate);
        if (lane() == holder)
            announce(j, mine);
        wait_at<PIVOT_CHOSEN>();
        if (lane() == holder && blockIdx.x == 0)
            record_pivot(leaf.pivots, leaf.info, j, shared.partner[j], mine.pivot);
        return {__shfl_sync(WHOLE_WARP, mine.block, holder), from_lane(mine.multiplier, holder)};
    }

    __device__ void announce(int j, const Pivot &winner)
    {
        shared.divisor = Divisor<T>::of(winner.pivot);
        if (j + 1 < WIDTH)
            set_pivot_row(j, j + 1, winner.next, winner.multiplier);
        shared.partner[j] =
            polls < MAX_POLLS ? winner.candidate.row : j; /* in range, come what may */
    }

    __device__ void set_pivot_row(int j, int col, T posted, T multiplier)
    {
        shared.pivot_row[j % 2][col] =
            minus_product(posted, multiplier, shared.pivot_row[(j + 1) % 2][col]);
    }

    /* The columns from j + 2 on. */
    __device__ void fetch_row(int j, Source winner)
    {
        const Mailbox<T> *box = row_boxes(leaf, shared, j, winner.block);
        Mailbox<T> entry[COLS];
        bool arrived;
        do {
#pragma unroll
            for (int c = 0; c < COLS; c++)
                entry[c] = Mailbox<T>::peek(&box[min(WIDTH - 1, max(j + 2, c * WARP + lane()))]);
            arrived = entry[0].bears(leaf.stamp(j)) & entry[COLS - 1].bears(leaf.stamp(j));
        } while (keeps_waiting(arrived));
#pragma unroll
        for (int c = 0; c < COLS; c++) {
            const int col = c * WARP + lane();
            if (col >= j + 2 && col < WIDTH)
                set_pivot_row(j, col, entry[c].value(), winner.multiplier);
        }
        __syncwarp();
    }

  public:
    __device__ PivotWarp(const Leaf<T, WIDTH> &work, Shared<T, WIDTH> &block)
        : leaf(work), shared(block)
    {
    }

    __device__ void run()
    {
        static_assert(COLS <= 2);
        unsigned step_began = clock();
        for (int j = 0; j < leaf.cols; j++) {
            arrive_at<ROW_FETCHED>();
            while (unsigned(clock()) - step_began < leaf.quiet_cycles)
                ;
            const Source winner = choose_pivot(j);
            step_began = clock();
            if (j + 2 < leaf.cols)
                fetch_row(j, winner);
        }
        if (polls == MAX_POLLS)
            *leaf.gave_up = 1;
    }
};
#endif
