#include "front/dispatch.h"

#include "base/arguments.h"
#include "front/engine_loader.h"
#include "front/findings.h"
#include "lapack_compat/provider.h"
#include "luge.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static pthread_once_t guess_once = PTHREAD_ONCE_INIT;
static struct machine guess;

/* What a running engine would have saved so far. Once that would have paid for starting it, it is
 * started: the program then never loses more than twice the start-up, however it goes on. */
static _Atomic int64_t forgone_nanoseconds;
static atomic_bool startup_is_paid;

static void make_guess(void)
{
    guess = machine_assumed();
}

static const struct machine *machine_for(const struct device_list *devices)
{
    const struct finding *finding = finding_for(devices);
    if (finding)
        return &finding->machine;
    pthread_once(&guess_once, make_guess);
    return &guess;
}

static double startup_left(void)
{
    const double left = offload_startup_seconds - 1e-9 * (double)forgone_nanoseconds;
    return startup_is_paid || left < 0 ? 0 : left;
}

bool dispatch_decide(struct record *record)
{
    const struct call *call = record->call;
    const struct settings *settings = record->settings;
    const struct machine *machine = machine_for(&settings->devices);
    if (call_is_empty(call)) {
        record->reason = REASON_EMPTY;
    } else if (call_is_too_large(call)) {
        record->reason = REASON_TOO_LARGE;
    } else if (settings->devices.kind == DEVICES_NONE) {
        record->reason = REASON_DISABLED;
        if (call_card(call) >= 0)
            record_failure(record, LUGE_ERROR_NOT_OFFLOADED);
    } else if (settings->devices.kind == DEVICES_HOST && call_card(call) >= 0) {
        dispatch_give_up(record, REASON_NO_DEVICE, "host devices cannot reach arrays on a GPU");
    } else if (call_card(call) < 0 &&
               !offload_is_worthwhile(call, settings, machine, startup_left())) {
        record->reason = REASON_SMALL;
        if (offload_is_worthwhile(call, settings, machine, 0)) {
            forgone_nanoseconds += (int64_t)(1e9 * offload_saving(call, machine));
            record->detail = "not yet worth starting the engine";
        }
    }
    return record->reason == REASON_NONE;
}

void dispatch_give_up(struct record *record, enum reason reason, const char *detail)
{
    record->reason = reason;
    record->detail = detail;
    if (record->settings->strict || call_card(record->call) >= 0) /* the CPU cannot reach those */
        record_failure(record, LUGE_ERROR_NOT_OFFLOADED);
}

static enum reason reason_for(enum status status)
{
    switch (status) {
    case STATUS_NO_DEVICE:
        return REASON_NO_DEVICE;
    case STATUS_NO_MEMORY:
        return REASON_NO_MEMORY;
    case STATUS_NO_THREADS:
        return REASON_NO_THREADS;
    default:
        return REASON_DEVICE_FAILED;
    }
}

/* A CUDA error sticks to the process. Shortages pass, and host devices start afresh. */
static void remember_if_lasting(const struct device_list *devices, const struct outcome *failure)
{
    const bool sticks = failure->status == STATUS_DEVICE_FAILED && devices->kind != DEVICES_HOST;
    if (failure->status != STATUS_NO_DEVICE && !sticks)
        return;
    struct finding finding = {*devices, failure->status, "", *machine_for(devices)};
    memcpy(finding.detail, failure->detail, sizeof finding.detail);
    finding_keep(&finding);
}

static void fill_with_nan(struct view a)
{
    const double _Complex spoilt = __builtin_complex((double)NAN, (double)NAN);
    for (int64_t col = 0; col < a.cols; col++)
        for (int64_t row = 0; row < a.rows; row++)
            scalar_store(a.type, view_at(a, row, col), spoilt);
}

/* Many programs ignore INFO. They must neither get plausible numbers nor index by stray pivots. */
static void spoil_result(const struct call *call)
{
    if (call->routine != ROUTINE_GETRS && call->a_at.place != PLACE_DEVICE)
        fill_with_nan(call->a);
    if (call->b_at.place != PLACE_DEVICE)
        fill_with_nan(call->b);
    if (routine_writes_pivots(call->routine) && call->pivots_at.place != PLACE_DEVICE)
        for (int64_t i = 0; i < min64(call->a.rows, call->a.cols); i++)
            call->pivots[i] = (int32_t)(i + 1);
}

static void handle_failure(struct record *record)
{
    const struct outcome *outcome = &record->outcome;
    remember_if_lasting(&record->settings->devices, outcome);
    if (!outcome->committed) {
        dispatch_give_up(record, reason_for(outcome->status), outcome->detail);
        return;
    }
    spoil_result(record->call);
    record->reason = reason_for(outcome->status);
    record->detail = outcome->detail;
    record_failure(record, LUGE_ERROR_DEVICE_LOST);
}

/* Opens devices not tried before, and decides again now that their speed is known. */
static bool meet_devices(const struct engine *engine, struct record *record)
{
    const struct settings *settings = record->settings;
    struct node_report node = {0};
    engine->describe(settings, &node);
    if (node.status != STATUS_OK) {
        record->outcome.status = node.status;
        memcpy(record->outcome.detail, node.detail, sizeof node.detail);
        handle_failure(record);
        return false;
    }
    struct finding finding = {settings->devices, STATUS_OK, "", *machine_for(&settings->devices)};
    machine_learn(&finding.machine, &node);
    finding_keep(&finding);
    return dispatch_decide(record);
}

void dispatch_run(struct record *record)
{
    const struct finding *finding = finding_for(&record->settings->devices);
    if (finding && finding->status != STATUS_OK) {
        dispatch_give_up(record, reason_for(finding->status), finding->detail);
        return;
    }
    if (engine_is_inherited()) {
        dispatch_give_up(record, REASON_FORKED, NULL);
        return;
    }
    if (!startup_is_paid)
        provider_expect_openblas();
    const char *problem = NULL;
    const struct engine *engine = engine_load(&problem);
    startup_is_paid = true;
    if (!engine) {
        dispatch_give_up(record, REASON_NO_ENGINE, problem);
        return;
    }
    if (!finding && !meet_devices(engine, record))
        return;
    engine->run(record->call, record->settings, &record->outcome);
    if (record->outcome.status != STATUS_OK) {
        handle_failure(record);
        return;
    }
    const bool was_refused = record->outcome.info < 0; /* only the engine sees pivots on a GPU */
    record->route = was_refused ? ROUTE_FAILED : ROUTE_DEVICE;
    record->reason = was_refused ? REASON_BAD_PIVOTS : REASON_NONE;
    record_result(record, record->outcome.info);
}
