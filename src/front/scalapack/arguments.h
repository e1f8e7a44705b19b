/* A ScaLAPACK call is LAPACK's, with a row, a column and a descriptor for each leading dimension.
 */
#ifndef LUGE_FRONT_SCALAPACK_ARGUMENTS_H
#define LUGE_FRONT_SCALAPACK_ARGUMENTS_H
#include "front/report/labels.h"
#include "front/scalapack/blacs.h"
#include "routine/call.h"

/* How a matrix's rows, or its columns, are dealt in blocks. All indices count from 0. */
struct dealing {
    int64_t length, block, source, ranks;
    int64_t first; /* of the submatrix that is the call's */
};

static inline int64_t dealing_owner(struct dealing x, int64_t global)
{
    return (x.source + global / x.block) % x.ranks;
}

static inline int64_t dealing_local(struct dealing x, int64_t global)
{
    return global / x.block / x.ranks * x.block + global % x.block;
}

/* How many of the indices below `end` a rank has, as NUMROC. */
static inline int64_t dealing_count(struct dealing x, int64_t rank, int64_t end)
{
    const int64_t turn = (rank + x.ranks - x.source) % x.ranks, round = x.block * x.ranks;
    return end / round * x.block + min64(x.block, max64(0, end % round - turn * x.block));
}

struct distributed_matrix {
    struct dealing rows, cols;
    char *local;
    int64_t ld, kind, context;
};

enum { DISTRIBUTED_MATRICES = 2 };

struct distributed_call {
    struct call call; /* as for LAPACK, without arrays */
    struct grid grid;
    struct distributed_matrix matrix[DISTRIBUTED_MATRICES];
    void *word[SCALAPACK_WORDS]; /* for the program's ScaLAPACK */
    void *ipiv, *info;
    int work; /* the index of WORK, which LWORK, IWORK and LIWORK follow; or 0 */
};

void distributed_read(struct distributed_call *, const struct scalapack *, const char *name,
                      void *const word[SCALAPACK_WORDS]);

/* Why this rank alone can tell that the call is ScaLAPACK's, if it can. */
enum reason distributed_screen(const struct distributed_call *);

/* What must be the same on every rank, for a call that has passed that. Each is under 2^32. */
enum { GLOBAL_ARGUMENTS = 7 + 8 * DISTRIBUTED_MATRICES };
void distributed_list_globals(const struct distributed_call *, double value[GLOBAL_ARGUMENTS]);

/* Whether ScaLAPACK would accept this rank's workspaces. All ranks call it. */
bool distributed_has_workspace(const struct distributed_call *);

/* All pivots, counted within the submatrix, in the type that BLACS reduces. All ranks call the
 * first; a pivot above the submatrix becomes INT32_MAX. */
void distributed_read_pivots(const struct distributed_call *, double *pivots);
void distributed_write_pivots(const struct distributed_call *, const double *pivots);

/* While the program's ScaLAPACK has a call, the decision stands for the calls that it makes. */
extern _Thread_local bool distributed_is_forwarding __attribute__((tls_model("initial-exec")));
#endif
