#include "tools/measure/lapack.h"

#include "tools/message.h"
#include "tools/values.h"

#include <stdlib.h>

/* getri uses blocks of 64 columns if its workspace holds one. */
enum { WORK_COLUMNS = 64 };

/* LAPACK takes its integers by reference. */
#define INT(value) (&(const int){(int)(value)})

typedef void getc2_function(const int *n, void *a, const int *lda, int *ipiv, int *jpiv, int *info);
typedef void getri_function(const int *n, void *a, const int *lda, const int *ipiv, void *work,
                            const int *lwork, int *info);
typedef void getrs_function(const char *trans, const int *n, const int *nrhs, const void *a,
                            const int *lda, const int *ipiv, void *b, const int *ldb, int *info,
                            size_t trans_length);
typedef void gesv_function(const int *n, const int *nrhs, void *a, const int *lda, int *ipiv,
                           void *b, const int *ldb, int *info);

static int getrf(void *function, void *work, const struct problem *p)
{
    (void)work;
    int info = 0;
    ((getrf_function *)function)(INT(p->a.rows), INT(p->a.cols), p->a.data, INT(p->a.ld), p->pivots,
                                 &info);
    return info;
}

static int getc2(void *function, void *work, const struct problem *p)
{
    (void)work;
    int info = 0;
    ((getc2_function *)function)(INT(p->a.rows), p->a.data, INT(p->a.ld), p->pivots, p->col_pivots,
                                 &info);
    return info;
}

static int getri(void *function, void *work, const struct problem *p)
{
    int info = 0;
    ((getri_function *)function)(INT(p->a.rows), p->a.data, INT(p->a.ld), p->pivots, work,
                                 INT(p->a.rows * WORK_COLUMNS), &info);
    return info;
}

static int getrs(void *function, void *work, const struct problem *p)
{
    (void)work;
    int info = 0;
    ((getrs_function *)function)("N", INT(p->a.rows), INT(p->b.cols), p->a.data, INT(p->a.ld),
                                 p->pivots, p->b.data, INT(p->b.ld), &info, 1);
    return info;
}

static int gesv(void *function, void *work, const struct problem *p)
{
    (void)work;
    int info = 0;
    ((gesv_function *)function)(INT(p->a.rows), INT(p->b.cols), p->a.data, INT(p->a.ld), p->pivots,
                                p->b.data, INT(p->b.ld), &info);
    return info;
}

/* The rest take addresses alone, and after them the lengths of their letters. */
#define CALL(...)                                                                                  \
    ((void (*)(const char *, ...))function)(__VA_ARGS__, (size_t)1, (size_t)1, (size_t)1, (size_t)1)
#define MATRIX(view) (view).data, INT((view).ld)
#define ZERO                                                                                       \
    (double[2])                                                                                    \
    {                                                                                              \
        0                                                                                          \
    }

static const void *one_of(struct view a)
{
    static const float in_single[2] = {1};
    static const double in_double[2] = {1};
    return a.type->is_double ? (const void *)in_double : in_single;
}

/* And lansy, which has a letter in the place of m. */
static int lange(void *function, void *work, const struct problem *p)
{
    const int n = (int)p->a.rows;
    const void *second = tasks[p->task].structure ? (const void *)problem_uplo(p) : &n;
#define NORM(real)                                                                                 \
    ((real(*)(const char *, ...))function)("1", second, &n, MATRIX(p->a), work, (size_t)1,         \
                                           (size_t)1)
    if (p->a.type->is_double)
        *(double *)p->value = NORM(double);
    else
        *(float *)p->value = NORM(float);
    return 0;
}

static void *second_workspace(void *work, struct view a)
{
    return (char *)work + WORK_COLUMNS / 2 * a.rows * (int64_t)a.type->size;
}

static int gecon(void *function, void *work, const struct problem *p)
{
    int info = 0;
    CALL("1", INT(p->a.rows), MATRIX(p->a), one_of(p->a), p->value, work,
         second_workspace(work, p->a), &info);
    return info;
}

static int trcon(void *function, void *work, const struct problem *p)
{
    int info = 0;
    CALL("1", "U", "N", INT(p->a.rows), MATRIX(p->a), p->value, work, second_workspace(work, p->a),
         &info);
    return info;
}

static int trtri(void *function, void *work, const struct problem *p)
{
    (void)work;
    int info = 0;
    CALL("U", "N", INT(p->a.rows), MATRIX(p->a), &info);
    return info;
}

static int trtrs(void *function, void *work, const struct problem *p)
{
    (void)work;
    int info = 0;
    CALL("U", "N", "N", INT(p->a.rows), INT(p->b.cols), MATRIX(p->a), MATRIX(p->b), &info);
    return info;
}

static int trsm(void *function, void *work, const struct problem *p)
{
    (void)work;
    CALL("L", "U", "N", "N", INT(p->b.rows), INT(p->b.cols), one_of(p->a), MATRIX(p->a),
         MATRIX(p->b));
    return 0;
}

static int gemm(void *function, void *work, const struct problem *p)
{
    (void)work;
    const int n = (int)p->a.rows;
    CALL("N", "N", &n, &n, &n, one_of(p->a), MATRIX(p->a), MATRIX(p->b), ZERO,
         MATRIX(problem_c(p)));
    return 0;
}

static int rank_k(void *function, void *work, const struct problem *p)
{
    (void)work;
    const int n = (int)p->a.rows;
    CALL("U", tasks[p->task].is_complex ? "C" : "T", &n, &n, one_of(p->a), MATRIX(p->a), ZERO,
         MATRIX(p->b));
    return 0;
}

#define SYMMETRIC problem_uplo(p), INT(p->a.rows)
#define WORKSPACE work, INT(p->a.rows *WORK_COLUMNS)

/* And potri. */
static int potrf(void *function, void *work, const struct problem *p)
{
    (void)work;
    int info = 0;
    CALL(SYMMETRIC, MATRIX(p->a), &info);
    return info;
}

/* And potrs. */
static int posv(void *function, void *work, const struct problem *p)
{
    (void)work;
    int info = 0;
    CALL(SYMMETRIC, INT(p->b.cols), MATRIX(p->a), MATRIX(p->b), &info);
    return info;
}

static int pocon(void *function, void *work, const struct problem *p)
{
    int info = 0;
    CALL(SYMMETRIC, MATRIX(p->a), one_of(p->a), p->value, work, second_workspace(work, p->a),
         &info);
    return info;
}

static int sytrf(void *function, void *work, const struct problem *p)
{
    int info = 0;
    CALL(SYMMETRIC, MATRIX(p->a), p->pivots, WORKSPACE, &info);
    return info;
}

static int sytrs(void *function, void *work, const struct problem *p)
{
    (void)work;
    int info = 0;
    CALL(SYMMETRIC, INT(p->b.cols), MATRIX(p->a), p->pivots, MATRIX(p->b), &info);
    return info;
}

static int sysv(void *function, void *work, const struct problem *p)
{
    int info = 0;
    CALL(SYMMETRIC, INT(p->b.cols), MATRIX(p->a), p->pivots, MATRIX(p->b), WORKSPACE, &info);
    return info;
}

static int sytri(void *function, void *work, const struct problem *p)
{
    int info = 0;
    CALL(SYMMETRIC, MATRIX(p->a), p->pivots, work, &info);
    return info;
}

static int sycon(void *function, void *work, const struct problem *p)
{
    int info = 0;
    if (p->a.type->components == 2)
        CALL(SYMMETRIC, MATRIX(p->a), p->pivots, one_of(p->a), p->value, work, &info);
    else
        CALL(SYMMETRIC, MATRIX(p->a), p->pivots, one_of(p->a), p->value, work,
             second_workspace(work, p->a), &info);
    return info;
}

static const call_table calls = {
    [TASK_GETRF] = {{"getrf", getrf}},
    [TASK_GETRF_FULL] = {{"getc2", getc2}},
    [TASK_GETC2] = {{"getc2", getc2}},
    [TASK_GETRF_GETRI] = {{"getrf", getrf}, {"getri", getri}},
    [TASK_GEINV] = {{"getrf", getrf}, {"getri", getri}},
    [TASK_GETRI] = {{"getri", getri}},
    [TASK_GETRS] = {{"getrs", getrs}},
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
    [TASK_SYRK] = {{"syrk", rank_k}},
    [TASK_HERK] = {{"herk", rank_k}},
    [TASK_POTRS] = {{"potrs", posv}},
    [TASK_POTRF] = {{"potrf", potrf}},
    [TASK_POTRF_UPPER] = {{"potrf", potrf}},
    [TASK_POTRS_LARGE] = {{"potrs", posv}},
    [TASK_POSV] = {{"posv", posv}},
    [TASK_POTRI] = {{"potri", potrf}},
    [TASK_POCON] = {{"pocon", pocon}},
    [TASK_SYTRF] = {{"sytrf", sytrf}},
    [TASK_SYTRS] = {{"sytrs", sytrs}},
    [TASK_SYSV] = {{"sysv", sysv}},
    [TASK_SYTRI] = {{"sytri", sytri}},
    [TASK_SYCON] = {{"sycon", sycon}},
    [TASK_HETRF] = {{"hetrf", sytrf}},
    [TASK_HETRS] = {{"hetrs", sytrs}},
    [TASK_HESV] = {{"hesv", sysv}},
    [TASK_HETRI] = {{"hetri", sytri}},
    [TASK_HECON] = {{"hecon", sycon}},
    [TASK_LANSY] = {{"lansy", lange}},
    [TASK_LANHE] = {{"lanhe", lange}},
};

struct call_binding lapack_bind(void *library, const struct problem *problem)
{
    const struct view a = problem->a;
    return binding_of(library, precision_names[a.type->precision], calls[problem->task], "_",
                      allocated(calloc((size_t)a.rows * WORK_COLUMNS, a.type->size)));
}

void lapack_prepare(void *library, const struct problem *problem)
{
    const struct task_row *earlier = tasks[problem->task].prepared_by;
    if (!earlier)
        return;
    struct problem rest = *problem;
    rest.task = (enum task)(earlier - tasks);
    const struct call_binding lapack = lapack_bind(library, &rest);
    for (; rest.count > 0; problem_advance(&rest, 1))
        binding_run(&lapack, &rest);
    free(lapack.context);
}
