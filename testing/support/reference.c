#include "testing/support/reference.h"

#include <lapacke.h>

/* Their arrays are passed as void *, so that one signature serves the four precisions. */
typedef void any_function(void);
typedef int getrf_function(int, int, int, void *, int, int32_t *);
typedef int getri_function(int, int, void *, int, const int32_t *);
typedef int getrs_function(int, char, int, int, void *, int, const int32_t *, void *, int);
typedef void getc2_function(const int *, void *, const int *, int32_t *, int32_t *, int *);
typedef void gesc2_function(const int *, void *, const int *, void *, const int32_t *,
                            const int32_t *, void *);

/* LAPACKE has no wrappers for these. */
getc2_function sgetc2_, dgetc2_, cgetc2_, zgetc2_;
gesc2_function sgesc2_, dgesc2_, cgesc2_, zgesc2_;

static const struct {
    any_function *getrf, *getri, *getrs;
} lapacke[PRECISION_COUNT] = {
    {(any_function *)LAPACKE_sgetrf, (any_function *)LAPACKE_sgetri,
     (any_function *)LAPACKE_sgetrs},
    {(any_function *)LAPACKE_dgetrf, (any_function *)LAPACKE_dgetri,
     (any_function *)LAPACKE_dgetrs},
    {(any_function *)LAPACKE_cgetrf, (any_function *)LAPACKE_cgetri,
     (any_function *)LAPACKE_cgetrs},
    {(any_function *)LAPACKE_zgetrf, (any_function *)LAPACKE_zgetri,
     (any_function *)LAPACKE_zgetrs},
};

int reference_getrf(struct view a, int32_t *pivots)
{
    getrf_function *getrf = (getrf_function *)lapacke[a.type->precision].getrf;
    return getrf(LAPACK_COL_MAJOR, (int)a.rows, (int)a.cols, a.data, (int)a.ld, pivots);
}

int reference_getri(struct view a, const int32_t *pivots)
{
    getri_function *getri = (getri_function *)lapacke[a.type->precision].getri;
    return getri(LAPACK_COL_MAJOR, (int)a.rows, a.data, (int)a.ld, pivots);
}

int reference_getrs(enum trans op, struct view a, const int32_t *pivots, struct view b)
{
    getrs_function *getrs = (getrs_function *)lapacke[a.type->precision].getrs;
    return getrs(LAPACK_COL_MAJOR, "NTC"[op], (int)a.rows, (int)b.cols, a.data, (int)a.ld, pivots,
                 b.data, (int)b.ld);
}

int reference_getc2(struct view a, int32_t *ipiv, int32_t *jpiv)
{
    static getc2_function *const getc2[PRECISION_COUNT] = {sgetc2_, dgetc2_, cgetc2_, zgetc2_};
    const int n = (int)a.rows, lda = (int)a.ld;
    int info = 0;
    getc2[a.type->precision](&n, a.data, &lda, ipiv, jpiv, &info);
    return info;
}

double reference_gesc2(struct view a, const int32_t *ipiv, const int32_t *jpiv, struct view b)
{
    static gesc2_function *const gesc2[PRECISION_COUNT] = {sgesc2_, dgesc2_, cgesc2_, zgesc2_};
    const int n = (int)a.rows, lda = (int)a.ld;
    union {
        float narrow;
        double wide;
    } scale = {.wide = 0};
    gesc2[a.type->precision](&n, a.data, &lda, b.data, ipiv, jpiv, &scale);
    return a.type->is_double ? scale.wide : scale.narrow;
}
