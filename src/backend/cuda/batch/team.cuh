/* How the threads that share a member pass values and agree on a pivot. */
#ifndef LUGE_BACKEND_CUDA_BATCH_TEAM_CUH
#define LUGE_BACKEND_CUDA_BATCH_TEAM_CUH
#include "backend/cuda/pivot.cuh"

/* An aligned run of a warp's lanes. The warp's teams go through every call together. */
template <int LANES>
struct LaneTeam {
    static constexpr int size = LANES, teams = WARP / LANES;
    const int rank = threadIdx.x % LANES, first_lane = threadIdx.x % WARP - rank;

    /* The owner is a rank, or a lane of the team. */
    template <class T>
    __device__ T from(T x, int owner) const
    {
        if constexpr (LANES == 1)
            return x;
        else if constexpr (std::is_arithmetic_v<T>)
            return __shfl_sync(WHOLE_WARP, x, owner, LANES);
        else
            return {from(x.re, owner), from(x.im, owner)};
    }

    __device__ unsigned largest(unsigned x) const
    {
        if constexpr (teams == 1) {
            return warp_max(x);
        } else if constexpr (teams == 2) {
            const unsigned lower = warp_max(first_lane == 0 ? x : 0);
            const unsigned upper = warp_max(first_lane == 0 ? 0 : x);
            return first_lane == 0 ? lower : upper;
        } else {
#pragma unroll
            for (int distance = LANES / 2; distance > 0; distance /= 2)
                x = max(x, __shfl_xor_sync(WHOLE_WARP, x, distance));
            return x;
        }
    }

    /* The first rank with a vote, or at least `size` if there is none. */
    __device__ int first_among(unsigned votes) const
    {
        return __clz(__brev(votes >> first_lane));
    }

    __device__ int winner(Candidate mine) const
    {
        const unsigned high = mine.rank >> 32, low = unsigned(mine.rank);
        bool leads = high == largest(high);
        leads &= low == largest(leads ? low : 0);
        leads &= ~mine.row == largest(leads ? ~mine.row : 0);
        return first_among(__ballot_sync(WHOLE_WARP, leads));
    }

    /* The short way to the winner's lane, which nearly always works: true if in every team of the
     * warp the upper bits of one size beat all others', and it is finite and safe to invert. */
    template <class Real>
    __device__ bool find_clear_winner(Real size, bool competes, int &owner) const
    {
        constexpr bool is_single = sizeof(Real) == sizeof(float);
        constexpr unsigned least = is_single ? 0x1000000 : 0x200000;
        constexpr unsigned infinite = is_single ? 0x7f800000 : 0x7ff00000;
        const unsigned bits = is_single ? __float_as_uint(size) : __double2hiint(size);
        const unsigned mine = competes ? bits & INT_MAX : 0, best = largest(mine);
        const unsigned votes =
            __ballot_sync(WHOLE_WARP, mine == best || best - least >= infinite - least);
        owner = 31 - __clz(votes & (WHOLE_WARP >> (WARP - LANES - first_lane)));
        return __builtin_expect(LANES > 1 && __popc(votes) == teams, 1);
    }
};

/* Every thread gets the block's best candidate. A barrier must pass before the next call. */
template <class AnyCandidate>
__device__ AnyCandidate best_in_block(AnyCandidate mine)
{
    __shared__ AnyCandidate of_warp[WARP];
    const unsigned lane = threadIdx.x % WARP;
    mine = best_in_warp(mine);
    if (lane == 0)
        of_warp[threadIdx.x / WARP] = mine;
    __syncthreads();
    if (blockDim.x == WARP)
        return mine;
    return best_in_warp(lane < blockDim.x / WARP ? of_warp[lane] : AnyCandidate::none());
}
#endif
