/* luge: LU factorisation, solves and inverses on a node's GPUs.
 *
 * Arrays are column-major, and arguments mean what they do in the LAPACK routine of the same
 * name. Pivots count from 1. Each array may be in host memory or on a GPU, the same one for all.
 * Every routine returns:
 *
 *   0            success
 *   i > 0        U(i, i) is exactly zero, as in LAPACK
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
    LUGE_ERROR_DEVICE_LOST = -1006,   /* a device failed during write-back; host results are NaN */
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

/* Calls on device memory wait for what is queued on this cudaStream_t, and not for the default
 * stream. They still return when their work is done. Returns 0, or LUGE_ERROR_SETTING for a null
 * context. */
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

/* Inverts A in place. A singular A stays as it is if it fits on the devices, or, when the CPU
 * does the work, in 1 GiB. A larger one becomes its factors. */
int luge_sgeinv(luge_context *, int64_t n, float *a, int64_t lda);
int luge_dgeinv(luge_context *, int64_t n, double *a, int64_t lda);
int luge_cgeinv(luge_context *, int64_t n, luge_complex_float *a, int64_t lda);
int luge_zgeinv(luge_context *, int64_t n, luge_complex_double *a, int64_t lda);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
#endif
