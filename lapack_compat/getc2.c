#include "lapack_compat/getc2.h"

#include "front/context.h"
#include "front/fatal.h"
#include "front/provider/probe.h"
#include "front/provider/provider_cache.h"
#include "front/report/stats_tiny.h"
#include "lapack_compat/named_batch.h"
#include "lapack_compat/nan.h"
#include "routine/batch_arguments.h"

static struct view matrix_of(const struct symbol *symbol, enum integer_width width,
                             const struct getc2_arguments *x)
{
    const int64_t n = integer_load(width, x->n, 0);
    return view_of(&scalars[symbol->precision], x->a, n, n, integer_load(width, x->lda, 0));
}

static void invoke(const struct provider *provider, const struct getc2_arguments *x)
{
    typedef void getc2(const void *, void *, const void *, void *, void *, void *);
    ((getc2 *)provider->function)(x->n, x->a, x->lda, x->ipiv, x->jpiv, x->info);
}

/* Where every element is NaN, the reference ?getc2 swaps by an index that it never set. */
static bool may_crash_provider(struct view a)
{
    return a.rows > 0 && run_holds_nan(a.data, a.type->components, a.type->is_double);
}

static int position_of(enum argument argument)
{
    static const int positions[ARGUMENT_END] = {
        [ARGUMENT_M] = 1,    [ARGUMENT_A] = 2,    [ARGUMENT_LDA] = 3,
        [ARGUMENT_IPIV] = 4, [ARGUMENT_JPIV] = 5, [ARGUMENT_INFO] = 6};
    return positions[argument];
}

static struct batch batch_of(struct view a, const struct getc2_arguments *x)
{
    return (struct batch){.routine = ROUTINE_GETRF,
                          .pivoting = PIVOTING_GETC2,
                          .type = a.type,
                          .count = 1,
                          .rows = a.rows,
                          .cols = a.cols,
                          .a = {.data = a.data, .ld = a.ld},
                          .row_pivots = {.data = x->ipiv},
                          .col_pivots = {.data = x->jpiv},
                          .info = {.data = x->info}};
}

/* False if the call is for the provider. LAPACK checks no argument, so odd ones are its business.
 */
static bool run(struct named_batch *given, struct view a, struct call_record *record,
                struct caller_state *caller)
{
    const enum argument bad = batch_bad_argument(&given->batch);
    if (bad) {
        record->reason = REASON_BAD_ARGUMENT;
        if (!given->can_forward)
            named_batch_fail(record, REASON_BAD_ARGUMENT, -position_of(bad), given->width,
                             given->batch.info.data, 1);
        return !given->can_forward;
    }
    record->rival = given->can_forward ? RIVAL_LAPACK_GETC2 : RIVAL_LOOP;
    if (named_batch_run(given, record, caller))
        return true;
    if (record->reason == REASON_TOO_LARGE || !may_crash_provider(a))
        return false;
    given->can_forward = false;
    return named_batch_run(given, record, caller);
}

static void decide_and_run(const struct provider *provider, const void *call_site,
                           const struct getc2_arguments *x, const struct settings *settings,
                           struct caller_state *caller)
{
    const struct view a = matrix_of(&provider->symbol, provider->caller_width, x);
    struct named_batch given = {batch_of(a, x), provider->caller_width,
                                provider_takes_as_given(provider), call_site};
    const struct call shape = batch_shape(&given.batch);
    struct call_record record = fatal_record_begin(&shape, settings);
    record.batch = &given.batch;
    record.is_single = true;
    if (!run(&given, a, &record, caller)) {
        record.provider = provider->path;
        record.found_by = provider->found_by;
        caller_state_restore(caller);
        invoke(provider, x);
        caller_state_save(caller);
    }
    if (record.route != ROUTE_FAILED)
        record_result(&record, integer_argument(given.width, x->info));
    fatal_record_log(&record);
}

/* Apart, so that tiny calls do not pay for its stack frame. */
__attribute__((noinline)) static void intercept_in_full(const struct symbol *symbol,
                                                        const void *call_site,
                                                        const struct getc2_arguments *x,
                                                        const struct settings *settings)
{
    struct caller_state caller;
    caller_state_save(&caller);
    const struct provider provider = provider_of_caller(symbol, call_site);
    if (probe_current && provider.function)
        invoke(&provider, x);
    else
        decide_and_run(&provider, call_site, x, settings, &caller);
    caller_state_restore(&caller);
}

static bool can_pass_straight_on(const struct symbol *symbol, const struct provider *provider,
                                 const struct getc2_arguments *x, const struct settings *settings)
{
    if (!provider || !provider_takes_as_given(provider) || settings->log[0])
        return false;
    const struct view a = matrix_of(symbol, provider->width, x);
    return offload_getc2_is_out_of_question(settings, a.rows) && a.data && a.ld >= a.rows &&
           !may_crash_provider(a);
}

void intercept_getc2(const struct symbol *symbol, const void *call_site,
                     const struct getc2_arguments *arguments)
{
    const struct settings *settings = context_settings(NULL);
    const struct provider *provider = provider_cached(symbol, call_site);
    if (!can_pass_straight_on(symbol, provider, arguments, settings)) {
        intercept_in_full(symbol, call_site, arguments, settings);
        return;
    }
    if (stats_is_kept())
        stats_tiny(symbol->precision, routine_form(ROUTINE_GETRF, PIVOTING_GETC2, false));
    invoke(provider, arguments);
}
