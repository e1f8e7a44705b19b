#include "front/native_cpu.h"

#include "cpu/blas/dense.h"
#include "cpu/undo.h"
#include "front/batch_member.h"
#include "front/provider/forward.h"
#include "front/provider/provider_cache.h"
#include "luge.h"
#include "routine/arguments.h"

#include <stdlib.h>

/* As many as LAPACK's getri can use. */
enum { WORKSPACE_COLUMNS = 64 };

struct job {
    struct call_record *record;
    struct caller_state *caller;
    const void *call_site;

    /* What inverting needs. */
    void *work, *kept; /* geinv puts a singular matrix back */
    int32_t *pivots;
    int64_t lwork;
};

static struct provider provider_of(const struct job *job, enum routine routine)
{
    const struct symbol symbol = {.routine = routine,
                                  .precision = job->record->call->a.type->precision,
                                  .spelling = SPELLING_FORTRAN};
    return provider_for(&symbol, job->call_site, job->record->settings->lapack);
}

static void run_routine(const struct job *job, const struct call *call, enum routine routine)
{
    const char trans = trans_letter(call->trans);
    int64_t info = 0;
    const struct lapack_arguments arguments = {
        .trans = &trans,
        .m = &call->a.rows,
        .n = &call->a.cols,
        .nrhs = &call->b.cols,
        .a = call->a.data,
        .lda = &call->a.ld,
        .ipiv = job->pivots ? job->pivots : call->pivots,
        .b = call->b.data,
        .ldb = &call->b.ld,
        .work = job->work,
        .lwork = &job->lwork,
        .info = &info,
    };
    const struct forwarding forwarding = {provider_of(job, routine), routine, &arguments, WIDTH_64,
                                          WIDTH_32};
    forward_recorded(&forwarding, job->caller, job->record);
}

static void factor_and_invert(const struct job *job, const struct call *call)
{
    const struct view a = call->a, copy = view_of(a.type, job->kept, a.rows, a.cols, a.rows);
    dense_copy(copy, a);
    run_routine(job, call, ROUTINE_GETRF);
    if (job->record->info == 0)
        run_routine(job, call, ROUTINE_GETRI);
    if (job->record->info != 0)
        dense_copy(a, copy);
}

static void run_call(const struct job *job, const struct call *call)
{
    if (call->routine == ROUTINE_GEINV)
        factor_and_invert(job, call);
    else if (call->routine == ROUTINE_GESV && call->b.cols == 0)
        run_routine(job, call, ROUTINE_GETRF); /* OpenBLAS's gesv would not factor A */
    else
        run_routine(job, call, call->routine);
}

/* False if out of memory. The job is to be released either way. */
static bool job_reserve(struct job *job)
{
    const struct call *call = job->record->call;
    if (!routine_inverts(call->routine))
        return true;
    job->lwork = call->a.rows * min64(call->a.rows, WORKSPACE_COLUMNS);
    job->work = malloc((size_t)job->lwork * call->a.type->size);
    if (call->routine != ROUTINE_GEINV)
        return job->work;
    job->pivots = calloc((size_t)call->a.rows, sizeof *job->pivots);
    job->kept = undo_would_fit(view_bytes(call->a)) ? malloc((size_t)view_bytes(call->a)) : NULL;
    return job->work && job->pivots && job->kept;
}

static void job_release(struct job *job)
{
    free(job->work);
    free(job->pivots);
    free(job->kept);
}

void native_run_on_cpu(struct call_record *record, struct caller_state *caller,
                       const void *call_site)
{
    struct job job = {.record = record, .caller = caller, .call_site = call_site};
    if (job_reserve(&job))
        run_call(&job, record->call);
    else
        record_failure(record, LUGE_ERROR_NO_MEMORY);
    job_release(&job);
}

static int32_t run_member(const struct job *job, const struct batch *batch, int64_t index)
{
    const struct call call = batch_member(batch, index);
    if (routine_reads_pivots(call.routine) && !pivots_are_regular(call.pivots, call.a.rows))
        return MEMBER_BAD_PIVOTS;
    const struct view given = batch_matrix(batch, &batch->a, index);
    if (given.data != call.a.data)
        dense_copy(call.a, given);
    run_call(job, &call);
    return (int32_t)job->record->info;
}

static bool has_lapack(const struct job *job, const struct batch *batch)
{
    if (max64(batch->a.ld, max64(batch->b.ld, batch->inverse.ld)) > INT32_MAX)
        return false;
    if (batch->routine != ROUTINE_GEINV)
        return provider_of(job, batch->routine).function;
    return provider_of(job, ROUTINE_GETRF).function && provider_of(job, ROUTINE_GETRI).function;
}

int64_t native_run_in_turn(const struct batch *batch, struct call_record *record,
                           struct caller_state *caller, const void *call_site)
{
    struct job job = {.record = record, .caller = caller, .call_site = call_site};
    const bool can_run = has_lapack(&job, batch) && job_reserve(&job);
    int64_t done = 0;
    for (; can_run && done < batch->count; done++) {
        const int32_t info = run_member(&job, batch, done);
        if (record->route == ROUTE_FAILED)
            break;
        *(int32_t *)series_member(&batch->info, done) = info;
    }
    job_release(&job);
    return done;
}
