/* LU with partial pivoting of a tall, narrow matrix, on a team of threads. */
#ifndef LUGE_CPU_LAPACK_GETRF_PANEL_H
#define LUGE_CPU_LAPACK_GETRF_PANEL_H
#include "base/blas.h"
#include "node/engine_pool.h"

enum { CPU_PANEL_MAX_COLS = 256 };

struct cpu_panel;

/* Null if out of memory. */
struct cpu_panel *cpu_panel_open(struct engine_pool *);
void cpu_panel_close(struct cpu_panel *);

/* A has contiguous columns, and no fewer rows than columns. Fills in the swaps, and returns the
 * first column with a zero pivot, counting from 1, or 0. */
int64_t cpu_panel_getrf(struct cpu_panel *, struct view a, struct swaps swaps);
#endif
