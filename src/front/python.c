#include "front/python.h"

#include "cpu/batch/small_pivots.h"
#include "front/context.h"
#include "front/device_cache.h"
#include "front/dispatch.h"
#include "front/report/stats.h"
#include "front/report/summary.h"
#include "front/serve.h"
#include "routine/arguments.h"

#include <string.h>

/* With its copies, a thread of luge's takes up to twice as long over these as numpy does. */
enum { LEAST_CHOLESKY_THREADS = 4 };

int luge_private_python_abi(void)
{
    return PYTHON_ABI;
}

int64_t luge_private_python_min_size(void)
{
    return context_settings(NULL)->min_size;
}

static const struct scalar *type_of(const struct python_call *given)
{
    return scalar_lettered(given->routine[0]);
}

static enum variant variant_of(const struct python_call *given)
{
    return given->count > 0 ? VARIANT_NATIVE_BATCH : VARIANT_NATIVE;
}

/* The step along a side of length 1 may be anything. */
static struct view view_in(struct strided array, struct view shape)
{
    const int64_t size = (int64_t)shape.type->size;
    shape.data = array.data;
    shape.by_rows = shape.rows > 1 && array.row_step != size;
    const struct view stored = view_as_stored(shape);
    const int64_t step = shape.by_rows ? array.row_step : array.col_step;
    shape.ld = stored.cols > 1 ? step / size : stored.rows;
    return shape;
}

static struct call call_from(const struct python_call *given, enum routine routine)
{
    struct call call = call_shaped(routine, type_of(given), given->m, given->n, given->nrhs);
    for (int option = 0; option < OPTION_COUNT; option++)
        if (call_row(&call)->takes[option])
            call.option[option] = option_from_letter(option, given->option[option]);
    call_shape_operands(&call);
    call.anorm = given->anorm;
    call.stream = given->stream;
    if (given->count > 0)
        call_make_batch(&call, given->count);
    for (int name = 0; name < PYTHON_OPERANDS && call.operand[name].access; name++) {
        const struct strided array = given->operand[name].array;
        call.operand[name].view = view_in(array, call.operand[name].view);
        call.operand[name].stride = array.member_step / (int64_t)call.type->size;
    }
    call.ipiv.view.data = call.ipiv.access ? (char *)given->ipiv : NULL;
    call.ipiv.stride = call.ipiv.view.rows;
    call.info.view.data = call.info.access ? (char *)given->info : NULL;
    call.info.stride = 1;
    return call;
}

static struct fill fill_of(const struct python_call *given, int name, struct view shape)
{
    const struct python_operand *x = &given->operand[name];
    const bool clears = name == OPERAND_A && given->clears_other_triangle;
    const enum uplo uplo = clears ? option_from_letter(OPTION_UPLO, given->option[OPTION_UPLO]) : 0;
    return (struct fill){{view_in(x->array, shape), uplo, DIAG_NON_UNIT},
                         x->source,
                         .count = max64(1, given->count),
                         .member_step = x->array.member_step};
}

static int threads_for(const struct settings *settings)
{
    return offload_cpu_threads(settings, device_cache_rates(&settings->devices));
}

/* Whether luge's own code will get the call. */
static bool decide(struct call_record *record, const struct python_call *given)
{
    const struct call *call = record->call;
    const bool would_copy = given->operand[OPERAND_A].source.data || call->a.view.by_rows;
    record->spared_seconds = would_copy ? (double)view_bytes(call->a.view) / PYTHON_COPY_BYTES : 0;
    record->insists = given->insists;
    return dispatch_decide(record);
}

static bool suits_loop(const struct call_record *record)
{
    const struct call *call = record->call;
    if (!call->is_batch || record->route != ROUTE_FORWARDED || record->reason == REASON_DISABLED)
        return false;
    const int threads = threads_for(record->settings);
    return record->insists || (!batch_suits_lapack(call, threads) &&
                               (!call_row(call)->structure || threads >= LEAST_CHOLESKY_THREADS));
}

/* Only staging fills on the way. Batches, luge's threads and a look at the diagonal do not. */
static bool can_fill_on_the_way(const struct call_record *record, int name)
{
    const struct call *call = record->call;
    return record->is_for_devices && !record->gains_on_threads && !call->is_batch &&
           !(name == OPERAND_A && call_row(call)->checks_diagonal);
}

static void fill_and_run(struct call_record *record, struct python_call *given)
{
    const int threads = threads_for(record->settings);
    struct operand *operand = record->call->operand;
    struct fill fill[PYTHON_OPERANDS];
    for (int name = 0; name < PYTHON_OPERANDS; name++) {
        if (!given->operand[name].source.data)
            continue;
        fill[name] = fill_of(given, name, operand[name].view);
        operand[name].is_scratch = can_fill_on_the_way(record, name) && fill_open(&fill[name]);
        if (operand[name].is_scratch)
            operand[name].fill = &fill[name];
        else
            given->operand[name].norm = fill_finish(&fill[name], threads);
    }
    if (record->reason == REASON_NONE)
        dispatch_run(record);
    if (suits_loop(record))
        cpu_route_run(record);
    if (given->fails_small_pivots && record->has_info && record->info == 0)
        batch_fail_small_pivots(record->call, threads);
    for (int name = 0; name < PYTHON_OPERANDS; name++) {
        if (operand[name].fill && record->route == ROUTE_DEVICE)
            given->operand[name].norm = fill_finish(&fill[name], threads);
        else if (operand[name].fill)
            fill_close(&fill[name]);
        operand[name].fill = NULL;
    }
}

static int serve(struct python_call *given, enum routine routine, struct caller_state *caller)
{
    const struct signature *signature = &signatures[routine][variant_of(given)];
    struct call call = call_from(given, routine);
    union value result = {0};
    if (call.result.access)
        call.result.view.data = (char *)&result;
    struct call_record record;
    record_begin(&record, &call, context_settings(NULL), caller, NULL);
    const int bad = call_bad_argument(&call, signature);
    if (bad)
        record_refusal(&record, REASON_BAD_ARGUMENT, -bad);
    else if (serve_locate(&record, signature) && (decide(&record, given) || suits_loop(&record)))
        fill_and_run(&record, given);

    const bool was_early = record.is_early;
    if (!record.has_info)
        stats_forget_miss(&record);
    record.is_early = was_early; /* if it is logged, no LAPACK call of the caller's will be */
    if (record.has_info || given->logs_refusal)
        record_log(&record);
    else if (stats_is_kept())
        stats_drop(&record);
    given->result = (double)scalar_load(scalar_real(call.type), &result);
    given->gpu = record.route == ROUTE_DEVICE && record.outcome.gpus ? record.outcome.gpu[0] : -1;
    return record.has_info ? (int)record.info : LUGE_ERROR_NOT_OFFLOADED;
}

int luge_private_python_call(struct python_call *given)
{
    struct caller_state caller;
    caller_state_save(&caller);
    const enum routine routine = routine_named(given->routine + 1, strlen(given->routine + 1));
    int info = LUGE_ERROR_NOT_OFFLOADED;
    if (routine < ROUTINE_COUNT && signatures[routine][variant_of(given)].count > 0) {
        info = serve(given, routine, &caller);
    } else if (!given->routine[1]) {
        const struct view shape = view_of(type_of(given), NULL, given->m, given->n, 0);
        struct fill fill = fill_of(given, OPERAND_A, shape);
        given->operand[OPERAND_A].norm = fill_finish(&fill, threads_for(context_settings(NULL)));
        info = 0;
    }
    caller_state_restore(&caller);
    return info;
}

bool luge_private_python_begin_summary(void)
{
    context_settings(NULL);
    if (stats_is_kept() || !stats_shm_create())
        return false;
    stats_join();
    return stats_is_kept();
}

static void explain_no_call(struct text *text, const char *program)
{
    text_append(text, "%s gave numpy and SciPy no large matrix or stack after luge.install().",
                program);
}

void luge_private_python_print_summary(double seconds)
{
    struct digest digest;
    digest_take(&digest, stats_shm, seconds);
    summary_print(&digest, explain_no_call, "The program");
}
