/* Wraps some of LAPACK's and LAPACKE's names, prints each call but luge's probes, and passes it on:
 * to the next definition, or as a switch like FlexiBLAS does to the library BACK_END. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

#ifdef BACK_END
#define NEXT(name) ((__typeof__(&(name)))dlsym(dlopen(BACK_END, RTLD_NOW), #name))
#else
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#endif

typedef void *any;
void dgetri_(const int *n, any a, any lda, any ipiv, any work, any lwork, any info);
void dgetrf_(const int *m, any n, any a, any lda, any ipiv, any info);
int64_t LAPACKE_dgesv(int, int64_t n, int64_t nrhs, any a, int64_t lda, any ipiv, any b,
                      int64_t ldb);

static void note(const char *name, int order)
{
    if (order > 1)
        printf("profiler %s %d\n", name, order);
}

void dgetri_(const int *n, any a, any lda, any ipiv, any work, any lwork, any info)
{
    note("dgetri", *n);
    NEXT(dgetri_)(n, a, lda, ipiv, work, lwork, info);
}

#ifndef WITHOUT_GETRF
void dgetrf_(const int *m, any n, any a, any lda, any ipiv, any info)
{
    note("dgetrf", *m);
    NEXT(dgetrf_)(m, n, a, lda, ipiv, info);
}
#endif

int64_t LAPACKE_dgesv(int layout, int64_t n, int64_t nrhs, any a, int64_t lda, any ipiv, any b,
                      int64_t ldb)
{
    note("LAPACKE_dgesv", (int)n);
    return NEXT(LAPACKE_dgesv)(layout, n, nrhs, a, lda, ipiv, b, ldb);
}
