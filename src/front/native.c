#include "front/serve.h"

#include "front/context.h"
#include "front/dispatch.h"
#include "front/locate.h"
#include "routine/arguments.h"

bool serve_locate(struct call_record *record, const struct signature *signature)
{
    struct call *call = record->call;
    for (int name = 0; call_is_empty(call) && name < OPERAND_RESULT; name++)
        call->operand[name].view.data = NULL; /* they need not exist */
    if (!call_measure(call)) {
        record_refusal(record, REASON_TOO_LARGE, LUGE_ERROR_TOO_LARGE);
        return false;
    }
    call_locate(call);
    int bad = call_null_entry(call, signature);
    if (!bad)
        bad = call_stray_argument(call, signature);
    if (bad)
        record_refusal(record, REASON_BAD_ARGUMENT, -bad);
    else if (!call->is_batch && !call_has_regular_pivots(call))
        record_refusal(record, REASON_BAD_PIVOTS, -call_pivots_position(call));
    call->is_async = call->is_batch && call->stream && call_is_resident(call);
    return !record->has_info;
}

int serve_native(const luge_context *context, const struct symbol *symbol, const void *call_site,
                 const union value *words)
{
    struct caller_state caller;
    caller_state_save(&caller);
    const struct arguments given = {symbol_signature(symbol), words, WIDTH_64};
    struct call call = call_from_arguments(symbol->routine, &scalars[symbol->precision], given);
    call.stream = context_stream(context);
    struct call_record record;
    record_begin(&record, &call, context_settings(context), &caller, call_site);
    const int bad = call_bad_argument(&call, given.signature);
    const bool has_answer = call.is_batch ? call.count > 0 : call.result.access;
    if (bad) {
        record_refusal(&record, REASON_BAD_ARGUMENT, -bad);
    } else if (call.count == 0 || (call_is_empty(&call) && !has_answer)) {
        record.reason = REASON_EMPTY;
        record_result(&record, 0);
    } else if (serve_locate(&record, given.signature)) {
        if (dispatch_decide(&record))
            dispatch_run(&record);
        if (record.route == ROUTE_FORWARDED)
            cpu_route_run(&record);
    }
    record_log(&record);
    caller_state_restore(&caller);
    return (int)record.info;
}
