/* A large matrix product on a team of threads. */
#ifndef LUGE_CPU_BLAS_GEMM_H
#define LUGE_CPU_BLAS_GEMM_H
#include "base/view.h"
#include "node/engine_pool.h"

/* Only C's shape and layout are read. */
int64_t cpu_gemm_scratch_bytes(struct view c, int64_t depth);

/* C := C - A B, with A and B packed in `room` on the way. The bits do not depend on the team. */
void cpu_gemm(struct engine_pool *, void *room, struct view c, struct view a, struct view b);
#endif
