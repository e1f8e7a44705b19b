/* Checks a distributed result by applying both sides of its equation to random vectors. */
#ifndef LUGE_FRONT_SCALAPACK_PROBE_H
#define LUGE_FRONT_SCALAPACK_PROBE_H
#include "front/scalapack/arguments.h"

/* A rank's part of a matrix that is dealt in square blocks from row and column 0 of the grid. */
struct share {
    struct view local;
    struct dealing rows, cols;
    int row, col; /* the rank's place in that grid */
};

static inline int64_t share_global(struct dealing x, int64_t rank, int64_t local)
{
    return (local / x.block * x.ranks + rank) * x.block + local % x.block;
}

struct probe {
    const struct grid *grid;
    bool is_cholesky; /* of a lower triangle */
    bool only_solves; /* then A holds the factors too */
    struct share a, factors;
    struct share b, x;    /* without columns if it only factors */
    const double *pivots; /* of LU */
    void *room;           /* probe_bytes */
};

size_t probe_bytes(const struct call *);

/* Whether the factors are A's and X solves the system, by LAPACK's ratios. All ranks call it; they
 * may get different answers. */
bool probe_passes(const struct probe *);
#endif
