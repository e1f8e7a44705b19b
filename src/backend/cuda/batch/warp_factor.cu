/* LU with each kind of pivoting, for members up to order 32. */
#include "backend/cuda/batch/warp_factor.cuh"
#include "backend/cuda/kernels.h"

template <class Class, pivoting KIND, class T = typename Class::T>
__global__ void __launch_bounds__(Class::most_threads) factor_in_warps(const Members<T> members)
{
    const typename Class::Team team;
    const Tile<T> tile = Class::tile(team);
    const LaneIndex index = Class::lane_index(members);
    const Columns<T> global = members.a[index.member];
    const int cols = Class::extent(members.cols);

    T a[Class::width];
    load_row(a, &global(team.rank, 0), global.ld, index.has_row ? cols : 0);
    const Factored my = factor_rows<KIND>(team, a, Class::extent(members.rows), cols, tile);
    if (!index.has_row)
        return;

    T *to = &global(my.position, 0);
#pragma unroll 4
    for (int j = 0; j < cols; j++, to += global.ld)
        *to = tile(team.rank, j);
    if (team.rank < cols) {
        members.pivots_of(members.row_pivots, index.member)[team.rank] = my.pivot_row + 1;
        if (KIND != PIVOTING_PARTIAL)
            members.pivots_of(members.col_pivots, index.member)[team.rank] = my.pivot_col + 1;
    }
    if (team.rank == 0)
        members.info[index.member] = my.info;
}

cudaError_t launch_warp_factor(cudaStream_t stream, const call *given, const launch_shapes *shapes)
{
    return with_warp_class(*given, [&](auto warp_class) {
        using Class = decltype(warp_class);
        with_pivoting(call_row(given)->pivoting, [&](auto kind) {
            Class::launch(factor_in_warps<Class, decltype(kind)::value>, stream, *given, *shapes,
                          true);
        });
    });
}
