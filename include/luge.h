/* luge: dense solves, inverses, condition numbers and products on a node's GPUs.
 *
 * Arrays are column-major, and arguments mean what they do in the LAPACK or BLAS routine of the
 * same name. Pivots count from 1. Each array may be in host memory or on a GPU, the same one for
 * all. On a GPU it must be aligned to the size of its elements. Every routine returns:
 *
 *   0            success
 *   i > 0        pivot i is exactly zero, or for potrf not positive, as in LAPACK
 *   -i > -1000   argument i is wrong, counting from the one after the context; nothing changed
 *   < -1000      one of enum luge_error
 *
 * Any thread may call at any time. */
#ifndef LUGE_H
#define LUGE_H
#include <stdint.h>

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> luge_complex_float;
typedef std::complex<double> luge_complex_double;
extern "C" {
#else
typedef float _Complex luge_complex_float;
typedef double _Complex luge_complex_double;
#endif

#pragma GCC visibility push(default)

enum luge_error {
    LUGE_ERROR_SETTING = -1001,       /* an unknown setting, or a value that it does not accept */
    LUGE_ERROR_TOO_LARGE = -1002,     /* a size that pivots or addresses cannot index */
    LUGE_ERROR_NO_MEMORY = -1003,     /* the arrays are unchanged */
    LUGE_ERROR_NO_LAPACK = -1004,     /* the call belongs on the CPU, and no LAPACK was found */
    LUGE_ERROR_NOT_OFFLOADED = -1005, /* under LUGE_STRICT, or on a GPU; the arrays are unchanged */
    LUGE_ERROR_DEVICE_LOST =
        -1006, /* a GPU failed; its arrays and unfinished members have no result */
};

/* Describes any result of a luge function. The text is static. */
const char *luge_strerror(int result);
const char *luge_version(void);

/* A set of options. Wherever a routine takes one, null means the environment's settings. */
typedef struct luge_context luge_context;

/* Starts from the environment's settings. Null if out of memory. */
luge_context *luge_context_create(void);
void luge_context_destroy(luge_context *context);

/* Takes a setting as the environment does: ("LUGE_DEVICES", "0,1"). Returns 0 or
 * LUGE_ERROR_SETTING. No call may be using the context meanwhile. */
int luge_context_set(luge_context *context, const char *name, const char *value);

/* Calls on device memory follow what is queued on this cudaStream_t, and not the default stream.
 * Batches are queued on it; other calls still return when their work is done. Returns 0, or
 * LUGE_ERROR_SETTING for a null context. */
int luge_context_set_stream(luge_context *context, void *stream);

/* P A = L U with partial pivoting. A is m x n and becomes L and U; ipiv gets min(m, n) entries. */
int luge_sgetrf(luge_context *, int64_t m, int64_t n, float *a, int64_t lda, int32_t *ipiv);
int luge_dgetrf(luge_context *, int64_t m, int64_t n, double *a, int64_t lda, int32_t *ipiv);
int luge_cgetrf(luge_context *, int64_t m, int64_t n, luge_complex_float *a, int64_t lda,
                int32_t *ipiv);
int luge_zgetrf(luge_context *, int64_t m, int64_t n, luge_complex_double *a, int64_t lda,
                int32_t *ipiv);

/* Turns getrf's factors into the inverse. If they are singular, they stay as they are. */
int luge_sgetri(luge_context *, int64_t n, float *a, int64_t lda, const int32_t *ipiv);
int luge_dgetri(luge_context *, int64_t n, double *a, int64_t lda, const int32_t *ipiv);
int luge_cgetri(luge_context *, int64_t n, luge_complex_float *a, int64_t lda, const int32_t *ipiv);
int luge_zgetri(luge_context *, int64_t n, luge_complex_double *a, int64_t lda,
                const int32_t *ipiv);

/* Solves A X = B ('N'), A^T X = B ('T') or A^H X = B ('C') from getrf's factors. B becomes X. */
int luge_sgetrs(luge_context *, char trans, int64_t n, int64_t nrhs, const float *a, int64_t lda,
                const int32_t *ipiv, float *b, int64_t ldb);
int luge_dgetrs(luge_context *, char trans, int64_t n, int64_t nrhs, const double *a, int64_t lda,
                const int32_t *ipiv, double *b, int64_t ldb);
int luge_cgetrs(luge_context *, char trans, int64_t n, int64_t nrhs, const luge_complex_float *a,
                int64_t lda, const int32_t *ipiv, luge_complex_float *b, int64_t ldb);
int luge_zgetrs(luge_context *, char trans, int64_t n, int64_t nrhs, const luge_complex_double *a,
                int64_t lda, const int32_t *ipiv, luge_complex_double *b, int64_t ldb);

/* Solves A X = B. A becomes its factors; B becomes X, unless A is singular. */
int luge_sgesv(luge_context *, int64_t n, int64_t nrhs, float *a, int64_t lda, int32_t *ipiv,
               float *b, int64_t ldb);
int luge_dgesv(luge_context *, int64_t n, int64_t nrhs, double *a, int64_t lda, int32_t *ipiv,
               double *b, int64_t ldb);
int luge_cgesv(luge_context *, int64_t n, int64_t nrhs, luge_complex_float *a, int64_t lda,
               int32_t *ipiv, luge_complex_float *b, int64_t ldb);
int luge_zgesv(luge_context *, int64_t n, int64_t nrhs, luge_complex_double *a, int64_t lda,
               int32_t *ipiv, luge_complex_double *b, int64_t ldb);

/* Inverts A in place. A singular A stays as it is. */
int luge_sgeinv(luge_context *, int64_t n, float *a, int64_t lda);
int luge_dgeinv(luge_context *, int64_t n, double *a, int64_t lda);
int luge_cgeinv(luge_context *, int64_t n, luge_complex_float *a, int64_t lda);
int luge_zgeinv(luge_context *, int64_t n, luge_complex_double *a, int64_t lda);

/* P A Q = L U with full pivoting, by the rules of LAPACK's ?getc2. A pivot below
 * max(eps max|A|, safe minimum / eps) is replaced by that, and the result names the last such. */
int luge_sgetc2(luge_context *, int64_t n, float *a, int64_t lda, int32_t *ipiv, int32_t *jpiv);
int luge_dgetc2(luge_context *, int64_t n, double *a, int64_t lda, int32_t *ipiv, int32_t *jpiv);
int luge_cgetc2(luge_context *, int64_t n, luge_complex_float *a, int64_t lda, int32_t *ipiv,
                int32_t *jpiv);
int luge_zgetc2(luge_context *, int64_t n, luge_complex_double *a, int64_t lda, int32_t *ipiv,
                int32_t *jpiv);

/* *result becomes the largest modulus in A ('M'), its 1-norm ('1' or 'O'), its infinity norm ('I')
 * or its Frobenius norm ('F' or 'E'). Here and below, `result` is in host memory. */
int luge_slange(luge_context *, char norm, int64_t m, int64_t n, const float *a, int64_t lda,
                float *result);
int luge_dlange(luge_context *, char norm, int64_t m, int64_t n, const double *a, int64_t lda,
                double *result);
int luge_clange(luge_context *, char norm, int64_t m, int64_t n, const luge_complex_float *a,
                int64_t lda, float *result);
int luge_zlange(luge_context *, char norm, int64_t m, int64_t n, const luge_complex_double *a,
                int64_t lda, double *result);

/* *result becomes an estimate of the reciprocal condition number in the 1-norm ('1' or 'O') or the
 * infinity norm ('I'), from getrf's factors and that norm of the matrix before it was factored. */
int luge_sgecon(luge_context *, char norm, int64_t n, const float *a, int64_t lda, float anorm,
                float *result);
int luge_dgecon(luge_context *, char norm, int64_t n, const double *a, int64_t lda, double anorm,
                double *result);
int luge_cgecon(luge_context *, char norm, int64_t n, const luge_complex_float *a, int64_t lda,
                float anorm, float *result);
int luge_zgecon(luge_context *, char norm, int64_t n, const luge_complex_double *a, int64_t lda,
                double anorm, double *result);

/* The next four take the upper ('U') or lower ('L') triangle of A, and leave the other alone. With
 * diag 'U' its diagonal is taken to be ones, and is left alone too; with 'N' it is read. */

/* The same estimate for a triangle. */
int luge_strcon(luge_context *, char norm, char uplo, char diag, int64_t n, const float *a,
                int64_t lda, float *result);
int luge_dtrcon(luge_context *, char norm, char uplo, char diag, int64_t n, const double *a,
                int64_t lda, double *result);
int luge_ctrcon(luge_context *, char norm, char uplo, char diag, int64_t n,
                const luge_complex_float *a, int64_t lda, float *result);
int luge_ztrcon(luge_context *, char norm, char uplo, char diag, int64_t n,
                const luge_complex_double *a, int64_t lda, double *result);

/* Inverts a triangle in place. With a zero on its diagonal it stays as it is. */
int luge_strtri(luge_context *, char uplo, char diag, int64_t n, float *a, int64_t lda);
int luge_dtrtri(luge_context *, char uplo, char diag, int64_t n, double *a, int64_t lda);
int luge_ctrtri(luge_context *, char uplo, char diag, int64_t n, luge_complex_float *a,
                int64_t lda);
int luge_ztrtri(luge_context *, char uplo, char diag, int64_t n, luge_complex_double *a,
                int64_t lda);

/* Solves op(A) X = B, where op is as in getrs. B becomes X, unless the diagonal has a zero. */
int luge_strtrs(luge_context *, char uplo, char trans, char diag, int64_t n, int64_t nrhs,
                const float *a, int64_t lda, float *b, int64_t ldb);
int luge_dtrtrs(luge_context *, char uplo, char trans, char diag, int64_t n, int64_t nrhs,
                const double *a, int64_t lda, double *b, int64_t ldb);
int luge_ctrtrs(luge_context *, char uplo, char trans, char diag, int64_t n, int64_t nrhs,
                const luge_complex_float *a, int64_t lda, luge_complex_float *b, int64_t ldb);
int luge_ztrtrs(luge_context *, char uplo, char trans, char diag, int64_t n, int64_t nrhs,
                const luge_complex_double *a, int64_t lda, luge_complex_double *b, int64_t ldb);

/* Solves op(A) X = alpha B (side 'L') or X op(A) = alpha B ('R'), and looks for no zero. B is m x
 * n, and becomes X. */
int luge_strsm(luge_context *, char side, char uplo, char trans, char diag, int64_t m, int64_t n,
               float alpha, const float *a, int64_t lda, float *b, int64_t ldb);
int luge_dtrsm(luge_context *, char side, char uplo, char trans, char diag, int64_t m, int64_t n,
               double alpha, const double *a, int64_t lda, double *b, int64_t ldb);
int luge_ctrsm(luge_context *, char side, char uplo, char trans, char diag, int64_t m, int64_t n,
               luge_complex_float alpha, const luge_complex_float *a, int64_t lda,
               luge_complex_float *b, int64_t ldb);
int luge_ztrsm(luge_context *, char side, char uplo, char trans, char diag, int64_t m, int64_t n,
               luge_complex_double alpha, const luge_complex_double *a, int64_t lda,
               luge_complex_double *b, int64_t ldb);

/* C := alpha op(A) op(B) + beta C, where C is m x n and op(A) is m x k. If beta is 0, C is not
 * read, and is not put back after an error either. */
int luge_sgemm(luge_context *, char transa, char transb, int64_t m, int64_t n, int64_t k,
               float alpha, const float *a, int64_t lda, const float *b, int64_t ldb, float beta,
               float *c, int64_t ldc);
int luge_dgemm(luge_context *, char transa, char transb, int64_t m, int64_t n, int64_t k,
               double alpha, const double *a, int64_t lda, const double *b, int64_t ldb,
               double beta, double *c, int64_t ldc);
int luge_cgemm(luge_context *, char transa, char transb, int64_t m, int64_t n, int64_t k,
               luge_complex_float alpha, const luge_complex_float *a, int64_t lda,
               const luge_complex_float *b, int64_t ldb, luge_complex_float beta,
               luge_complex_float *c, int64_t ldc);
int luge_zgemm(luge_context *, char transa, char transb, int64_t m, int64_t n, int64_t k,
               luge_complex_double alpha, const luge_complex_double *a, int64_t lda,
               const luge_complex_double *b, int64_t ldb, luge_complex_double beta,
               luge_complex_double *c, int64_t ldc);

/* One triangle of C := alpha A A^T + beta C (trans 'N') or alpha A^T A + beta C ('T'). */
int luge_ssyrk(luge_context *, char uplo, char trans, int64_t n, int64_t k, float alpha,
               const float *a, int64_t lda, float beta, float *c, int64_t ldc);
int luge_dsyrk(luge_context *, char uplo, char trans, int64_t n, int64_t k, double alpha,
               const double *a, int64_t lda, double beta, double *c, int64_t ldc);
int luge_csyrk(luge_context *, char uplo, char trans, int64_t n, int64_t k,
               luge_complex_float alpha, const luge_complex_float *a, int64_t lda,
               luge_complex_float beta, luge_complex_float *c, int64_t ldc);
int luge_zsyrk(luge_context *, char uplo, char trans, int64_t n, int64_t k,
               luge_complex_double alpha, const luge_complex_double *a, int64_t lda,
               luge_complex_double beta, luge_complex_double *c, int64_t ldc);

/* The same with A^H (trans 'N' or 'C'). C's diagonal becomes real. */
int luge_cherk(luge_context *, char uplo, char trans, int64_t n, int64_t k, float alpha,
               const luge_complex_float *a, int64_t lda, float beta, luge_complex_float *c,
               int64_t ldc);
int luge_zherk(luge_context *, char uplo, char trans, int64_t n, int64_t k, double alpha,
               const luge_complex_double *a, int64_t lda, double beta, luge_complex_double *c,
               int64_t ldc);

/* The rest take one triangle of a symmetric matrix, and leave the other alone. The po and he
 * routines take a complex matrix to be Hermitian, and factor it as if its diagonal were real.
 */

/* A = L L^H or U^H U, for a positive definite A. A result i > 0 says that pivot i is not positive;
 * the first i - 1 rows and columns are then factored. */
int luge_spotrf(luge_context *, char uplo, int64_t n, float *a, int64_t lda);
int luge_dpotrf(luge_context *, char uplo, int64_t n, double *a, int64_t lda);
int luge_cpotrf(luge_context *, char uplo, int64_t n, luge_complex_float *a, int64_t lda);
int luge_zpotrf(luge_context *, char uplo, int64_t n, luge_complex_double *a, int64_t lda);

/* Solves A X = B from that factor. */
int luge_spotrs(luge_context *, char uplo, int64_t n, int64_t nrhs, const float *a, int64_t lda,
                float *b, int64_t ldb);
int luge_dpotrs(luge_context *, char uplo, int64_t n, int64_t nrhs, const double *a, int64_t lda,
                double *b, int64_t ldb);
int luge_cpotrs(luge_context *, char uplo, int64_t n, int64_t nrhs, const luge_complex_float *a,
                int64_t lda, luge_complex_float *b, int64_t ldb);
int luge_zpotrs(luge_context *, char uplo, int64_t n, int64_t nrhs, const luge_complex_double *a,
                int64_t lda, luge_complex_double *b, int64_t ldb);

/* Both. B becomes X, unless A is not positive definite. */
int luge_sposv(luge_context *, char uplo, int64_t n, int64_t nrhs, float *a, int64_t lda, float *b,
               int64_t ldb);
int luge_dposv(luge_context *, char uplo, int64_t n, int64_t nrhs, double *a, int64_t lda,
               double *b, int64_t ldb);
int luge_cposv(luge_context *, char uplo, int64_t n, int64_t nrhs, luge_complex_float *a,
               int64_t lda, luge_complex_float *b, int64_t ldb);
int luge_zposv(luge_context *, char uplo, int64_t n, int64_t nrhs, luge_complex_double *a,
               int64_t lda, luge_complex_double *b, int64_t ldb);

/* Turns the factor into that triangle of the inverse, unless its diagonal has a zero. */
int luge_spotri(luge_context *, char uplo, int64_t n, float *a, int64_t lda);
int luge_dpotri(luge_context *, char uplo, int64_t n, double *a, int64_t lda);
int luge_cpotri(luge_context *, char uplo, int64_t n, luge_complex_float *a, int64_t lda);
int luge_zpotri(luge_context *, char uplo, int64_t n, luge_complex_double *a, int64_t lda);

/* As gecon, from the factor and the matrix's 1-norm. */
int luge_spocon(luge_context *, char uplo, int64_t n, const float *a, int64_t lda, float anorm,
                float *result);
int luge_dpocon(luge_context *, char uplo, int64_t n, const double *a, int64_t lda, double anorm,
                double *result);
int luge_cpocon(luge_context *, char uplo, int64_t n, const luge_complex_float *a, int64_t lda,
                float anorm, float *result);
int luge_zpocon(luge_context *, char uplo, int64_t n, const luge_complex_double *a, int64_t lda,
                double anorm, double *result);

/* A = L D L^T or U D U^T, or with ^H, by Bunch and Kaufman's method and in LAPACK's format. A
 * result i > 0 says that D(i, i) is zero. The next four are to it as the four above are to potrf.
 */
int luge_ssytrf(luge_context *, char uplo, int64_t n, float *a, int64_t lda, int32_t *ipiv);
int luge_dsytrf(luge_context *, char uplo, int64_t n, double *a, int64_t lda, int32_t *ipiv);
int luge_csytrf(luge_context *, char uplo, int64_t n, luge_complex_float *a, int64_t lda,
                int32_t *ipiv);
int luge_zsytrf(luge_context *, char uplo, int64_t n, luge_complex_double *a, int64_t lda,
                int32_t *ipiv);
int luge_chetrf(luge_context *, char uplo, int64_t n, luge_complex_float *a, int64_t lda,
                int32_t *ipiv);
int luge_zhetrf(luge_context *, char uplo, int64_t n, luge_complex_double *a, int64_t lda,
                int32_t *ipiv);

int luge_ssytrs(luge_context *, char uplo, int64_t n, int64_t nrhs, const float *a, int64_t lda,
                const int32_t *ipiv, float *b, int64_t ldb);
int luge_dsytrs(luge_context *, char uplo, int64_t n, int64_t nrhs, const double *a, int64_t lda,
                const int32_t *ipiv, double *b, int64_t ldb);
int luge_csytrs(luge_context *, char uplo, int64_t n, int64_t nrhs, const luge_complex_float *a,
                int64_t lda, const int32_t *ipiv, luge_complex_float *b, int64_t ldb);
int luge_zsytrs(luge_context *, char uplo, int64_t n, int64_t nrhs, const luge_complex_double *a,
                int64_t lda, const int32_t *ipiv, luge_complex_double *b, int64_t ldb);
int luge_chetrs(luge_context *, char uplo, int64_t n, int64_t nrhs, const luge_complex_float *a,
                int64_t lda, const int32_t *ipiv, luge_complex_float *b, int64_t ldb);
int luge_zhetrs(luge_context *, char uplo, int64_t n, int64_t nrhs, const luge_complex_double *a,
                int64_t lda, const int32_t *ipiv, luge_complex_double *b, int64_t ldb);

int luge_ssysv(luge_context *, char uplo, int64_t n, int64_t nrhs, float *a, int64_t lda,
               int32_t *ipiv, float *b, int64_t ldb);
int luge_dsysv(luge_context *, char uplo, int64_t n, int64_t nrhs, double *a, int64_t lda,
               int32_t *ipiv, double *b, int64_t ldb);
int luge_csysv(luge_context *, char uplo, int64_t n, int64_t nrhs, luge_complex_float *a,
               int64_t lda, int32_t *ipiv, luge_complex_float *b, int64_t ldb);
int luge_zsysv(luge_context *, char uplo, int64_t n, int64_t nrhs, luge_complex_double *a,
               int64_t lda, int32_t *ipiv, luge_complex_double *b, int64_t ldb);
int luge_chesv(luge_context *, char uplo, int64_t n, int64_t nrhs, luge_complex_float *a,
               int64_t lda, int32_t *ipiv, luge_complex_float *b, int64_t ldb);
int luge_zhesv(luge_context *, char uplo, int64_t n, int64_t nrhs, luge_complex_double *a,
               int64_t lda, int32_t *ipiv, luge_complex_double *b, int64_t ldb);

int luge_ssytri(luge_context *, char uplo, int64_t n, float *a, int64_t lda, const int32_t *ipiv);
int luge_dsytri(luge_context *, char uplo, int64_t n, double *a, int64_t lda, const int32_t *ipiv);
int luge_csytri(luge_context *, char uplo, int64_t n, luge_complex_float *a, int64_t lda,
                const int32_t *ipiv);
int luge_zsytri(luge_context *, char uplo, int64_t n, luge_complex_double *a, int64_t lda,
                const int32_t *ipiv);
int luge_chetri(luge_context *, char uplo, int64_t n, luge_complex_float *a, int64_t lda,
                const int32_t *ipiv);
int luge_zhetri(luge_context *, char uplo, int64_t n, luge_complex_double *a, int64_t lda,
                const int32_t *ipiv);

int luge_ssycon(luge_context *, char uplo, int64_t n, const float *a, int64_t lda,
                const int32_t *ipiv, float anorm, float *result);
int luge_dsycon(luge_context *, char uplo, int64_t n, const double *a, int64_t lda,
                const int32_t *ipiv, double anorm, double *result);
int luge_csycon(luge_context *, char uplo, int64_t n, const luge_complex_float *a, int64_t lda,
                const int32_t *ipiv, float anorm, float *result);
int luge_zsycon(luge_context *, char uplo, int64_t n, const luge_complex_double *a, int64_t lda,
                const int32_t *ipiv, double anorm, double *result);
int luge_checon(luge_context *, char uplo, int64_t n, const luge_complex_float *a, int64_t lda,
                const int32_t *ipiv, float anorm, float *result);
int luge_zhecon(luge_context *, char uplo, int64_t n, const luge_complex_double *a, int64_t lda,
                const int32_t *ipiv, double anorm, double *result);

/* As lange. */
int luge_slansy(luge_context *, char norm, char uplo, int64_t n, const float *a, int64_t lda,
                float *result);
int luge_dlansy(luge_context *, char norm, char uplo, int64_t n, const double *a, int64_t lda,
                double *result);
int luge_clansy(luge_context *, char norm, char uplo, int64_t n, const luge_complex_float *a,
                int64_t lda, float *result);
int luge_zlansy(luge_context *, char norm, char uplo, int64_t n, const luge_complex_double *a,
                int64_t lda, double *result);
int luge_clanhe(luge_context *, char norm, char uplo, int64_t n, const luge_complex_float *a,
                int64_t lda, float *result);
int luge_zlanhe(luge_context *, char norm, char uplo, int64_t n, const luge_complex_double *a,
                int64_t lda, double *result);

/* Batches: `count` problems of one shape. Matrix k is at a + k * stride or, in the _ptr forms, at
 * a[k]. Its pivots are at ipiv + k * min(m, n), and likewise in jpiv. Its own result goes to
 * info[k]: 0, the index of a failed pivot, or -1 if it was given pivots that are out of range. The
 * routine returns 0 even then. No member affects another. If it returns LUGE_ERROR_DEVICE_LOST, an
 * info in host memory holds that for each unfinished member, and the other members are right.
 *
 * If everything is on a GPU and the context has a stream, the call may return once its work is
 * queued there. */

int luge_sgetrf_batch(luge_context *, int64_t m, int64_t n, float *a, int64_t lda, int64_t stride,
                      int32_t *ipiv, int32_t *info, int64_t count);
int luge_dgetrf_batch(luge_context *, int64_t m, int64_t n, double *a, int64_t lda, int64_t stride,
                      int32_t *ipiv, int32_t *info, int64_t count);
int luge_cgetrf_batch(luge_context *, int64_t m, int64_t n, luge_complex_float *a, int64_t lda,
                      int64_t stride, int32_t *ipiv, int32_t *info, int64_t count);
int luge_zgetrf_batch(luge_context *, int64_t m, int64_t n, luge_complex_double *a, int64_t lda,
                      int64_t stride, int32_t *ipiv, int32_t *info, int64_t count);
int luge_sgetrf_batch_ptr(luge_context *, int64_t m, int64_t n, float *const a[], int64_t lda,
                          int32_t *ipiv, int32_t *info, int64_t count);
int luge_dgetrf_batch_ptr(luge_context *, int64_t m, int64_t n, double *const a[], int64_t lda,
                          int32_t *ipiv, int32_t *info, int64_t count);
int luge_cgetrf_batch_ptr(luge_context *, int64_t m, int64_t n, luge_complex_float *const a[],
                          int64_t lda, int32_t *ipiv, int32_t *info, int64_t count);
int luge_zgetrf_batch_ptr(luge_context *, int64_t m, int64_t n, luge_complex_double *const a[],
                          int64_t lda, int32_t *ipiv, int32_t *info, int64_t count);

/* P A Q = L U with full pivoting. If info[k] > 0, the rank is info[k] - 1 and the rest is zero. */
int luge_sgetrf_full_batch(luge_context *, int64_t m, int64_t n, float *a, int64_t lda,
                           int64_t stride, int32_t *ipiv, int32_t *jpiv, int32_t *info,
                           int64_t count);
int luge_dgetrf_full_batch(luge_context *, int64_t m, int64_t n, double *a, int64_t lda,
                           int64_t stride, int32_t *ipiv, int32_t *jpiv, int32_t *info,
                           int64_t count);
int luge_cgetrf_full_batch(luge_context *, int64_t m, int64_t n, luge_complex_float *a, int64_t lda,
                           int64_t stride, int32_t *ipiv, int32_t *jpiv, int32_t *info,
                           int64_t count);
int luge_zgetrf_full_batch(luge_context *, int64_t m, int64_t n, luge_complex_double *a,
                           int64_t lda, int64_t stride, int32_t *ipiv, int32_t *jpiv, int32_t *info,
                           int64_t count);
int luge_sgetrf_full_batch_ptr(luge_context *, int64_t m, int64_t n, float *const a[], int64_t lda,
                               int32_t *ipiv, int32_t *jpiv, int32_t *info, int64_t count);
int luge_dgetrf_full_batch_ptr(luge_context *, int64_t m, int64_t n, double *const a[], int64_t lda,
                               int32_t *ipiv, int32_t *jpiv, int32_t *info, int64_t count);
int luge_cgetrf_full_batch_ptr(luge_context *, int64_t m, int64_t n, luge_complex_float *const a[],
                               int64_t lda, int32_t *ipiv, int32_t *jpiv, int32_t *info,
                               int64_t count);
int luge_zgetrf_full_batch_ptr(luge_context *, int64_t m, int64_t n, luge_complex_double *const a[],
                               int64_t lda, int32_t *ipiv, int32_t *jpiv, int32_t *info,
                               int64_t count);

int luge_sgetc2_batch(luge_context *, int64_t n, float *a, int64_t lda, int64_t stride,
                      int32_t *ipiv, int32_t *jpiv, int32_t *info, int64_t count);
int luge_dgetc2_batch(luge_context *, int64_t n, double *a, int64_t lda, int64_t stride,
                      int32_t *ipiv, int32_t *jpiv, int32_t *info, int64_t count);
int luge_cgetc2_batch(luge_context *, int64_t n, luge_complex_float *a, int64_t lda, int64_t stride,
                      int32_t *ipiv, int32_t *jpiv, int32_t *info, int64_t count);
int luge_zgetc2_batch(luge_context *, int64_t n, luge_complex_double *a, int64_t lda,
                      int64_t stride, int32_t *ipiv, int32_t *jpiv, int32_t *info, int64_t count);
int luge_sgetc2_batch_ptr(luge_context *, int64_t n, float *const a[], int64_t lda, int32_t *ipiv,
                          int32_t *jpiv, int32_t *info, int64_t count);
int luge_dgetc2_batch_ptr(luge_context *, int64_t n, double *const a[], int64_t lda, int32_t *ipiv,
                          int32_t *jpiv, int32_t *info, int64_t count);
int luge_cgetc2_batch_ptr(luge_context *, int64_t n, luge_complex_float *const a[], int64_t lda,
                          int32_t *ipiv, int32_t *jpiv, int32_t *info, int64_t count);
int luge_zgetc2_batch_ptr(luge_context *, int64_t n, luge_complex_double *const a[], int64_t lda,
                          int32_t *ipiv, int32_t *jpiv, int32_t *info, int64_t count);

/* Solves from getrf's factors, which it only reads. */
int luge_sgetrs_batch(luge_context *, char trans, int64_t n, int64_t nrhs, const float *a,
                      int64_t lda, int64_t stride_a, const int32_t *ipiv, float *b, int64_t ldb,
                      int64_t stride_b, int32_t *info, int64_t count);
int luge_dgetrs_batch(luge_context *, char trans, int64_t n, int64_t nrhs, const double *a,
                      int64_t lda, int64_t stride_a, const int32_t *ipiv, double *b, int64_t ldb,
                      int64_t stride_b, int32_t *info, int64_t count);
int luge_cgetrs_batch(luge_context *, char trans, int64_t n, int64_t nrhs,
                      const luge_complex_float *a, int64_t lda, int64_t stride_a,
                      const int32_t *ipiv, luge_complex_float *b, int64_t ldb, int64_t stride_b,
                      int32_t *info, int64_t count);
int luge_zgetrs_batch(luge_context *, char trans, int64_t n, int64_t nrhs,
                      const luge_complex_double *a, int64_t lda, int64_t stride_a,
                      const int32_t *ipiv, luge_complex_double *b, int64_t ldb, int64_t stride_b,
                      int32_t *info, int64_t count);
int luge_sgetrs_batch_ptr(luge_context *, char trans, int64_t n, int64_t nrhs, float *const a[],
                          int64_t lda, const int32_t *ipiv, float *const b[], int64_t ldb,
                          int32_t *info, int64_t count);
int luge_dgetrs_batch_ptr(luge_context *, char trans, int64_t n, int64_t nrhs, double *const a[],
                          int64_t lda, const int32_t *ipiv, double *const b[], int64_t ldb,
                          int32_t *info, int64_t count);
int luge_cgetrs_batch_ptr(luge_context *, char trans, int64_t n, int64_t nrhs,
                          luge_complex_float *const a[], int64_t lda, const int32_t *ipiv,
                          luge_complex_float *const b[], int64_t ldb, int32_t *info, int64_t count);
int luge_zgetrs_batch_ptr(luge_context *, char trans, int64_t n, int64_t nrhs,
                          luge_complex_double *const a[], int64_t lda, const int32_t *ipiv,
                          luge_complex_double *const b[], int64_t ldb, int32_t *info,
                          int64_t count);

/* The same from those of getrf_full or getc2. */
int luge_sgetrs_full_batch(luge_context *, char trans, int64_t n, int64_t nrhs, const float *a,
                           int64_t lda, int64_t stride_a, const int32_t *ipiv, const int32_t *jpiv,
                           float *b, int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
int luge_dgetrs_full_batch(luge_context *, char trans, int64_t n, int64_t nrhs, const double *a,
                           int64_t lda, int64_t stride_a, const int32_t *ipiv, const int32_t *jpiv,
                           double *b, int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
int luge_cgetrs_full_batch(luge_context *, char trans, int64_t n, int64_t nrhs,
                           const luge_complex_float *a, int64_t lda, int64_t stride_a,
                           const int32_t *ipiv, const int32_t *jpiv, luge_complex_float *b,
                           int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
int luge_zgetrs_full_batch(luge_context *, char trans, int64_t n, int64_t nrhs,
                           const luge_complex_double *a, int64_t lda, int64_t stride_a,
                           const int32_t *ipiv, const int32_t *jpiv, luge_complex_double *b,
                           int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
int luge_sgetrs_full_batch_ptr(luge_context *, char trans, int64_t n, int64_t nrhs,
                               float *const a[], int64_t lda, const int32_t *ipiv,
                               const int32_t *jpiv, float *const b[], int64_t ldb, int32_t *info,
                               int64_t count);
int luge_dgetrs_full_batch_ptr(luge_context *, char trans, int64_t n, int64_t nrhs,
                               double *const a[], int64_t lda, const int32_t *ipiv,
                               const int32_t *jpiv, double *const b[], int64_t ldb, int32_t *info,
                               int64_t count);
int luge_cgetrs_full_batch_ptr(luge_context *, char trans, int64_t n, int64_t nrhs,
                               luge_complex_float *const a[], int64_t lda, const int32_t *ipiv,
                               const int32_t *jpiv, luge_complex_float *const b[], int64_t ldb,
                               int32_t *info, int64_t count);
int luge_zgetrs_full_batch_ptr(luge_context *, char trans, int64_t n, int64_t nrhs,
                               luge_complex_double *const a[], int64_t lda, const int32_t *ipiv,
                               const int32_t *jpiv, luge_complex_double *const b[], int64_t ldb,
                               int32_t *info, int64_t count);

int luge_sgetri_batch(luge_context *, int64_t n, float *a, int64_t lda, int64_t stride,
                      const int32_t *ipiv, int32_t *info, int64_t count);
int luge_dgetri_batch(luge_context *, int64_t n, double *a, int64_t lda, int64_t stride,
                      const int32_t *ipiv, int32_t *info, int64_t count);
int luge_cgetri_batch(luge_context *, int64_t n, luge_complex_float *a, int64_t lda, int64_t stride,
                      const int32_t *ipiv, int32_t *info, int64_t count);
int luge_zgetri_batch(luge_context *, int64_t n, luge_complex_double *a, int64_t lda,
                      int64_t stride, const int32_t *ipiv, int32_t *info, int64_t count);
int luge_sgetri_batch_ptr(luge_context *, int64_t n, float *const a[], int64_t lda,
                          const int32_t *ipiv, int32_t *info, int64_t count);
int luge_dgetri_batch_ptr(luge_context *, int64_t n, double *const a[], int64_t lda,
                          const int32_t *ipiv, int32_t *info, int64_t count);
int luge_cgetri_batch_ptr(luge_context *, int64_t n, luge_complex_float *const a[], int64_t lda,
                          const int32_t *ipiv, int32_t *info, int64_t count);
int luge_zgetri_batch_ptr(luge_context *, int64_t n, luge_complex_double *const a[], int64_t lda,
                          const int32_t *ipiv, int32_t *info, int64_t count);

/* A singular member stays as it is. */
int luge_sgeinv_batch(luge_context *, int64_t n, float *a, int64_t lda, int64_t stride,
                      int32_t *info, int64_t count);
int luge_dgeinv_batch(luge_context *, int64_t n, double *a, int64_t lda, int64_t stride,
                      int32_t *info, int64_t count);
int luge_cgeinv_batch(luge_context *, int64_t n, luge_complex_float *a, int64_t lda, int64_t stride,
                      int32_t *info, int64_t count);
int luge_zgeinv_batch(luge_context *, int64_t n, luge_complex_double *a, int64_t lda,
                      int64_t stride, int32_t *info, int64_t count);
int luge_sgeinv_batch_ptr(luge_context *, int64_t n, float *const a[], int64_t lda, int32_t *info,
                          int64_t count);
int luge_dgeinv_batch_ptr(luge_context *, int64_t n, double *const a[], int64_t lda, int32_t *info,
                          int64_t count);
int luge_cgeinv_batch_ptr(luge_context *, int64_t n, luge_complex_float *const a[], int64_t lda,
                          int32_t *info, int64_t count);
int luge_zgeinv_batch_ptr(luge_context *, int64_t n, luge_complex_double *const a[], int64_t lda,
                          int32_t *info, int64_t count);

/* Cholesky's method, for one triangle of each member. info[k] is what potrf returns. */
int luge_spotrf_batch(luge_context *, char uplo, int64_t n, float *a, int64_t lda, int64_t stride,
                      int32_t *info, int64_t count);
int luge_dpotrf_batch(luge_context *, char uplo, int64_t n, double *a, int64_t lda, int64_t stride,
                      int32_t *info, int64_t count);
int luge_cpotrf_batch(luge_context *, char uplo, int64_t n, luge_complex_float *a, int64_t lda,
                      int64_t stride, int32_t *info, int64_t count);
int luge_zpotrf_batch(luge_context *, char uplo, int64_t n, luge_complex_double *a, int64_t lda,
                      int64_t stride, int32_t *info, int64_t count);
int luge_spotrf_batch_ptr(luge_context *, char uplo, int64_t n, float *const a[], int64_t lda,
                          int32_t *info, int64_t count);
int luge_dpotrf_batch_ptr(luge_context *, char uplo, int64_t n, double *const a[], int64_t lda,
                          int32_t *info, int64_t count);
int luge_cpotrf_batch_ptr(luge_context *, char uplo, int64_t n, luge_complex_float *const a[],
                          int64_t lda, int32_t *info, int64_t count);
int luge_zpotrf_batch_ptr(luge_context *, char uplo, int64_t n, luge_complex_double *const a[],
                          int64_t lda, int32_t *info, int64_t count);

int luge_spotrs_batch(luge_context *, char uplo, int64_t n, int64_t nrhs, const float *a,
                      int64_t lda, int64_t stride_a, float *b, int64_t ldb, int64_t stride_b,
                      int32_t *info, int64_t count);
int luge_dpotrs_batch(luge_context *, char uplo, int64_t n, int64_t nrhs, const double *a,
                      int64_t lda, int64_t stride_a, double *b, int64_t ldb, int64_t stride_b,
                      int32_t *info, int64_t count);
int luge_cpotrs_batch(luge_context *, char uplo, int64_t n, int64_t nrhs,
                      const luge_complex_float *a, int64_t lda, int64_t stride_a,
                      luge_complex_float *b, int64_t ldb, int64_t stride_b, int32_t *info,
                      int64_t count);
int luge_zpotrs_batch(luge_context *, char uplo, int64_t n, int64_t nrhs,
                      const luge_complex_double *a, int64_t lda, int64_t stride_a,
                      luge_complex_double *b, int64_t ldb, int64_t stride_b, int32_t *info,
                      int64_t count);
int luge_spotrs_batch_ptr(luge_context *, char uplo, int64_t n, int64_t nrhs, float *const a[],
                          int64_t lda, float *const b[], int64_t ldb, int32_t *info, int64_t count);
int luge_dpotrs_batch_ptr(luge_context *, char uplo, int64_t n, int64_t nrhs, double *const a[],
                          int64_t lda, double *const b[], int64_t ldb, int32_t *info,
                          int64_t count);
int luge_cpotrs_batch_ptr(luge_context *, char uplo, int64_t n, int64_t nrhs,
                          luge_complex_float *const a[], int64_t lda, luge_complex_float *const b[],
                          int64_t ldb, int32_t *info, int64_t count);
int luge_zpotrs_batch_ptr(luge_context *, char uplo, int64_t n, int64_t nrhs,
                          luge_complex_double *const a[], int64_t lda,
                          luge_complex_double *const b[], int64_t ldb, int32_t *info,
                          int64_t count);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
#endif
