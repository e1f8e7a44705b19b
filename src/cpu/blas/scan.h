/* Whole-matrix passes over the caller's memory, on all the pool's threads. */
#ifndef LUGE_CPU_BLAS_SCAN_H
#define LUGE_CPU_BLAS_SCAN_H
#include "base/swaps.h"
#include "base/view.h"
#include "node/engine_pool.h"

/* A has contiguous columns. Most other matrices are told apart within a column. */
bool scan_is_identity(struct engine_pool *, struct view a);

void scan_laswp(struct engine_pool *, struct view a, struct swaps swaps);
#endif
