/* Large operations on host memory, on the pool's threads. */
#ifndef LUGE_CPU_BLAS_THREADED_H
#define LUGE_CPU_BLAS_THREADED_H
#include "base/swaps.h"
#include "base/view.h"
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
#endif
