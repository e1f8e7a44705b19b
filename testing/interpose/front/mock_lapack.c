/* A LAPACK that computes nothing and is known by its INFO. */
#include <fenv.h>

#pragma GCC visibility push(default)
void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *ipiv, int *info);
void sgetri_(const int *n, float *a, const int *lda, const int *ipiv, float *work, const int *lwork,
             int *info);
void dgetc2_(const int *n, double *a, const int *lda, int *ipiv, int *jpiv, int *info);
#pragma GCC visibility pop

/* NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *ipiv, int *info)
{
    *info = fegetround() == FE_UPWARD ? 78 : 77;
}

void dgetc2_(const int *n, double *a, const int *lda, int *ipiv, int *jpiv, int *info)
{
    *info = 76;
}

/* Answers a workspace query carelessly: single precision may round it down. */
void sgetri_(const int *n, float *a, const int *lda, const int *ipiv, float *work, const int *lwork,
             int *info)
{
    *work = (float)*n;
    *info = 0;
}
/* NOLINTEND(misc-unused-parameters) */
