/* BLAS's options, and what the implementations of gemm, trsm and laswp have in common. */
#ifndef LUGE_BASE_BLAS_H
#define LUGE_BASE_BLAS_H
#include "base/view.h"

enum side { SIDE_LEFT, SIDE_RIGHT };
enum diag { DIAG_NON_UNIT, DIAG_UNIT };

/* LAPACK's ge, po, sy and he. All but the first are given by one triangle. */
enum structure { STRUCTURE_GENERAL, STRUCTURE_DEFINITE, STRUCTURE_SYMMETRIC, STRUCTURE_HERMITIAN };

/* Whether it is factored by Bunch and Kaufman's method. */
static inline bool structure_is_indefinite(enum structure structure)
{
    return structure >= STRUCTURE_SYMMETRIC;
}

/* What a queue can do: see device/queue.h. */
enum op_kind {
    OP_UPLOAD,
    OP_DOWNLOAD,
    OP_RECEIVE,
    OP_LACPY,
    OP_LASET,
    OP_FLIP_SIGNS,
    OP_LASWP,
    OP_EXTRACT_ROWS,
    OP_TRSM,
    OP_GEMM,
    OP_TRACK_NORM,
    OP_COLUMN_NORMS,
    OP_GETF2,
    OP_POTF2,
    OP_LASYF,
    OP_SYCONV,
    OP_DIVIDE_BY_D,
    OP_BATCH,
    OP_STAMP,
    OP_KIND_COUNT,
};

/* Whether it is C := C - A B, the only GEMM that luge has kernels of its own for. */
static inline bool gemm_is_update(double _Complex alpha, struct view a, struct view b,
                                  double _Complex beta)
{
    return alpha == -1.0 && beta == 1.0 && !a.conjugated && !b.conjugated;
}

/* About half of `count`, which exceeds `grain`, in whole grains. */
static inline int64_t half_in_grains(int64_t count, int64_t grain)
{
    return ceil_div(count, 2 * grain) * grain;
}

/* Of T X = B. Part 1 is solved first: the top of a lower triangle, the bottom of an upper one. */
struct halves {
    struct view t11, t21, t22, b1, b2;
};

static inline struct halves trsm_halves(enum uplo uplo, struct view t, struct view b, int64_t grain)
{
    const int64_t n = b.rows, half = half_in_grains(n, grain);
    const bool lower = uplo == UPLO_LOWER;
    const int64_t begin1 = lower ? 0 : half, end1 = lower ? half : n;
    const int64_t begin2 = lower ? half : 0, end2 = lower ? n : half;
    const struct halves halves = {
        view_square(t, begin1, end1), view_cols(view_rows(t, begin2, end2), begin1, end1),
        view_square(t, begin2, end2), view_rows(b, begin1, end1),
        view_rows(b, begin2, end2),
    };
    return halves;
}

/* A run of LAPACK's row interchanges. Row i of a view trades places with its row with[i] - origin,
 * for i < count. That row is never above row i. */
struct swaps {
    int32_t *with;
    int64_t count;
    int64_t origin;
    bool undo; /* last swap first */
};

/* Entries [begin, end) of an ipiv, for a view that starts at row `begin` of the matrix. */
static inline struct swaps swaps_of(int32_t *pivots, int64_t begin, int64_t end)
{
    const struct swaps swaps = {pivots + begin, end - begin, begin + 1, false};
    return swaps;
}

/* Swaps [begin, end), for a view that starts `begin` rows further down. */
static inline struct swaps swaps_part(struct swaps swaps, int64_t begin, int64_t end)
{
    swaps.with += begin;
    swaps.origin += begin;
    swaps.count = end - begin;
    return swaps;
}
#endif
