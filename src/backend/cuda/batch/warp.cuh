/* Members up to order 32: a lane holds a row in registers, and a warp as many members as it has
 * room for. */
#ifndef LUGE_BACKEND_CUDA_BATCH_WARP_CUH
#define LUGE_BACKEND_CUDA_BATCH_WARP_CUH
#include "backend/cuda/batch/member.cuh"
#include "backend/cuda/batch/row.cuh"
#include "backend/cuda/batch/team.cuh"
#include "backend/cuda/shared_memory.cuh"

/* A lane without a row still goes through the motions. Past the batch's end it has member 0. */
struct LaneIndex {
    int64_t member;
    bool has_row;
};

/* The kernels for members of up to WIDTH rows and columns. */
template <class Element, int WIDTH>
struct WarpClass {
    using T = Element;
    static constexpr int width = WIDTH, lanes = WIDTH > WARP / 2 ? WARP : WIDTH;
    static constexpr int row_bytes = WIDTH * sizeof(T);
    static constexpr int most_threads = MOST_BATCH_WARPS * WARP / (row_bytes > 256 ? 2 : 1);
    using Team = LaneTeam<lanes>;

    /* A kernel that uses tile() asks for them. */
    template <class Arguments>
    static void launch(void (*kernel)(Arguments), cudaStream_t stream, const call &given,
                       const launch_shapes &shapes, bool has_tiles)
    {
        const int threads = min(most_threads, shapes.batch_warps[(WIDTH - 1) / 8] * WARP);
        kernel<<<ceil_div(given.count, threads / lanes), threads,
                 has_tiles ? threads * row_bytes : 0, stream>>>(Arguments(given));
    }

    __device__ static LaneIndex lane_index(const Members<T> &members)
    {
        const int member = blockIdx.x * (blockDim.x / lanes) + threadIdx.x / lanes;
        const bool exists = member < members.count;
        return {exists ? member : 0, exists && threadIdx.x % lanes < members.rows};
    }

    /* A constant where it can be, which leaves next to nothing of the narrowest kernels. */
    __device__ static int extent(int rows_or_cols)
    {
        return WIDTH == 1 ? 1 : rows_or_cols;
    }

    __device__ static Tile<T> tile(Team team)
    {
        return {shared_room<T>() + threadIdx.x / WARP * (WIDTH * WARP) + team.first_lane};
    }
};

/* Calls launch(WarpClass{}) for the narrowest class that takes the batch. */
template <class Launch>
cudaError_t with_warp_class(const call &given, Launch launch)
{
    const int64_t order = max64(given.m, given.n);
    return with_element_type(given.type, [&](auto element) {
        using T = decltype(element);
        if (order <= 1)
            launch(WarpClass<T, 1>{});
        else if (order <= 2)
            launch(WarpClass<T, 2>{});
        else if (order <= 4)
            launch(WarpClass<T, 4>{});
        else if (order <= 8)
            launch(WarpClass<T, 8>{});
        else if (order <= 16)
            launch(WarpClass<T, 16>{});
        else if (order <= 24)
            launch(WarpClass<T, 24>{});
        else
            launch(WarpClass<T, 32>{});
    });
}

/* The rank whose line the member's swaps bring to this lane's. Clears `are_regular` if getrf cannot
 * have made them. No pivots mean no swaps. */
template <class Team>
__device__ int origin_by_pivots(Team team, LaneIndex index, const int32_t *all_pivots, int order,
                                bool &are_regular)
{
    int origin = team.rank;
    if (!all_pivots)
        return origin;
    const int pivot = index.has_row ? all_pivots[index.member * order + team.rank] : 1;
    const bool is_bad = index.has_row && !is_regular(pivot, team.rank, order);
    are_regular &= team.first_among(__ballot_sync(WHOLE_WARP, is_bad)) >= Team::size;
    for (int k = order - 1; k >= 0; k--)
        origin = after_swap(origin, k, team.from(is_bad ? 0 : pivot - 1, k));
    return origin;
}
#endif
