/* LU in a team of lanes. Rows never move: each lane keeps track of the position that its own has
 * reached. Finished rows go on taking part, with a multiplier of zero. */
#ifndef LUGE_BACKEND_CUDA_BATCH_WARP_FACTOR_CUH
#define LUGE_BACKEND_CUDA_BATCH_WARP_FACTOR_CUH
#include "backend/cuda/batch/rules.cuh"
#include "backend/cuda/batch/warp.cuh"

/* The magnitude but for its sign, which saves a real number an instruction. */
template <class T>
__device__ inline auto signed_magnitude(T x)
{
    if constexpr (std::is_floating_point_v<T>)
        return x;
    else
        return magnitude(x);
}

template <class Real>
struct RowPeak {
    Real size;
    int col;
};

template <class MyRules, int USED, class T, int WIDTH>
__device__ __forceinline__ auto amax_of_row(const T (&a)[WIDTH], int cols)
{
    RowPeak<typename MyRules::Real> best = {-1, 0};
#pragma unroll
    for (int j = 0; j < USED; j++) {
        const auto size = MyRules::size_of(a[j]);
        if ((j <= USED - WIDTH_GRAIN || j < cols) && MyRules::displaces(size, best.size))
            best = {size, j};
    }
    return best;
}

template <int USED, class T, int WIDTH>
__device__ __forceinline__ void swap_with_first(T (&a)[WIDTH], int col)
{
    const T first = a[0];
#pragma unroll
    for (int j = 1; j < USED; j++) {
        a[0] = j == col ? a[j] : a[0];
        a[j] = j == col ? first : a[j];
    }
}

/* What a lane knows once its member is factored. */
struct Factored {
    int position;             /* of its own row */
    int pivot_row, pivot_col; /* of the step that has its rank, counting from 0 */
    int pivot_owner;
    int info;
};

/* Factors the rows in `a`, and leaves each in its owner's row of the tile. */
template <pivoting KIND, class Team, class T, int WIDTH>
__device__ __forceinline__ Factored factor_rows(Team team, T (&a)[WIDTH], int rows, int cols,
                                                Tile<T> tile)
{
    using MyRules = Rules<T, KIND>;
    MyRules rules{};
    Factored my = {team.rank < rows ? team.rank : -1, 0, 0, 0, 0};

    narrowing<WIDTH>(0, min(rows, cols), cols, [&](auto width, int k) {
        constexpr int used = decltype(width)::value;
        const bool is_left = my.position >= k;
        int owner, col = 0;
        T pivot, quotient;
        if constexpr (KIND != PIVOTING_PARTIAL) {
            const auto amax = amax_of_row<MyRules, used>(a, cols - k);
            if (!team.find_clear_winner(amax.size, is_left && amax.size > 0, owner)) {
                const Candidate candidate = {MyRules::rank_of(amax.size),
                                             MyRules::key_of(my.position)};
                owner = team.winner(is_left ? candidate : Candidate::none());
            }
            col = team.from(amax.col, owner);
            swap_with_first<used>(a, col);
            pivot = team.from(a[0], owner);
            quotient = rules.accept(pivot, k).apply(a[0]);
        } else if (team.find_clear_winner(signed_magnitude(a[0]), is_left, owner)) {
            quotient = a[0] * reciprocal(pivot = team.from(a[0], owner));
        } else {
            owner = team.winner(is_left ? Candidate::of(a[0], my.position, my.position == k)
                                        : Candidate::none());
            pivot = team.from(a[0], owner);
            quotient = rules.accept(pivot, k).apply(a[0]);
        }
        const int row = team.from(my.position, owner);
        my.position = after_swap(my.position, k, row);
        if (team.rank == k)
            my = {my.position, row, k + col, owner % Team::size, 0};

        const bool is_below = my.position > k;
        const bool was_replaced = MyRules::is_getc2 && my.position == k;
        const T multiplier = is_below ? quotient : T{};
        tile(team.rank, k) = is_below ? quotient : was_replaced ? pivot : a[0];
#pragma unroll
        for (int j = 1; j < used; j++)
            a[j - 1] = minus_product(a[j], multiplier, team.from(a[j], owner));
    });

    if (rows < cols) {
#pragma unroll
        for (int j = 0; j < WIDTH - 1; j++)
            if (rows + j < cols)
                tile(team.rank, rows + j) = a[j];
    }
    my.info = rules.info;
    return my;
}
#endif
