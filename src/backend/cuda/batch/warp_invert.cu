/* Inverses up to order 32, from the matrix or from its factors. With the factors in shared memory,
 * each lane solves x U L = e for its own row of the inverse. That is as safe as LAPACK, unlike a
 * single Gauss-Jordan sweep, and a broadcast from there costs half as much as a shuffle. */
#include "backend/cuda/batch/warp_factor.cuh"
#include "backend/cuda/kernels.h"

/* Replaces the rows with those of the factors, and returns the rank that this lane's came from. */
template <class Team, class T, int WIDTH>
__device__ __forceinline__ int factor_rows_in_order(Team team, T (&a)[WIDTH], int n, Tile<T> tile)
{
    const int origin = factor_rows<PIVOTING_PARTIAL>(team, a, n, n, tile).pivot_owner;
    __syncwarp();
    load_row(a, &tile(origin, 0), WARP, team.rank < n ? n : 0);
    __syncwarp();
    return origin;
}

template <class Class, class T = typename Class::T>
__global__ void __launch_bounds__(Class::most_threads) invert_in_warps(const Members<T> members)
{
    const typename Class::Team team;
    const Tile<T> tile = Class::tile(team);
    const auto [member, has_row] = Class::lane_index(members);
    const Columns<T> global = members.a[member];
    const int n = Class::extent(members.order);

    T x[Class::width];
    load_row(x, &global(team.rank, 0), global.ld, has_row ? n : 0);
    bool regular = true;
    const int destination = /* of the column of inv(L U) that has this lane's rank */
        members.row_pivots
            ? origin_by_pivots(team, {member, has_row}, members.row_pivots, n, regular)
            : factor_rows_in_order(team, x, n, tile);

#pragma unroll
    for (int j = 0; j < Class::width; j++) {
        tile(team.rank, j) = x[j];
        x[j] = from_real<T>(j == team.rank && has_row);
    }
    const T diagonal = has_row ? tile(team.rank, team.rank) : from_real<T>(1);
    const int first_zero = team.first_among(__ballot_sync(WHOLE_WARP, magnitude(diagonal) == 0));
    if (has_row)
        tile(team.rank, team.rank) = reciprocal(diagonal);
    __syncwarp();
    divide_by_upper(x, tile, n);
    divide_by_unit_lower(x, tile, n);

    const int info = !regular ? MEMBER_BAD_PIVOTS : first_zero < n ? first_zero + 1 : 0;
#pragma unroll
    for (int j = 0; j < Class::width; j++) {
        const int col = team.from(destination, j);
        if (has_row && info == 0 && j < n)
            global(team.rank, col) = x[j];
    }
    if (has_row && team.rank == 0)
        members.info[member] = info;
}

cudaError_t launch_warp_invert(cudaStream_t stream, const call *given, const launch_shapes *shapes)
{
    return with_warp_class(*given, [&](auto warp_class) {
        using Class = decltype(warp_class);
        Class::launch(invert_in_warps<Class>, stream, *given, *shapes, true);
    });
}
