/* LAPACK's own names. */
#include "base/nan.h"
#include "front/context.h"
#include "front/provider/forward.h"
#include "front/provider/provider_cache.h"
#include "front/serve.h"
#include "lapack_compat/exports.h"

static bool may_crash_provider(const struct symbol *symbol, struct arguments given)
{
    if (!routine_rows[symbol->routine].crashes_lapack_on_nan)
        return false;
    const struct scalar *type = &scalars[symbol->precision];
    const char *a = argument_pointer(given, ARGUMENT_ARRAY + OPERAND_A);
    const int64_t n = argument_integer(given, ARGUMENT_N);
    return a && n > 0 && argument_integer(given, ARGUMENT_LD + OPERAND_A) >= n &&
           run_holds_nan(a, type->components, type->is_double);
}

/* What runs as a batch has luge's own loop to fall back on, which spares converting the call. */
static void decide_and_run(struct call_record *record, const struct provider *provider,
                           struct arguments given)
{
    const int bad = serve_screen(record, given.signature);
    const bool can_forward =
        !call_runs_as_batch(record->call) ||
        (provider_takes_as_given(provider) && !may_crash_provider(&provider->symbol, given));
    if (bad && !can_forward) {
        record_failure(record, -bad);
    } else if (bad || !serve_call(record, can_forward)) {
        forward_recorded(record, provider, &given);
    }
}

/* Apart, so that tiny calls do not pay for its stack frame. */
__attribute__((noinline)) static union value
serve_in_full(const struct symbol *symbol, const void *call_site, const union value *words)
{
    struct caller_state caller;
    caller_state_save(&caller);
    const struct provider provider = provider_of_caller(symbol, call_site);
    const struct arguments given = {symbol_signature(symbol), words, provider.caller_width};
    struct call call = call_from_arguments(symbol->routine, &scalars[symbol->precision], given);
    union value value = {0};
    serve_value_in(&call, &value, &provider);

    int64_t info = LUGE_ERROR_NO_LAPACK;
    if (reentry_is_inner(&provider, call.a.view.data))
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

union value serve_fortran(const struct symbol *symbol, const void *call_site,
                          const union value *words)
{
    const struct provider *provider = provider_cached(symbol, call_site);
    if (provider && provider->width == provider->caller_width) {
        const struct arguments given = {symbol_signature(symbol), words, provider->width};
        if (serve_is_tiny(symbol, given) && !may_crash_provider(symbol, given))
            return forward_tiny(provider, given);
    }
    return serve_in_full(symbol, call_site, words);
}
