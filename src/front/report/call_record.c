#include "front/report/call_record.h"

#include "front/report/stats.h"
#include "luge.h"
#include "os/clock.h"
#include "routine/signature.h"

#include <inttypes.h>
#include <unistd.h>

void record_begin(struct call_record *record, struct call *call, const struct settings *settings,
                  struct caller_state *caller, const void *call_site)
{
    *record = (struct call_record){
        .call = call,
        .caller = caller,
        .call_site = call_site,
        .settings = settings,
        .started = settings->log[0] || stats_is_kept() ? clock_seconds() : 0,
        .route = ROUTE_FORWARDED,
    };
    if (!call->is_batch && call_runs_as_batch(call)) {
        call_add_operand(call, OPERAND_INFO);
        call->info.view.data = (char *)&record->single_info;
    }
    if (stats_is_kept())
        stats_begin(record);
}

void record_result(struct call_record *record, int64_t info)
{
    record->has_info = true;
    record->info = info;
}

void record_refusal(struct call_record *record, enum reason reason, int result)
{
    record->route = ROUTE_FAILED;
    record->reason = reason;
    record_result(record, result);
}

static void append_word(struct text *line, const char *key, const char *value)
{
    if (!value || !value[0])
        return;
    text_append(line, " %s=", key);
    text_append_word(line, value);
}

static void append_integer(struct text *line, const char *key, int64_t value)
{
    text_append(line, " %s=%" PRId64, key, value);
}

static void append_call(struct text *line, const struct call_record *record)
{
    const struct call *call = record->call;
    text_append_routine(line, call->routine, call->type->precision, record_form(record));
    append_integer(line, "m", call->m);
    append_integer(line, "n", call->n);
}

/* Wrong arguments lie above luge's errors, and LAPACKE's own below. */
bool record_is_fatal(const struct call_record *record)
{
    return record->errors_are_fatal && record->route == ROUTE_FAILED && record->info < -1000 &&
           record->info > -1010;
}

void record_append_error(struct text *line, const struct call_record *record)
{
    text_append(line, "luge: error in ");
    append_call(line, record);
    text_append(line, ": %s:", luge_strerror((int)record->info));
    append_word(line, "reason", reason_name(record->reason));
    append_word(line, "detail", record->detail);
}

void record_failure(struct call_record *record, int error)
{
    record->route = ROUTE_FAILED;
    record_result(record, error);
    if (record_is_fatal(record))
        return;
    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    record_append_error(&line, record);
    text_write_line(&line, STDERR_FILENO);
}

static void append_outcome(struct text *line, const struct outcome *outcome)
{
    append_word(line, "backend", outcome->backend);
    append_integer(line, "devices", outcome->devices);
    append_integer(line, "block", outcome->block);
    append_integer(line, "slabs", outcome->slabs);
    append_integer(line, "device_bytes", outcome->device_bytes);
    append_word(line, "panel", outcome->panel);
    text_append(line, " steal=");
    text_append_decimal(line, outcome->steal, 6);
    append_word(line, "method", outcome->method);
    append_word(line, "guard", outcome->guard);
    for (int g = 0; g < outcome->gpus; g++)
        text_append(line, g == 0 ? " gpus=%d" : ",%d", outcome->gpu[g]);
    append_word(line, "tuning", outcome->tuning);
    if (outcome->green) {
        append_word(line, "green", outcome->green);
        text_append(line, " cpu_speed=");
        text_append_decimal(line, outcome->cpu_speed, 2);
    }
}

static void append_result(struct text *line, const struct call_record *record, double seconds)
{
    append_integer(line, "info", record->info);
    text_append(line, " seconds=");
    text_append_decimal(line, seconds, 6);
    const bool computed = record->info >= 0 && record->reason != REASON_QUERY;
    if (computed && seconds > 0) {
        text_append(line, " gflops=");
        text_append_decimal(
            line, 1e-9 * (double)record->call->count * call_flops(record->call) / seconds, 3);
    }
}

void record_log(const struct call_record *record)
{
    if (stats_is_kept())
        stats_end(record);
    if (!record->settings->log[0])
        return;
    const struct call *call = record->call;
    const double seconds = clock_seconds() - record->started;

    char buffer[LINE_SIZE];
    struct text line = text_in(buffer, sizeof buffer);
    text_append(&line, "luge: routine=");
    append_call(&line, record);
    append_word(&line, "route", route_name(record->route));
    if (record->route == ROUTE_CPU)
        append_integer(&line, "threads", record->threads);
    append_word(&line, "reason", reason_name(record->reason));
    if (call->is_batch)
        append_integer(&line, "count", call->count);
    if (record->route != ROUTE_DEVICE && record->outcome.finished > 0)
        append_integer(&line, "finished", record->outcome.finished);
    if (call_row(call)->product)
        append_integer(&line, "k", call->k);
    if (call_takes_nrhs(call))
        append_integer(&line, "nrhs", call->nrhs);
    static const char *const options[OPTION_COUNT] = {"side",   "uplo", "trans",
                                                      "transb", "diag", "norm"};
    for (int option = 0; option < OPTION_COUNT; option++)
        if (call_row(call)->takes[option] && record->reason != REASON_BAD_ARGUMENT)
            text_append(&line, " %s=%c", options[option],
                        option_letter(option, call->option[option]));
    if (record->is_distributed)
        append_integer(&line, "ranks", record->ranks);
    if (record->is_distributed && record->route == ROUTE_DEVICE && record->root < 0)
        append_word(&line, "method", "cusolvermp");
    else if (record->is_distributed && record->route == ROUTE_DEVICE)
        append_integer(&line, "root", record->root);
    if (record->route == ROUTE_DEVICE && record->outcome.backend)
        append_outcome(&line, &record->outcome);
    if (record->has_info)
        append_result(&line, record, seconds);
    log_append_process(&line);
    append_word(&line, "provider", record->provider);
    append_word(&line, "found_by", record->found_by);
    append_word(&line, "detail", record->detail);
    log_call(record->settings->log, &line, record->route, seconds);
}
