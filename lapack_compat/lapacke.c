/* LAPACKE's names. Matrices by rows go to the devices as they are. */
#include "base/nan.h"
#include "front/provider/forward.h"
#include "front/provider/provider_cache.h"
#include "front/serve.h"
#include "lapack_compat/exports.h"
#include "routine/arguments.h"

#include <link.h>
#include <math.h>
#include <stdlib.h>

enum { LAPACKE_NO_WORKSPACE = -1010, LAPACKE_NO_ROOM_TO_TRANSPOSE = -1011 };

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

struct shortcut shortcut_lapacke(const struct symbol *symbol, const void *call_site, int64_t m,
                                 int64_t n, int64_t nrhs, const void *a)
{
    const struct provider *lapacke = provider_cached(symbol, real_call_site(call_site));
    if (!lapacke)
        return (struct shortcut){0};
    const bool is_wide = lapacke->width == WIDTH_64;
    n = is_wide ? n : (int32_t)n;
    if (!is_tiny(lapacke->tiny, is_wide ? m : (int32_t)m, n) &&
        !solve_is_tiny(lapacke->tiny, n, is_wide ? nrhs : (int32_t)nrhs))
        return (struct shortcut){0};
    last_invoked = lapacke->function;
    return shortcut_to(lapacke, a);
}

/* In place of a LAPACKE, the switch is its environment variable. */
static bool checks_for_nan(const struct provider *lapacke)
{
    if (lapacke->symbol.variant != VARIANT_LAPACKE)
        return false;
    if (lapacke->function)
        return !lapacke->get_nancheck || lapacke->get_nancheck();
    const char *value = getenv("LAPACKE_NANCHECK"); /* NOLINT(concurrency-mt-unsafe) */
    return !value || strtol(value, NULL, 10) != 0;
}

/* LAPACKE looks before it has checked any size, and no further than the leading dimension. */
static bool shows_nan(struct region a)
{
    a = region_as_stored(a);
    a.view.rows = min64(a.view.rows, a.view.ld);
    if (!a.view.data || a.view.rows <= 0 || view_is_too_large(a.view) || (int)a.uplo < 0 ||
        (int)a.diag < 0)
        return false;
    for (int64_t j = 0; a.uplo != UPLO_GENERAL && j < a.view.cols; j++)
        if (holds_nan(region_column(a, j)))
            return true;
    return a.uplo == UPLO_GENERAL && holds_nan(a.view);
}

static int position_of_nan(struct call_record *record, const struct provider *lapacke,
                           const struct signature *signature)
{
    const struct call *call = record->call;
    int argument = 0;
    for (int name = 0; name < MATRIX_OPERANDS && !argument; name++)
        if (call->operand[name].access & ACCESS_READ && checks_for_nan(lapacke) &&
            shows_nan(operand_region(&call->operand[name])))
            argument = ARGUMENT_ARRAY + name;
    if (!argument && isnan(call->anorm) && checks_for_nan(lapacke))
        argument = ARGUMENT_ANORM;
    if (!argument)
        return 0;
    record->reason = REASON_BAD_ARGUMENT;
    record->detail = "LAPACKE refuses NaN";
    return signature->position[argument];
}

static int position_of_short_rows(const struct call *call, const struct signature *signature)
{
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct view a = call->operand[name].view;
        if (a.by_rows && a.ld < a.cols)
            return signature->position[ARGUMENT_LD + name];
    }
    return 0;
}

static void run_before_lapacke(struct call_record *record, const struct provider *lapacke,
                               struct arguments given)
{
    if (!layout_is_known(given))
        record->reason = REASON_BAD_ARGUMENT;
    else if (!serve_screen(record, given.signature) && serve_decide(record, true))
        position_of_nan(record, lapacke, given.signature);
    last_invoked = lapacke->function;
    if (!serve_call(record, true))
        forward_recorded(record, lapacke, &given);
}

/* LAPACKE itself refuses some arguments. The rest are for the Fortran routine's xerbla, and their
 * positions then lack the layout. */
static int64_t run_without_lapacke(struct call_record *record, const struct provider *absent,
                                   struct arguments given)
{
    const struct call *call = record->call;
    int position = layout_is_known(given) ? position_of_nan(record, absent, given.signature) : 1;
    if (!position)
        position = position_of_short_rows(call, given.signature);
    if (position) {
        record_refusal(record, REASON_BAD_ARGUMENT, -position);
        return record->info;
    }
    serve_screen(record, given.signature);
    if (serve_call(record, true))
        return record->info;
    const struct symbol symbol = symbol_in_fortran(absent->symbol);
    const struct provider fortran =
        provider_for(&symbol, record->call_site, record->settings->lapack);
    forward_recorded(record, &fortran, NULL);
    if (record->info == LUGE_ERROR_NO_MEMORY)
        record_refusal(record, REASON_NO_MEMORY,
                       call->a.view.by_rows ? LAPACKE_NO_ROOM_TO_TRANSPOSE : LAPACKE_NO_WORKSPACE);
    return record->info < 0 && record->info > -1000 ? record->info - 1 : record->info;
}

union value serve_lapacke(const struct symbol *symbol, const void *call_site,
                          const union value *words)
{
    call_site = real_call_site(call_site);
    struct caller_state caller;
    caller_state_save(&caller);
    const struct provider lapacke = provider_of_caller(symbol, call_site);
    const struct arguments given = {symbol_signature(symbol), words, lapacke.caller_width};
    struct call call = call_from_arguments(symbol->routine, &scalars[symbol->precision], given);
    union value value = {0};
    serve_value_in(&call, &value, &lapacke);

    int64_t info = 0;
    if (lapacke.function && reentry_is_inner(&lapacke, call.a.view.data)) {
        last_invoked = lapacke.function;
        info = forward(&call, &lapacke, &given, &caller);
    } else {
        struct call_record record;
        serve_begin(&record, &call, &caller, call_site);
        if (lapacke.function)
            run_before_lapacke(&record, &lapacke, given);
        info = lapacke.function ? record.info : run_without_lapacke(&record, &lapacke, given);
        serve_end(&record);
    }
    if (!call_row(&call)->is_function)
        value.integer = info;
    else if (info < 0)
        scalar_store(call.result.view.type, &value, (double)info);
    caller_state_restore(&caller);
    return value;
}
