/* Single-threaded operations on views of host memory, in either layout. */
#ifndef LUGE_CPU_BLAS_DENSE_H
#define LUGE_CPU_BLAS_DENSE_H
#include "base/swaps.h"
#include "base/triangle.h"

void dense_copy(struct view to, struct view from);

/* Where a row has its first zero, counting from 1; or 0. */
int64_t dense_first_zero(struct view row);

/* Column j of `from` lands in column columns[j] of `to`. */
void dense_scatter(struct view to, const int32_t *columns, struct view from);

void dense_swap_rows(struct view a, struct swaps swaps);

/* A := A / divisor, with no overflow or underflow on the way. */
void dense_divide(struct view a, const void *divisor);

/* C := C - A B */
void dense_gemm(struct view c, struct view a, struct view b);

/* B := inv(T) B, by substitution. */
void dense_solve(struct view b, struct view t, enum triangle triangle);
#endif
