/* A large GEMM on a team of threads. */
#ifndef LUGE_CPU_BLAS_GEMM_H
#define LUGE_CPU_BLAS_GEMM_H
#include "base/view.h"
#include "node/engine_pool.h"

/* Only C's shape and layout are read. */
int64_t cpu_gemm_scratch_bytes(struct view c, int64_t depth);

/* As dense_gemm. An update runs on the team, with A and B packed in `scratch` on the way; its bits
 * do not depend on the team. */
void cpu_gemm(struct engine_pool *, void *scratch, double _Complex alpha, struct view a,
              struct view b, double _Complex beta, struct view c);
#endif
