/* LAPACK's own names, and BLAS's and CBLAS's, which are served alike. */
#include "base/nan.h"
#include "front/context.h"
#include "front/provider/forward.h"
#include "front/provider/provider_cache.h"
#include "front/serve.h"
#include "lapack_compat/blas.h"
#include "lapack_compat/exports.h"

static inline bool may_crash_provider(const struct symbol *symbol, const void *a, int64_t n)
{
    const enum precision p = symbol->precision;
    const bool is_double = p == PRECISION_D || p == PRECISION_Z;
    return routine_rows[symbol->routine].crashes_lapack_on_nan && a && n > 0 &&
           (p >= PRECISION_C ? run_holds_nan(a, 2, is_double) : run_holds_nan(a, 1, is_double));
}

struct shortcut shortcut_fortran(const struct symbol *symbol, const void *call_site, const void *m,
                                 const void *n, const void *nrhs, const void *a)
{
    const struct provider *provider = provider_cached(symbol, call_site);
    if (!provider)
        return (struct shortcut){0};
    const int64_t rows = integer_load(provider->width, m, 0);
    if (!(is_tiny(provider->tiny, rows, integer_load(provider->width, n, 0)) ||
          (nrhs && solve_is_tiny(provider->tiny, rows, integer_load(provider->width, nrhs, 0)))) ||
        may_crash_provider(symbol, a, rows))
        return (struct shortcut){0};
    return shortcut_to(provider, a);
}

/* What runs as a batch has luge's own loop to fall back on, which spares converting the call. */
static void decide_and_run(struct call_record *record, const struct provider *provider,
                           struct arguments given)
{
    const struct call *call = record->call;
    const int bad = serve_screen(record, given.signature);
    if (!layout_is_known(given))
        record->reason = REASON_BAD_ARGUMENT;
    const bool can_forward = !call_runs_as_batch(call) ||
                             (provider_takes_as_given(provider) &&
                              !may_crash_provider(&provider->symbol, call->a.view.data, call->n));
    if (bad && !can_forward)
        record_failure(record, -bad);
    else if (bad || !serve_call(record, can_forward))
        forward_recorded(record, provider, &given);
}

union value serve_fortran(const struct symbol *symbol, const void *call_site,
                          const union value *words)
{
    struct caller_state caller;
    caller_state_save(&caller);
    const struct provider provider = provider_of_caller(symbol, call_site);
    const struct arguments given = {symbol_signature(symbol), words, provider.caller_width};
    struct call call = call_from_arguments(symbol->routine, &scalars[symbol->precision], given);
    union value value = {0};
    serve_value_in(&call, &value, &provider);

    int64_t info = LUGE_ERROR_NO_LAPACK;
    /* Of the products that a LAPACK makes, only those that could gain are calls of their own. */
    const bool is_lapacks_tiny = provider.is_called_by_lapack && call_row(&call)->is_blas &&
                                 call_is_tiny(&call, context_settings(NULL));
    if (is_lapacks_tiny || reentry_is_inner(&provider, call.a.view.data))
        info = forward(&call, &provider, &given, &caller);
    if (info < -1000) { /* an inner call that cannot be passed on is an error like any other */
        struct call_record record;
        serve_begin(&record, &call, &caller, call_site);
        decide_and_run(&record, &provider, given);
        serve_end(&record);
        info = record.info;
    }
    void *callers_info = argument_pointer(given, ARGUMENT_ARRAY + OPERAND_INFO);
    if (callers_info)
        integer_store(given.width, callers_info, 0, info);
    caller_state_restore(&caller);
    return value;
}

const struct blas_entries BLAS_ENTRIES = {serve_fortran,   bare_resolve, provider_chains,
                                          &probes_running, &stats_shm,   stats_tiny};
