/* OpenBLAS on the CPU. In this process the plain LAPACK names are luge's, so every routine comes
 * from OpenBLAS's own handle. */
#ifndef LUGE_TOOLS_BENCH_WITH_OPENBLAS_H
#define LUGE_TOOLS_BENCH_WITH_OPENBLAS_H
#include "tools/bench/contender.h"

extern const struct contender openblas_on_cpu;

/* Call once, before anything else here. Writes the version and
 * thread count, or why the library did not load. */
bool openblas_load(char *description, size_t size);

/* LAPACK's ?getrf, whatever the precision. */
typedef void getrf_function(const int *m, const int *n, void *a, const int *lda, int *ipiv,
                            int *info);
getrf_function *openblas_getrf(const struct scalar *type);
#endif
