#include "front/native_cpu.h"

#include "base/arguments.h"
#include "lapack_compat/forward.h"
#include "lapack_compat/provider_cache.h"
#include "luge.h"

#include <stdlib.h>
#include <string.h>

/* As many as LAPACK's getri can use. */
enum { WORKSPACE_COLUMNS = 64 };

/* geinv keeps a copy of a matrix up to this size, to put back if it turns out singular. */
static const int64_t most_bytes_kept = INT64_C(1) << 30;

struct job {
    struct record *record;
    struct caller_state *caller;
    const void *call_site;
    int32_t *pivots;
    void *work;
    int64_t lwork;
};

static void run_routine(const struct job *job, enum routine routine)
{
    const struct call *call = job->record->call;
    const char trans = transposition_letter(call->transposition);
    int64_t info = 0;
    const struct lapack_arguments arguments = {
        .trans = &trans,
        .m = &call->a.rows,
        .n = &call->a.cols,
        .nrhs = &call->b.cols,
        .a = call->a.data,
        .lda = &call->a.ld,
        .ipiv = job->pivots,
        .b = call->b.data,
        .ldb = &call->b.ld,
        .work = job->work,
        .lwork = &job->lwork,
        .info = &info,
    };
    const struct symbol symbol = {routine, call->a.type->precision, SPELLING_FORTRAN};
    const struct forwarding forwarding = {
        provider_for(&symbol, job->call_site, job->record->settings->lapack), routine, &arguments,
        WIDTH_64, WIDTH_32};
    forward_recorded(&forwarding, job->caller, job->record);
}

static void copy_matrix(struct view from, struct view to)
{
    for (int64_t col = 0; col < from.cols; col++)
        memcpy(view_at(to, 0, col), view_at(from, 0, col), (size_t)from.rows * from.type->size);
}

static void factor_and_invert(struct job *job)
{
    const struct view a = job->record->call->a;
    const bool keeps_copy = view_bytes(a) <= most_bytes_kept;
    void *kept = keeps_copy ? malloc((size_t)view_bytes(a)) : NULL;
    const struct view copy = view_of(a.type, kept, a.rows, a.cols, a.rows);
    job->pivots = calloc((size_t)a.rows, sizeof *job->pivots);
    if (!job->pivots || (keeps_copy && !kept)) {
        record_failure(job->record, LUGE_ERROR_NO_MEMORY);
    } else {
        if (kept)
            copy_matrix(a, copy);
        run_routine(job, ROUTINE_GETRF);
        if (job->record->info == 0)
            run_routine(job, ROUTINE_GETRI);
        if (job->record->info != 0 && kept)
            copy_matrix(copy, a);
    }
    free(job->pivots);
    free(kept);
}

static void invert(struct job *job)
{
    const struct call *call = job->record->call;
    job->lwork = call->a.rows * min64(call->a.rows, WORKSPACE_COLUMNS);
    job->work = malloc((size_t)job->lwork * call->a.type->size);
    if (!job->work)
        record_failure(job->record, LUGE_ERROR_NO_MEMORY);
    else if (call->routine == ROUTINE_GEINV)
        factor_and_invert(job);
    else
        run_routine(job, ROUTINE_GETRI);
    free(job->work);
}

void native_run_on_cpu(struct record *record, struct caller_state *caller, const void *call_site)
{
    const struct call *call = record->call;
    struct job job = {record, caller, call_site, call->pivots, NULL, 0};
    if (routine_inverts(call->routine))
        invert(&job);
    else if (call->routine == ROUTINE_GESV && call->b.cols == 0)
        run_routine(&job, ROUTINE_GETRF); /* OpenBLAS's gesv would not factor A */
    else
        run_routine(&job, call->routine);
}
