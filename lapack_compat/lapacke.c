#include "lapack_compat/lapacke.h"

#include "front/context.h"
#include "front/dispatch.h"
#include "front/fatal.h"
#include "front/provider/provider_cache.h"
#include "front/provider/reentry.h"
#include "front/report/stats_tiny.h"
#include "lapack_compat/lapacke_adapter.h"
#include "model/offload.h"

#include <link.h>
#include <stdlib.h>

static _Thread_local const void *last_invoked __attribute__((tls_model("initial-exec")));

/* The reference LAPACKE ends in a jump to its _work routine, whose return address is then in luge.
 * The real caller is the function that luge has just called. */
static const void *real_call_site(const void *call_site)
{
    extern const char __ehdr_start[] __attribute__((visibility("hidden")));
    if (call_site < (const void *)__ehdr_start || call_site >= (const void *)_DYNAMIC)
        return call_site;
    return probe_current ? probe_current->function : last_invoked;
}

static int64_t call_function(void *function, enum routine routine,
                             const struct lapacke_arguments *x)
{
    typedef int64_t size;
    typedef size getrf(int, size, size, void *, size, void *);
    typedef size getri(int, size, void *, size, void *, void *work_if_any, size lwork_if_any);
    typedef size getrs(int, char, size, size, void *, size, void *, void *, size);
    typedef size gesv(int, size, size, void *, size, void *, void *, size);

    if (routine == ROUTINE_GETRF)
        return ((getrf *)function)(x->layout, x->m, x->n, x->a, x->lda, x->ipiv);
    if (routine == ROUTINE_GETRI)
        return ((getri *)function)(x->layout, x->n, x->a, x->lda, x->ipiv, x->work, x->lwork);
    if (routine == ROUTINE_GETRS)
        return ((getrs *)function)(x->layout, x->trans, x->n, x->nrhs, x->a, x->lda, x->ipiv, x->b,
                                   x->ldb);
    return ((gesv *)function)(x->layout, x->n, x->nrhs, x->a, x->lda, x->ipiv, x->b, x->ldb);
}

static int64_t invoke(const struct provider *lapacke, const struct symbol *symbol,
                      const struct lapacke_arguments *x)
{
    last_invoked = lapacke->function;
    return integer_passed(lapacke->width, call_function(lapacke->function, symbol->routine, x));
}

/* One call on its way through this file. */
struct job {
    struct lapacke_call c;
    struct provider lapacke, fortran;
    struct call_record record;
    struct caller_state *caller;
};

static int64_t invoke_as_caller(struct job *job)
{
    caller_state_restore(job->caller);
    const int64_t info = invoke(&job->lapacke, job->c.symbol, &job->c.given);
    caller_state_save(job->caller);
    return info;
}

static int64_t hand_over(struct job *job)
{
    struct call_record *record = &job->record;
    const bool is_bad = record->reason == REASON_BAD_ARGUMENT;
    record->provider = job->lapacke.path;
    record->found_by = job->lapacke.found_by;
    if (is_bad)
        record_log(record); /* first, because the program's xerbla may never return */
    reentry_enter(&job->lapacke, job->c.given.ipiv); /* the matrix may be copied */
    record_result(record, invoke_as_caller(job));
    reentry_leave();
    if (!is_bad)
        record_log(record);
    return record->info;
}

/* In place of a LAPACKE, the switch is its environment variable. */
static bool checks_for_nan(const struct job *job)
{
    if (job->c.symbol->variant != VARIANT_LAPACKE)
        return false;
    if (job->lapacke.function)
        return !job->lapacke.get_nancheck || job->lapacke.get_nancheck();
    const char *value = getenv("LAPACKE_NANCHECK"); /* NOLINT(concurrency-mt-unsafe) */
    return !value || strtol(value, NULL, 10) != 0;
}

static int position_of_nan(struct job *job)
{
    const int position = checks_for_nan(job) ? lapacke_array_with_nan(&job->c) : 0;
    if (position) {
        job->record.reason = REASON_BAD_ARGUMENT;
        job->record.detail = "LAPACKE refuses NaN";
    }
    return position;
}

static bool lacked_memory(int64_t info)
{
    return info == LAPACKE_NO_WORKSPACE || info == LAPACKE_NO_ROOM_TO_TRANSPOSE;
}

static int64_t run_before_lapacke(struct job *job)
{
    struct call_record *record = &job->record;
    if (lapacke_is_bad(&job->c)) {
        record->reason = REASON_BAD_ARGUMENT;
    } else if (lapacke_is_query(&job->c)) {
        record->reason = REASON_QUERY;
    } else if (dispatch_decide(record) && !position_of_nan(job)) {
        const int64_t info = lapacke_adapt(&job->c, &job->fortran, record->settings, job->caller);
        if (!lacked_memory(info))
            return info;
        dispatch_give_up(record, REASON_NO_MEMORY, NULL);
    }
    if (record->route == ROUTE_FORWARDED)
        return hand_over(job);
    fatal_record_log(record);
    return record->info;
}

static int64_t run_without_lapacke(struct job *job)
{
    struct call_record *record = &job->record;
    int position = position_of_nan(job);
    if (!position)
        position = lapacke_bad_layout(&job->c);
    if (position) {
        record_refusal(record, REASON_BAD_ARGUMENT, -position);
    } else {
        const int64_t info = lapacke_adapt(&job->c, &job->fortran, record->settings, job->caller);
        if (!lacked_memory(info))
            return info;
        record_refusal(record, REASON_NO_MEMORY, (int)info);
    }
    record_log(record);
    return record->info;
}

static int64_t run(struct job *job, const void *call_site, const struct settings *settings)
{
    const void *lapacke = job->lapacke.function;
    const struct symbol fortran = symbol_in_fortran(*job->c.symbol);
    job->fortran = provider_for(&fortran, lapacke ? lapacke : call_site, settings->lapack);
    job->record = fatal_record_begin(&job->c.call, settings);
    return lapacke ? run_before_lapacke(job) : run_without_lapacke(job);
}

/* Apart, so that tiny calls do not pay for its stack frame. */
__attribute__((noinline)) static int64_t intercept_in_full(const struct symbol *symbol,
                                                           const void *call_site,
                                                           const struct lapacke_arguments *x,
                                                           const struct settings *settings)
{
    struct caller_state caller;
    caller_state_save(&caller);
    struct job job = {.lapacke = provider_of_caller(symbol, call_site), .caller = &caller};
    job.c = lapacke_call_from(symbol, job.lapacke.caller_width, x);
    const bool is_inner = job.lapacke.function && reentry_is_inner(&job.lapacke, x->a, x->ipiv);
    const int64_t info = is_inner ? invoke_as_caller(&job) : run(&job, call_site, settings);
    caller_state_restore(&caller);
    return info;
}

__attribute__((noinline)) static int64_t count_and_invoke(const struct provider *lapacke,
                                                          const struct symbol *symbol,
                                                          const struct lapacke_arguments *x)
{
    if (reentry_is_inner(lapacke, x->a, x->ipiv))
        return invoke(lapacke, symbol, x);
    stats_tiny(symbol->precision, routine_form(symbol->routine, PIVOTING_PARTIAL, false));
    reentry_enter(lapacke, x->ipiv);
    const int64_t info = invoke(lapacke, symbol, x);
    reentry_leave();
    return info;
}

int64_t intercept_lapacke(const struct symbol *symbol, const void *call_site,
                          const struct lapacke_arguments *x)
{
    call_site = real_call_site(call_site);
    const struct settings *settings = context_settings(NULL);
    const struct provider *lapacke = provider_cached(symbol, call_site);
    if (lapacke && lapacke->function && !settings->log[0] &&
        offload_is_out_of_question(settings, integer_passed(lapacke->width, x->m),
                                   integer_passed(lapacke->width, x->n)))
        return stats_is_kept() ? count_and_invoke(lapacke, symbol, x) : invoke(lapacke, symbol, x);
    return intercept_in_full(symbol, call_site, x, settings);
}
