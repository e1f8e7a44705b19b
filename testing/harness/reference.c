#include "testing/harness/reference.h"

#include <lapacke.h>

/* Their arrays are passed as void *, so that one signature serves the four precisions. */
typedef void any_function(void);
typedef int getrf_function(int, int, int, void *, int, int32_t *);
typedef int getri_function(int, int, void *, int, const int32_t *);
typedef int getrs_function(int, char, int, int, void *, int, const int32_t *, void *, int);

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

int reference_getrs(enum transposition op, struct view a, const int32_t *pivots, struct view b)
{
    getrs_function *getrs = (getrs_function *)lapacke[a.type->precision].getrs;
    return getrs(LAPACK_COL_MAJOR, "NTC"[op], (int)a.rows, (int)b.cols, a.data, (int)a.ld, pivots,
                 b.data, (int)b.ld);
}
