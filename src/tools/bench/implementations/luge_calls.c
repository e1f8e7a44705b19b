/* Each task's calls in luge.h. */
#include "tools/bench/implementations/with_luge.h"

/* The other precisions differ only in what their matrices point to. */
#define CALL(in_double, ...) ((__typeof__(in_double) *)function)(context, __VA_ARGS__)
#define MATRIX(view) (void *)(view).data, (view).ld
#define STRIDED(view) MATRIX(view), (view).ld *(view).cols

static int getrf(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgetrf, p->a.rows, p->a.cols, MATRIX(p->a), p->pivots);
}

static int getc2(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgetc2, p->a.rows, MATRIX(p->a), p->pivots, p->col_pivots);
}

static int getri(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgetri, p->a.rows, MATRIX(p->a), p->pivots);
}

static int geinv(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgeinv, p->a.rows, MATRIX(p->a));
}

static int gesv(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgesv, p->a.rows, p->b.cols, MATRIX(p->a), p->pivots, MATRIX(p->b));
}

static int getrs(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgetrs, 'N', p->a.rows, p->b.cols, MATRIX(p->a), p->pivots, MATRIX(p->b));
}

static int lange(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dlange, '1', p->a.rows, p->a.cols, MATRIX(p->a), p->value);
}

static int trcon(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dtrcon, '1', 'U', 'N', p->a.rows, MATRIX(p->a), p->value);
}

static int trtri(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dtrtri, 'U', 'N', p->a.rows, MATRIX(p->a));
}

static int trtrs(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dtrtrs, 'U', 'N', 'N', p->a.rows, p->b.cols, MATRIX(p->a), MATRIX(p->b));
}

/* With scalars, each precision has a signature of its own. */
#define CALL_TYPED(routine, ...)                                                                   \
    (p->a.type->precision == PRECISION_S   ? CALL(luge_s##routine, __VA_ARGS__)                    \
     : p->a.type->precision == PRECISION_D ? CALL(luge_d##routine, __VA_ARGS__)                    \
     : p->a.type->precision == PRECISION_C ? CALL(luge_c##routine, __VA_ARGS__)                    \
                                           : CALL(luge_z##routine, __VA_ARGS__))

static int gecon(void *function, void *context, const struct problem *p)
{
    return p->a.type->is_double ? CALL(luge_dgecon, '1', p->a.rows, MATRIX(p->a), 1, p->value)
                                : CALL(luge_sgecon, '1', p->a.rows, MATRIX(p->a), 1, p->value);
}

static int trsm(void *function, void *context, const struct problem *p)
{
    return CALL_TYPED(trsm, 'L', 'U', 'N', 'N', p->b.rows, p->b.cols, 1, MATRIX(p->a),
                      MATRIX(p->b));
}

static int gemm(void *function, void *context, const struct problem *p)
{
    const int64_t n = p->a.rows;
    return CALL_TYPED(gemm, 'N', 'N', n, n, n, 1, MATRIX(p->a), MATRIX(p->b), 0,
                      MATRIX(problem_c(p)));
}

static int syrk(void *function, void *context, const struct problem *p)
{
    return CALL_TYPED(syrk, 'U', 'T', p->a.rows, p->a.rows, 1, MATRIX(p->a), 0, MATRIX(p->b));
}

static int herk(void *function, void *context, const struct problem *p)
{
    const int64_t n = p->a.rows;
    return p->a.type->is_double
               ? CALL(luge_zherk, 'U', 'C', n, n, 1, MATRIX(p->a), 0, MATRIX(p->b))
               : CALL(luge_cherk, 'U', 'C', n, n, 1, MATRIX(p->a), 0, MATRIX(p->b));
}

#define SYMMETRIC *problem_uplo(p), p->a.rows

/* And potri. */
static int potrf(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dpotrf, SYMMETRIC, MATRIX(p->a));
}

/* And potrs. */
static int posv(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dposv, SYMMETRIC, p->b.cols, MATRIX(p->a), MATRIX(p->b));
}

static int pocon(void *function, void *context, const struct problem *p)
{
    return p->a.type->is_double ? CALL(luge_dpocon, SYMMETRIC, MATRIX(p->a), 1, p->value)
                                : CALL(luge_spocon, SYMMETRIC, MATRIX(p->a), 1, p->value);
}

/* And sytri. */
static int sytrf(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dsytrf, SYMMETRIC, MATRIX(p->a), p->pivots);
}

/* And sytrs. */
static int sysv(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dsysv, SYMMETRIC, p->b.cols, MATRIX(p->a), p->pivots, MATRIX(p->b));
}

static int sycon(void *function, void *context, const struct problem *p)
{
    return p->a.type->is_double
               ? CALL(luge_dsycon, SYMMETRIC, MATRIX(p->a), p->pivots, 1, p->value)
               : CALL(luge_ssycon, SYMMETRIC, MATRIX(p->a), p->pivots, 1, p->value);
}

static int lansy(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dlansy, '1', SYMMETRIC, MATRIX(p->a), p->value);
}

const call_table luge_calls = {
    [TASK_GETRF] = {{"getrf", getrf}},
    [TASK_GETC2] = {{"getc2", getc2}},
    [TASK_GETRF_GETRI] = {{"getrf", getrf}, {"getri", getri}},
    [TASK_GEINV] = {{"geinv", geinv}},
    [TASK_GESV] = {{"gesv", gesv}},
    [TASK_GESV_IDENTITY] = {{"gesv", gesv}},
    [TASK_GETRS_LARGE] = {{"getrs", getrs}},
    [TASK_LANGE] = {{"lange", lange}},
    [TASK_GECON] = {{"gecon", gecon}},
    [TASK_TRCON] = {{"trcon", trcon}},
    [TASK_TRTRI] = {{"trtri", trtri}},
    [TASK_TRTRS] = {{"trtrs", trtrs}},
    [TASK_TRSM] = {{"trsm", trsm}},
    [TASK_GEMM] = {{"gemm", gemm}},
    [TASK_SYRK] = {{"syrk", syrk}},
    [TASK_HERK] = {{"herk", herk}},
    [TASK_POTRF] = {{"potrf", potrf}},
    [TASK_POTRF_UPPER] = {{"potrf", potrf}},
    [TASK_POTRS_LARGE] = {{"potrs", posv}},
    [TASK_POSV] = {{"posv", posv}},
    [TASK_POTRI] = {{"potri", potrf}},
    [TASK_POCON] = {{"pocon", pocon}},
    [TASK_SYTRF] = {{"sytrf", sytrf}},
    [TASK_SYTRS] = {{"sytrs", sysv}},
    [TASK_SYSV] = {{"sysv", sysv}},
    [TASK_SYTRI] = {{"sytri", sytrf}},
    [TASK_SYCON] = {{"sycon", sycon}},
    [TASK_HETRF] = {{"hetrf", sytrf}},
    [TASK_HETRS] = {{"hetrs", sysv}},
    [TASK_HESV] = {{"hesv", sysv}},
    [TASK_HETRI] = {{"hetri", sytrf}},
    [TASK_HECON] = {{"hecon", sycon}},
    [TASK_LANSY] = {{"lansy", lansy}},
    [TASK_LANHE] = {{"lanhe", lansy}},
};

static int getrf_batch(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgetrf_batch, p->a.rows, p->a.cols, STRIDED(p->a), p->pivots, p->info,
                p->count);
}

static int getrf_full_batch(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgetrf_full_batch, p->a.rows, p->a.cols, STRIDED(p->a), p->pivots,
                p->col_pivots, p->info, p->count);
}

static int getc2_batch(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgetc2_batch, p->a.rows, STRIDED(p->a), p->pivots, p->col_pivots, p->info,
                p->count);
}

static int geinv_batch(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgeinv_batch, p->a.rows, STRIDED(p->a), p->info, p->count);
}

static int getri_batch(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgetri_batch, p->a.rows, STRIDED(p->a), p->pivots, p->info, p->count);
}

static int getrs_batch(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dgetrs_batch, 'N', p->a.rows, p->b.cols, STRIDED(p->a), p->pivots,
                STRIDED(p->b), p->info, p->count);
}

static int potrf_batch(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dpotrf_batch, SYMMETRIC, STRIDED(p->a), p->info, p->count);
}

static int potrs_batch(void *function, void *context, const struct problem *p)
{
    return CALL(luge_dpotrs_batch, SYMMETRIC, p->b.cols, STRIDED(p->a), STRIDED(p->b), p->info,
                p->count);
}

const call_table luge_batch_calls = {
    [TASK_GETRF] = {{"getrf_batch", getrf_batch}},
    [TASK_GETRF_FULL] = {{"getrf_full_batch", getrf_full_batch}},
    [TASK_GETC2] = {{"getc2_batch", getc2_batch}},
    [TASK_GEINV] = {{"geinv_batch", geinv_batch}},
    [TASK_GETRI] = {{"getri_batch", getri_batch}},
    [TASK_GETRS] = {{"getrs_batch", getrs_batch}},
    [TASK_POTRF] = {{"potrf_batch", potrf_batch}},
    [TASK_POTRS] = {{"potrs_batch", potrs_batch}},
};
