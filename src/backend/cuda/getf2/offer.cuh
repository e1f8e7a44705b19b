/* How a leaf kernel finds a pivot: each warp offers its best row, and the best offer wins. */
#ifndef LUGE_BACKEND_CUDA_GETF2_OFFER_CUH
#define LUGE_BACKEND_CUDA_GETF2_OFFER_CUH
#include "backend/cuda/getf2/exchange.cuh"
#include "backend/cuda/pivot.cuh"

/* The columns that are in registers at a time. */
template <class T>
constexpr int GROUP = sizeof(T) <= 8 ? 8 : 4;

template <class T>
struct alignas(16) Offer {
    T entry[GROUP<T>];
    int place, row; /* with no row to offer, the place is negative and the entries are zero */

    __device__ static const Offer &in(const Packet &packet)
    {
        static_assert(sizeof(Offer) <= sizeof packet);
        return reinterpret_cast<const Offer &>(packet);
    }
};

/* The first bits of a magnitude, which nearly always tell which of several is the greatest. */
template <class T>
__device__ unsigned rough_size(T x)
{
    if constexpr (std::is_same_v<T, double>)
        return unsigned(__double2hiint(x)) << 1;
    else if constexpr (std::is_same_v<T, float>)
        return __float_as_uint(x) << 1;
    else
        return rough_size(magnitude(x));
}

/* No infinity or NaN has a lower rough size. */
constexpr unsigned ROUGHLY_INFINITE = 0xffu << 24;

/* The warp offers its best row for column j, which is the group's column c. A thread's rows are
 * LEAF_THREADS apart, and those take part whose place is at least j. */
template <class T, int ROWS>
__device__ void offer_best_row(Packet &packet, const T (&a)[ROWS][GROUP<T>],
                               const int (&place)[ROWS], int first_row, int j, int c)
{
    Offer<T> &offer = reinterpret_cast<Offer<T> &>(packet);
    unsigned size[ROWS], most = 0, holders = 0;
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        size[r] = place[r] >= j ? rough_size(a[r][c]) | 1 : 0;
        most = max(most, size[r]);
    }
    most = warp_max(most);
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        holders += __popc(__ballot_sync(WHOLE_WARP, size[r] == most));
    if (most == 0) {
        if (threadIdx.x % WARP == 0)
            offer = {{}, -1, 0};
        return;
    }
    if (__builtin_expect(holders > 1 || most >= ROUGHLY_INFINITE, false)) {
        Candidate best = Candidate::none();
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const Candidate mine = Candidate::of(a[r][c], place[r], place[r] == j);
            if (place[r] >= j && mine.beats(best))
                best = mine;
        }
        best = best_in_warp(best);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            size[r] = place[r] == best.row ? most : 0;
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        if (size[r] != most)
            continue;
#pragma unroll
        for (int k = 0; k < GROUP<T>; k++)
            offer.entry[k] = a[r][k];
        offer.place = place[r];
        offer.row = first_row + r * LEAF_THREADS;
    }
}

template <class T>
__device__ __noinline__ int best_offer_exactly(const Packet *packet, int count, int j, int c)
{
    Candidate best = Candidate::none();
    int index = 0;
#pragma unroll 1
    for (int i = threadIdx.x % WARP; i < count; i += WARP) {
        const Offer<T> &offer = Offer<T>::in(packet[i]);
        const Candidate candidate = Candidate::of(offer.entry[c], offer.place, offer.place == j);
        if (offer.place >= 0 && candidate.beats(best)) {
            best = candidate;
            index = i;
        }
    }
    return __shfl_sync(WHOLE_WARP, index, best_lane(best));
}

/* Of up to MOST offers; a warp calls it together. An offer's index replaces the last
 * bits of its rough size, counting up and counting down: if both maxima agree, there is no tie. */
template <int MOST, class T>
__device__ const Packet &best_offer(const Packet *packet, int count, int j, int c)
{
    constexpr unsigned INDEX = MOST <= WARP ? MOST - 1 : 255;
    static_assert(MOST <= INDEX + 1 && (INDEX & (INDEX + 1)) == 0);
    unsigned last = 0, first = 0;
#pragma unroll
    for (int begin = 0; begin < MOST; begin += WARP) {
        const int i = begin + threadIdx.x % WARP;
        const unsigned size = i < count ? rough_size(Offer<T>::in(packet[i]).entry[c]) & ~INDEX : 0;
        last = max(last, size | (INDEX & i));
        first = max(first, size | (INDEX & ~i));
    }
    last = warp_max(last);
    const bool is_clear =
        (last ^ warp_max(first)) == INDEX && last > INDEX && last < ROUGHLY_INFINITE;
    return packet[__builtin_expect(is_clear, true) ? last & INDEX
                                                   : best_offer_exactly<T>(packet, count, j, c)];
}
#endif
