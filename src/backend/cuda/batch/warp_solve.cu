/* Solves up to order 32: a lane holds its row of the factors, and one entry of B at a time. */
#include "backend/cuda/batch/substitute.cuh"
#include "backend/cuda/batch/warp.cuh"
#include "backend/cuda/kernels.h"

template <class Class, class AnySystems, class T = typename Class::T>
__global__ void __launch_bounds__(Class::most_threads) solve_in_warps(const AnySystems systems)
{
    const Members<T> &members = systems.members;
    const typename Class::Team team;
    const LaneIndex index = Class::lane_index(members);
    const int n = Class::extent(members.order);
    const Columns<T> factors = members.a[index.member], b = systems.b[index.member];

    T a[Class::width];
    systems.load(a, factors, team.rank, 0, index.has_row ? n : 0);
    const Diagonal<T> diagonal(index.has_row ? factors(team.rank, team.rank) : from_real<T>(1));
    bool are_regular = true;
    const int from = origin_by_pivots(team, index, systems.pivots_in, n, are_regular);
    const int to = origin_by_pivots(team, index, systems.pivots_out, n, are_regular);
    if (index.has_row && team.rank == 0)
        members.info[index.member] = are_regular ? 0 : MEMBER_BAD_PIVOTS;

    const bool takes_part = index.has_row && are_regular;
    for (int j = 0; j < systems.nrhs; j++) {
        T x = takes_part ? systems.adjusted(b(from, j)) : T{};
        __syncwarp(); /* before another lane overwrites that */
        x = substitute<true>(team, a, diagonal, systems.divides(true), n, x);
        x = substitute<false>(team, a, diagonal, systems.divides(false), n, x);
        if (takes_part)
            b(to, j) = systems.adjusted(x);
    }
}

cudaError_t launch_warp_solve(cudaStream_t stream, const call *given, const launch_shapes *shapes)
{
    return with_warp_class(*given, [&](auto warp_class) {
        using Class = decltype(warp_class);
        with_systems<typename Class::T>(*given, [&](auto systems) {
            Class::launch(solve_in_warps<Class, decltype(systems)>, stream, *given, *shapes, false);
        });
    });
}
