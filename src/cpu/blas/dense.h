/* Single-threaded operations on views of host memory, in either layout. */
#ifndef LUGE_CPU_BLAS_DENSE_H
#define LUGE_CPU_BLAS_DENSE_H
#include "base/region.h"

void dense_copy(struct view to, struct view from);

/* Only the region, into its place in `to`. */
void dense_copy_region(struct view to, struct region from);

/* Where a row has its first zero, counting from 1; or 0. */
int64_t dense_first_zero(struct view row);

/* Column j of `from` lands in column columns[j] of `to`. */
void dense_scatter(struct view to, const int32_t *columns, struct view from);

/* Row i of `to` comes from row rows[i] of `from`. */
void dense_gather(struct view to, const int32_t *rows, struct view from);

void dense_laswp(struct view a, struct swaps swaps);

void dense_conjugate(struct view a);

/* A := A / divisor, with no overflow or underflow on the way. */
void dense_divide(struct view a, const void *divisor);

/* A := factor A, where A is not read if that is 0. */
void dense_scale(struct view a, double _Complex factor);

/* C := alpha A B + beta C, where C is not read if beta is 0. Slower unless gemm_is_update. */
void dense_gemm(double _Complex alpha, struct view a, struct view b, double _Complex beta,
                struct view c);

/* B := inv(T) B, by substitution. */
void dense_trsm(enum uplo, enum diag, struct view t, struct view b);

/* A copy to memory that will not be read soon. It bypasses the caches, which spares reading the
 * destination first: the cores then move a quarter more. `next` is where the following copy will
 * read from, or null. */
void stream_copy(char *to, const char *from, size_t bytes, const char *next);

/* After the last of some copies, and before another thread may rely on them. */
void stream_copy_finish(void);
#endif
