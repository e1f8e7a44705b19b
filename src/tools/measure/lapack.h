/* LAPACK's names, in OpenBLAS or in libluge.so. In this process the plain names are luge's, so
 * every routine comes from its library's own handle. */
#ifndef LUGE_TOOLS_MEASURE_LAPACK_H
#define LUGE_TOOLS_MEASURE_LAPACK_H
#include "tools/measure/binding.h"

typedef void getrf_function(const int *m, const int *n, void *a, const int *lda, int *ipiv,
                            int *info);

/* Its calls work on a problem's first member, and return INFO. The context is a workspace, to be
 * freed. */
struct call_binding lapack_bind(void *library, const struct problem *);

/* Turns each member's generated input into what its routine takes, such as getrs's factors. */
void lapack_prepare(void *library, const struct problem *);

/* Call it before the functions below. Writes the version and thread count, or why the library did
 * not load. */
bool openblas_load(char *description, size_t size);
bool openblas_is_loaded(void);

/* The handle for dlsym. Ends the command if the library did not load. */
void *openblas_library(void);

/* Keeps OpenBLAS to its caller's thread, unless there is one caller. Returns what to restore. */
int openblas_share_cores(int64_t callers);
void openblas_restore_threads(int threads);
#endif
