#include "lapack_compat/intercept.h"

#include "front/context.h"
#include "front/dispatch.h"
#include "front/fatal.h"
#include "front/locate.h"
#include "front/provider/forward.h"
#include "front/provider/provider_cache.h"
#include "front/provider/reentry.h"
#include "front/report/stats_tiny.h"
#include "lapack_compat/workspace.h"
#include "model/offload.h"
#include "routine/arguments.h"

#include <stdlib.h>

static struct call call_from(const struct symbol *symbol, const struct forwarding *given)
{
    const struct lapack_arguments *x = given->arguments;
    const struct scalar *type = &scalars[symbol->precision];
    const int64_t n = integer_argument(given->width, x->n);
    const int64_t m = x->m ? integer_argument(given->width, x->m) : n;
    struct call call = {
        .routine = symbol->routine,
        .a = view_of(type, x->a, m, n, integer_argument(given->width, x->lda)),
        .pivots = x->ipiv, /* of the caller's width until offload() */
    };
    if (routine_solves(call.routine))
        call.b = view_of(type, x->b, n, integer_argument(given->width, x->nrhs),
                         integer_argument(given->width, x->ldb));
    return call;
}

/* Reads what struct call does not hold, trans and lwork, and finds the calls that are no work. */
static enum reason screen(struct call *call, const struct forwarding *given)
{
    const struct lapack_arguments *x = given->arguments;
    const int64_t lwork = integer_argument(given->width, x->lwork);
    if (lwork == -1 && call->a.cols >= 0 && call->a.ld >= max64(1, call->a.cols))
        return REASON_QUERY; /* whose arrays may be null */
    if (x->trans && !trans_from_letter(*x->trans, &call->trans))
        return REASON_BAD_ARGUMENT;
    if (call_bad_argument(call) || (x->lwork && lwork < max64(1, call->a.cols)))
        return REASON_BAD_ARGUMENT;
    return REASON_NONE;
}

static void offload_with_wide_pivots(struct call *call, int64_t *wide, struct call_record *record)
{
    const int64_t count = min64(call->a.rows, call->a.cols);
    int32_t *narrow = calloc((size_t)count, sizeof *narrow);
    if (!narrow) {
        dispatch_give_up(record, REASON_NO_MEMORY, NULL);
        return;
    }
    if (routine_reads_pivots(call->routine))
        for (int64_t i = 0; i < count; i++)
            narrow[i] = (int32_t)wide[i];
    call->pivots = narrow;
    dispatch_run(record);
    call->pivots = NULL;
    if (record->route == ROUTE_DEVICE && routine_writes_pivots(call->routine))
        for (int64_t i = 0; i < count; i++)
            wide[i] = narrow[i];
    free(narrow);
}

static void offload(struct call *call, const struct forwarding *given, struct call_record *record)
{
    if (!call_locate_unless_managed(call)) /* pinned arrays need no staging */
        dispatch_give_up(record, REASON_NO_DEVICE, LOCATE_IS_MANAGED);
    else if (routine_reads_pivots(call->routine) &&
             !integers_are_regular_pivots(given->pivot_width, given->arguments->ipiv, call->a.cols))
        record->reason = REASON_BAD_PIVOTS;
    else if (given->pivot_width == WIDTH_64)
        offload_with_wide_pivots(call, given->arguments->ipiv, record);
    else
        dispatch_run(record);
}

static void run_valid_call(struct call *call, const struct forwarding *given,
                           struct caller_state *caller, struct call_record *record)
{
    const struct lapack_arguments *x = given->arguments;
    if (record->reason == REASON_NONE && dispatch_decide(record))
        offload(call, given, record);
    if (record->route == ROUTE_FORWARDED)
        forward_recorded(given, caller, record);
    else
        integer_store(given->width, x->info, 0, record->info);

    const bool answer_is_short =
        record->reason == REASON_QUERY && record->info == 0 && workspace_is_short(call->a, x->work);
    if (answer_is_short || (x->work && record->route == ROUTE_DEVICE))
        report_workspace(call->a, x->work);
}

void intercept_decide_and_run(const struct symbol *symbol, const struct forwarding *given,
                              const struct settings *settings, struct caller_state *caller)
{
    struct call call = call_from(symbol, given);
    struct call_record record = fatal_record_begin(&call, settings);
    record.reason = screen(&call, given);
    if (record.reason == REASON_BAD_ARGUMENT && given->provider.function) {
        /* Logged first, because the program's xerbla may never return. */
        record.provider = given->provider.path;
        record.found_by = given->provider.found_by;
        record_log(&record);
        forward_recorded(given, caller, &record);
        if (!record_is_fatal(&record))
            return;
    } else {
        run_valid_call(&call, given, caller, &record);
    }
    fatal_record_log(&record);
}

/* Apart, so that tiny calls do not pay for its stack frame. */
__attribute__((noinline)) static void intercept_in_full(const struct symbol *symbol,
                                                        const void *call_site,
                                                        const struct lapack_arguments *arguments,
                                                        const struct settings *settings)
{
    struct caller_state caller;
    caller_state_save(&caller);
    const struct provider provider = provider_of_caller(symbol, call_site);
    const struct forwarding given = {provider, symbol->routine, arguments, provider.caller_width,
                                     provider.caller_width};
    /* An inner call that cannot be passed on is an error like any other. */
    if (!reentry_is_inner(&provider, arguments->a, arguments->ipiv) ||
        forward(&given, &caller) < -1000)
        intercept_decide_and_run(symbol, &given, settings, &caller);
    caller_state_restore(&caller);
}

__attribute__((noinline)) static void count_and_pass_on(const struct symbol *symbol,
                                                        const struct provider *provider,
                                                        const struct lapack_arguments *x)
{
    const bool is_outer = !reentry_is_inner(provider, x->a, x->ipiv);
    if (is_outer) {
        stats_tiny(symbol->precision, routine_form(symbol->routine, PIVOTING_PARTIAL, false));
        reentry_enter(provider, x->a);
    }
    provider_invoke(provider, symbol->routine, x);
    if (is_outer)
        reentry_leave();
}

static bool can_pass_straight_on(const struct provider *provider, const struct lapack_arguments *x,
                                 const struct settings *settings)
{
    if (!provider || provider->width != provider->caller_width || settings->log[0])
        return false;
    const int64_t n = integer_load(provider->width, x->n, 0);
    const int64_t m = x->m ? integer_load(provider->width, x->m, 0) : n;
    return offload_is_out_of_question(settings, m, n);
}

void intercept(const struct symbol *symbol, const void *call_site,
               const struct lapack_arguments *arguments)
{
    const struct settings *settings = context_settings(NULL);
    const struct provider *provider = provider_cached(symbol, call_site);
    if (!can_pass_straight_on(provider, arguments, settings))
        intercept_in_full(symbol, call_site, arguments, settings);
    else if (stats_is_kept())
        count_and_pass_on(symbol, provider, arguments);
    else
        provider_invoke(provider, symbol->routine, arguments);
}
