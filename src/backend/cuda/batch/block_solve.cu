/* Solves above order 32. A block keeps some right-hand sides in shared memory, and reads the
 * factors in tiles of 32 x 32: its first warp substitutes in the diagonal tile, then each warp
 * takes that part of the solution from the rows of other tiles. */
#include "backend/cuda/batch/row.cuh"
#include "backend/cuda/batch/substitute.cuh"
#include "backend/cuda/batch/team.cuh"
#include "backend/cuda/kernels.h"
#include "backend/cuda/shared_memory.cuh"
#include "device/batch.h"

constexpr int MAX_WARPS = 8, ROWS_PER_WARP = 128, MAX_SIDES = WARP, SIDES_BYTES = 16 << 10;

template <class T, class AnySystems>
struct BlockSolve {
    const AnySystems &systems;
    const Columns<T> factors;
    const Columns<T> x; /* its rows are padded with zeros to whole tiles */
    const int n, sides;

    __device__ __forceinline__ void load_tile(T (&a)[WARP], int row, int left) const
    {
        systems.load(a, factors, row, left, row < n ? n - left : 0);
    }

    template <bool IS_DOWNWARD>
    __device__ __forceinline__ void solve_diagonal_tile(int left) const
    {
        const LaneTeam<WARP> team;
        const int row = left + team.rank;
        T a[WARP];
        load_tile(a, row, left);
        const Diagonal<T> diagonal(row < n ? factors(row, row) : from_real<T>(1));
        for (int j = 0; j < sides; j++) {
            const T solved = substitute<IS_DOWNWARD>(
                team, a, diagonal, systems.divides(IS_DOWNWARD), n - left, x(row, j));
            x(row, j) = row < n ? solved : T{};
        }
    }

    __device__ __forceinline__ void subtract_solved(int left, int top, int bottom) const
    {
        for (int row = top + threadIdx.x; row < bottom; row += blockDim.x) {
            T a[WARP];
            load_tile(a, row, left);
            for (int j = 0; j < sides; j++)
                x(row, j) = less_products(x(row, j), a, &x(left, j), 0, WARP);
        }
    }

    template <bool IS_DOWNWARD>
    __device__ __forceinline__ void sweep() const
    {
        const int tiles = (n + WARP - 1) / WARP;
        for (int done = 0; done < tiles; done++) {
            const int left = (IS_DOWNWARD ? done : tiles - 1 - done) * WARP;
            if (threadIdx.x < WARP)
                solve_diagonal_tile<IS_DOWNWARD>(left);
            __syncthreads();
            subtract_solved(left, IS_DOWNWARD ? left + WARP : 0, IS_DOWNWARD ? n : left);
            __syncthreads();
        }
    }

    /* A thread for each right-hand side. */
    __device__ void swap_rows(const int32_t *all_pivots, bool undo) const
    {
        __syncthreads();
        if (all_pivots && threadIdx.x < sides) {
            const int32_t *pivots = all_pivots + int64_t(blockIdx.x) * n;
#pragma unroll 4
            for (int done = 0; done < n; done++) {
                const int k = undo ? n - 1 - done : done;
                exchange(x(k, threadIdx.x), x(pivots[k] - 1, threadIdx.x));
            }
        }
        __syncthreads();
    }
};

__device__ static bool are_regular(const int32_t *all_pivots, int n)
{
    bool all = true;
    for (int k = threadIdx.x; all_pivots && k < n; k += blockDim.x)
        all &= is_regular(all_pivots[int64_t(blockIdx.x) * n + k], k, n);
    return __syncthreads_and(all);
}

template <class T, class AnySystems>
__global__ void __launch_bounds__(MAX_WARPS *WARP)
    solve_in_blocks(const __grid_constant__ AnySystems systems, int padded_rows, int most_sides)
{
    const int n = systems.members.order;
    const bool can_solve = are_regular(systems.pivots_in, n) && are_regular(systems.pivots_out, n);
    if (threadIdx.x == 0)
        systems.members.info[blockIdx.x] = can_solve ? 0 : MEMBER_BAD_PIVOTS;

    const Columns<T> x = {shared_room<T>(), padded_rows};
    Columns<T> b = systems.b[blockIdx.x];
    for (int left = systems.nrhs; can_solve && left > 0; left -= most_sides) {
        const BlockSolve<T, AnySystems> solve = {systems, systems.members.a[blockIdx.x], x, n,
                                                 min(left, most_sides)};
        for (int j = 0; j < solve.sides; j++)
            for (int i = threadIdx.x; i < padded_rows; i += blockDim.x)
                x(i, j) = i < n ? systems.adjusted(b(i, j)) : T{};
        solve.swap_rows(systems.pivots_in, false);
        solve.template sweep<true>();
        solve.template sweep<false>();
        solve.swap_rows(systems.pivots_out, true);
        for (int j = 0; j < solve.sides; j++)
            for (int i = threadIdx.x; i < n; i += blockDim.x)
                b(i, j) = systems.adjusted(x(i, j));
        b.data = &b(0, most_sides);
    }
}

cudaError_t launch_block_solve(cudaStream_t stream, const call *given)
{
    bool has_room = false;
    const cudaError_t error = with_element_type(given->type, [&](auto element) {
        using T = decltype(element);
        const int64_t padded_rows = round_up(given->m, WARP), bytes = padded_rows * sizeof(T);
        const int64_t sides = min64(given->nrhs, min64(MAX_SIDES, ceil_div(SIDES_BYTES, bytes)));
        const int64_t warps = min64(MAX_WARPS, ceil_div(given->m, ROWS_PER_WARP));
        static_assert(BATCH_BLOCK_ORDER * sizeof(T) <= 64 << 10, "the least that any GPU has");
        with_systems<T>(*given, [&](auto systems) {
            const auto kernel = solve_in_blocks<T, decltype(systems)>;
            has_room = allow_shared_room(kernel, sides * bytes);
            if (has_room)
                kernel<<<given->count, warps * WARP, sides * bytes, stream>>>(systems, padded_rows,
                                                                              sides);
        });
    });
    return error == cudaSuccess && !has_room ? cudaErrorLaunchOutOfResources : error;
}
