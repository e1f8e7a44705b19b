/* Substitution within a warp, for solves. A lane holds a row of the triangles in registers. */
#ifndef LUGE_BACKEND_CUDA_BATCH_SUBSTITUTE_CUH
#define LUGE_BACKEND_CUDA_BATCH_SUBSTITUTE_CUH
#include "backend/cuda/batch/member.cuh"
#include "backend/cuda/batch/row.cuh"
#include "backend/cuda/pivot.cuh"

/* With P A Q = L U, a solve takes B's rows through P and puts X's back through Q. The transposed
 * one does the reverse, and the conjugate one also conjugates B and X. */
template <class T>
struct Systems {
    Members<T> members;
    Matrices<T> b;
    int nrhs;
    bool is_transposed, is_conjugate;
    const int32_t *pivots_in, *pivots_out; /* either may be null */

    explicit Systems(const call &given)
        : members(given), b(given.b), nrhs(given.nrhs),
          is_transposed(given.trans != TRANSPOSE_NONE),
          is_conjugate(given.trans == TRANSPOSE_CONJUGATE),
          pivots_in(is_transposed ? members.col_pivots : members.row_pivots),
          pivots_out(is_transposed ? members.row_pivots : members.col_pivots)
    {
    }

    __device__ T adjusted(T x) const
    {
        return is_conjugate ? conjugate(x) : x;
    }

    /* U is the lower triangle of the transposed factors. */
    __device__ bool divides(bool is_downward) const
    {
        return is_downward == is_transposed;
    }

    /* A row of the factors, from column `left` on. `cols` is 0 for a thread without a row. */
    template <int WIDTH>
    __device__ __forceinline__ void load(T (&x)[WIDTH], Columns<T> a, int row, int left,
                                         int cols) const
    {
        load_row(x, is_transposed ? &a(left, row) : &a(row, left), is_transposed ? 1 : members.a.ld,
                 cols);
    }
};

/* Cholesky's factor has no pivots, and its adjoint stands for the other triangle. */
template <class T>
struct CholeskySystems : Systems<T> {
    bool is_lower;

    explicit CholeskySystems(const call &given)
        : Systems<T>(given), is_lower(given.uplo == UPLO_LOWER)
    {
    }

    __device__ bool divides(bool) const
    {
        return true;
    }

    template <int WIDTH>
    __device__ __forceinline__ void load(T (&x)[WIDTH], Columns<T> a, int row, int left,
                                         int cols) const
    {
        const T *own = &a(row, left), *across = &a(left, row);
#pragma unroll
        for (int j = 0; j < WIDTH; j++, own += a.ld, across++) {
            const bool is_stored = (left + j <= row) == is_lower;
            const T stored = j < cols ? *(is_stored ? own : across) : T{};
            x[j] = is_stored ? stored : conjugate(stored);
        }
    }
};

/* Calls launch with the batch's systems, of either kind. */
template <class T, class Launch>
void with_systems(const call &given, Launch launch)
{
    if (call_row(&given)->structure)
        launch(CholeskySystems<T>(given));
    else
        launch(Systems<T>(given));
}

/* Divides without a branch. Scaling by a power of two keeps the reciprocal in range, and one
 * correction makes an exact quotient come out exact. */
template <class T>
struct Diagonal {
    using Real = decltype(magnitude(T{}));
    static constexpr bool is_real = std::is_same_v<T, Real>;
    Real scale;
    T entry; /* scaled */
    Real denominator, inverse;

    __device__ explicit Diagonal(T given)
    {
        constexpr int limit = (sizeof(Real) == sizeof(float) ? FLT_MAX_EXP : DBL_MAX_EXP) - 2;
        scale = ldexp(Real(1), -max(-limit, min(limit, ilogb(magnitude(given)))));
        entry = given * scale;
        if constexpr (is_real)
            denominator = entry;
        else
            denominator = (entry * conjugate(entry)).re;
        inverse = 1 / denominator;
    }

    __device__ Real quotient_of(Real numerator) const
    {
        const Real guess = numerator * inverse;
        return fma(fma(-guess, denominator, numerator), inverse, guess);
    }

    __device__ T divide(T x) const
    {
        if constexpr (is_real) {
            return quotient_of(x * scale);
        } else {
            const T numerator = x * scale * conjugate(entry);
            return {quotient_of(numerator.re), quotient_of(numerator.im)};
        }
    }
};

template <bool IS_DOWNWARD, bool DIVIDES, class Team, class T, int WIDTH>
__device__ __forceinline__ T substitute(Team team, const T (&a)[WIDTH], Diagonal<T> diagonal,
                                        int order, T x)
{
#pragma unroll
    for (int done = 0; done < WIDTH - 1; done++) {
        const int k = IS_DOWNWARD ? done : WIDTH - 1 - done;
        if (k < order) {
            const T solved = team.from(DIVIDES ? diagonal.divide(x) : x, k);
            if (IS_DOWNWARD ? team.rank > k : team.rank < k)
                x = minus_product(x, a[k], solved);
        }
    }
    return DIVIDES ? diagonal.divide(x) : x;
}

/* Returns this lane's entry of the solution, down the lower triangle or up the upper one. */
template <bool IS_DOWNWARD, class Team, class T, int WIDTH>
__device__ __forceinline__ T substitute(Team team, const T (&a)[WIDTH], Diagonal<T> diagonal,
                                        bool divides, int order, T x)
{
    return divides ? substitute<IS_DOWNWARD, true>(team, a, diagonal, order, x)
                   : substitute<IS_DOWNWARD, false>(team, a, diagonal, order, x);
}
#endif
