/* Large operations on host memory, on the pool's threads. */
#ifndef LUGE_CPU_BLAS_THREADED_H
#define LUGE_CPU_BLAS_THREADED_H
#include "base/blas.h"
#include "node/engine_pool.h"

/* Only C's shape and layout are read. */
int64_t cpu_gemm_scratch_bytes(struct view c, int64_t depth);

/* As dense_gemm. An update runs on the team, with A and B packed in `scratch` on the way; its bits
 * do not depend on the team. */
void cpu_gemm(struct engine_pool *, void *scratch, double _Complex alpha, struct view a,
              struct view b, double _Complex beta, struct view c);

/* A has contiguous columns. Most other matrices are told apart within a column. */
bool scan_is_identity(struct engine_pool *, struct view a);

void scan_laswp(struct engine_pool *, struct view a, struct swaps swaps);

enum { PINNED_LINE_BYTES = 64 };

/* For a matrix in pinned memory that the CPU computes on: an odd number of cache lines, so that a
 * row's entries do not all compete for one cache set. */
static inline int64_t pinned_column_bytes(const struct scalar *type, int64_t rows)
{
    return round_up(rows * (int64_t)type->size, INT64_C(2) * PINNED_LINE_BYTES) + PINNED_LINE_BYTES;
}

static inline struct view pinned_view(const struct scalar *type, char *data, int64_t rows,
                                      int64_t cols)
{
    return view_of(type, data, rows, cols, pinned_column_bytes(type, rows) / (int64_t)type->size);
}
#endif
