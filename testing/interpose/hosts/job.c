#include "testing/interpose/hosts/job.h"

#include "testing/support/families.h"
#include "testing/support/library.h"
#include "testing/support/matrix.h"
#include "testing/support/ratios.h"

#include <stdlib.h>
#include <string.h>

enum { MEMBERS = 3 };

struct job job_create(enum job_kind kind, enum entry entry, int order)
{
    const int64_t cols = (int64_t)order * (kind == JOB_BATCH ? MEMBERS : 1);
    const struct view given = family_matrix(FAMILY_RANDOM, &scalars[PRECISION_D], order, cols, 1);
    return (struct job){kind,
                        entry,
                        .given = given,
                        .a = matrix_clone(given),
                        .pivots = allocate(cols, sizeof(int32_t)),
                        .col_pivots = allocate(cols, sizeof(int32_t))};
}

void job_destroy(const struct job *job)
{
    matrix_free(job->given);
    matrix_free(job->a);
    free(job->pivots);
    free(job->col_pivots);
}

static int call_getc2(const struct job *job)
{
    typedef void getc2(const int *, double *, const int *, int32_t *, int32_t *, int *);
    const int n = (int)job->a.rows;
    double *a = (double *)job->a.data;
    if (job->entry == ENTRY_NATIVE)
        return LIBRARY_FUNCTION(luge_dgetc2)(job->context, n, a, n, job->pivots, job->col_pivots);
    int info = -1;
    ((getc2 *)library_symbol("dgetc2_", 0))(&n, a, &n, job->pivots, job->col_pivots, &info);
    return info;
}

static int call_batch(const struct job *job)
{
    const int64_t n = job->a.rows;
    int32_t infos[MEMBERS] = {-1, -1, -1};
    int info = LIBRARY_FUNCTION(luge_dgetrf_batch)(job->context, n, n, (double *)job->a.data, n,
                                                   n * n, job->pivots, infos, MEMBERS);
    for (int k = 0; k < MEMBERS && info == 0; k++)
        info = infos[k];
    return info;
}

void *job_call(void *argument)
{
    struct job *job = argument;
    memcpy(job->a.data, job->given.data, (size_t)view_bytes(job->a));
    const struct call getrf = {.routine = ROUTINE_GETRF, .a = job->a, .pivots = job->pivots};
    if (job->kind == JOB_GETRF)
        job->info = enter(job->entry, job->context, &getrf);
    else
        job->info = job->kind == JOB_GETC2 ? call_getc2(job) : call_batch(job);
    return NULL;
}

static struct view member_of(struct view all, int64_t first_col)
{
    return view_of(all.type, view_at(all, 0, first_col), all.rows, all.rows, all.ld);
}

bool job_is_right(const struct job *job)
{
    const int64_t n = job->a.rows;
    if (job->info != 0 || (job->kind == JOB_GETC2 && !pivots_in_range(job->col_pivots, n, n)))
        return false;
    const struct view given = matrix_clone(job->given);
    if (job->kind == JOB_GETC2)
        matrix_swap_rows(view_transposed(given), job->col_pivots, n);
    bool is_right = true;
    for (int64_t col = 0; col < given.cols; col += n)
        is_right &= ratio_of_factors(member_of(given, col), member_of(job->a, col),
                                     job->pivots + col) < RATIO_LIMIT;
    matrix_free(given);
    return is_right;
}

bool jobs_are_right(enum entry entry)
{
    bool are_right = true;
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++) {
        struct job job = job_create(kind, entry, JOB_ORDER);
        job_call(&job);
        are_right &= job_is_right(&job);
        job_destroy(&job);
    }
    return are_right;
}
