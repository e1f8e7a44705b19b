#include "front/serve.h"

#include "front/context.h"
#include "front/dispatch.h"
#include "front/locate.h"
#include "front/report/log.h"
#include "routine/arguments.h"
#include "routine/stand_in.h"

void serve_value_in(struct call *call, union value *value, const struct provider *provider)
{
    if (!call_row(call)->is_function)
        return;
    call->result.view.data = (char *)value;
    if (provider->returns_double)
        call->result.view.type = &scalars[PRECISION_D];
}

void serve_begin(struct call_record *record, struct call *call, struct caller_state *caller,
                 const void *call_site)
{
    record_begin(record, call, context_settings(NULL), caller, call_site);
    record->errors_are_fatal = true;
}

int serve_screen(struct call_record *record, const struct signature *signature)
{
    const int bad = call_bad_argument(record->call, signature);
    if (bad || call_is_query(record->call))
        record->reason = bad ? REASON_BAD_ARGUMENT : REASON_QUERY;
    return bad;
}

bool serve_decide(struct call_record *record, bool can_forward)
{
    struct call *call = record->call;
    if (record->is_decided || record->reason != REASON_NONE)
        return record->reason == REASON_NONE;
    record->is_decided = true;
    record->baseline =
        can_forward && call_pivots_fully(call) ? BASELINE_LAPACK_GETC2 : BASELINE_LOOP;
    const bool fits = call_measure(call);
    if (call->count == 0 || call_is_empty(call))
        record->reason = REASON_EMPTY;
    else if (!fits)
        record->reason = REASON_TOO_LARGE;
    else if (dispatch_decide(record) && can_forward && !call_has_regular_pivots(call))
        record->reason = REASON_BAD_PIVOTS;
    return record->reason == REASON_NONE;
}

static void run(struct call_record *record, bool can_forward)
{
    struct call *call = record->call;
    /* Pinned arrays need no staging. */
    if (record->reason == REASON_NONE && record->is_for_devices &&
        !call_locate_unless_managed(call))
        dispatch_give_up(record, REASON_NO_DEVICE,
                         "an array is in managed memory that the CPU and the GPU cannot share");
    if (record->reason == REASON_NONE)
        dispatch_run(record);
    if (record->route == ROUTE_FORWARDED && !(can_forward && record->outcome.finished == 0))
        cpu_route_run(record);
}

static void run_narrowed(struct call_record *record, bool can_forward)
{
    struct call *given = record->call;
    struct stand_in narrow;
    if (stand_in_open(&narrow, given, WIDTH_32, false)) {
        record->call = &narrow.call;
        run(record, can_forward);
        record->call = given;
    } else {
        if (record->reason == REASON_NONE)
            dispatch_give_up(record, REASON_NO_MEMORY, NULL);
        if (record->route == ROUTE_FORWARDED && !can_forward)
            record_failure(record, LUGE_ERROR_NO_MEMORY);
    }
    stand_in_close(&narrow, record->has_info && record->route != ROUTE_FAILED);
}

bool serve_call(struct call_record *record, bool can_forward)
{
    const struct call *call = record->call;
    if (!serve_decide(record, can_forward) && can_forward)
        return record->has_info;
    if (record->reason == REASON_EMPTY) {
        batch_set_info(call, 0);
        record_result(record, 0);
    } else if (record->reason == REASON_TOO_LARGE) {
        record_failure(record, LUGE_ERROR_TOO_LARGE);
    } else if (stand_in_is_needed(call, WIDTH_32, false)) {
        run_narrowed(record, can_forward);
    } else {
        run(record, can_forward);
    }
    return record->has_info;
}

void serve_end(const struct call_record *record)
{
    const struct call *call = record->call;
    const bool is_answered = record->reason == REASON_QUERY && record->info == 0;
    const bool has_run = record->route == ROUTE_DEVICE || record->route == ROUTE_CPU;
    if (call->work && call->lwork != 0 && (is_answered || has_run))
        call_report_workspace(call, is_answered && record->provider);
    if (!record->is_logged || record_is_fatal(record))
        record_log(record);
    if (!record_is_fatal(record))
        return;
    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    record_append_error(&line, record);
    fatal_end(&line);
}
