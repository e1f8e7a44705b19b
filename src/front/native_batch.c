#include "front/native_batch.h"

#include "front/batch_cpu.h"
#include "front/context.h"
#include "front/dispatch.h"
#include "front/locate.h"
#include "routine/arguments.h"
#include "routine/batch_arguments.h"

static bool takes(const struct native_batch *x, enum argument argument)
{
    const bool solves = x->routine == ROUTINE_GETRS, is_strided = x->form == FORM_STRIDED;
    switch (argument) {
    case ARGUMENT_M:
        return x->routine == ROUTINE_GETRF && x->pivoting != PIVOTING_GETC2;
    case ARGUMENT_TRANS:
    case ARGUMENT_NRHS:
    case ARGUMENT_B:
    case ARGUMENT_LDB:
        return solves;
    case ARGUMENT_STRIDE_A:
        return is_strided;
    case ARGUMENT_STRIDE_B:
        return solves && is_strided;
    case ARGUMENT_IPIV:
        return x->routine != ROUTINE_GEINV;
    case ARGUMENT_STRIDE_IPIV:
        return false;
    case ARGUMENT_JPIV:
        return x->pivoting != PIVOTING_PARTIAL;
    default:
        return true;
    }
}

/* Where there is no m, it is n, whose position it gets. */
static void refuse_argument(struct call_record *record, const struct native_batch *x,
                            enum argument bad)
{
    int position = 1;
    for (enum argument earlier = ARGUMENT_TRANS; earlier < bad; earlier++)
        position += takes(x, earlier);
    record_refusal(record, REASON_BAD_ARGUMENT, -position);
}

static struct batch batch_from(const struct native_batch *x, int32_t *info)
{
    const bool is_table = x->form == FORM_TABLE;
    const int64_t rows = takes(x, ARGUMENT_M) ? x->m : x->n, pivots = min64(rows, x->n);
    return (struct batch){
        .routine = x->routine,
        .pivoting = x->pivoting,
        .type = &scalars[x->precision],
        .count = x->count,
        .rows = rows,
        .cols = x->n,
        .nrhs = x->nrhs,
        .a = {.data = (char *)x->a, .ld = x->lda, .stride = x->stride_a, .is_table = is_table},
        .b = {.data = (char *)x->b,
              .ld = x->ldb,
              .stride = x->stride_b,
              .is_table = is_table && x->b},
        .row_pivots = {.data = (char *)x->ipiv, .stride = pivots},
        .col_pivots = {.data = (char *)x->jpiv, .stride = pivots},
        .info = {.data = (char *)info, .stride = 1},
    };
}

/* The other arrays of empty members need not exist. */
static void keep_only_info(struct batch *batch)
{
    batch->rows = batch->cols = batch->nrhs = 0;
    batch->a = batch->b = batch->row_pivots = batch->col_pivots = (struct series){0};
}

/* For a batch without bad arguments, of at least one member. */
static void locate_and_run(const struct native_batch *x, struct batch *batch,
                           struct call_record *record, struct caller_state *caller,
                           const void *call_site)
{
    if (batch_has_empty_members(batch))
        keep_only_info(batch);
    if (!batch_measure(batch, sizeof(int32_t))) {
        record_refusal(record, REASON_TOO_LARGE, LUGE_ERROR_TOO_LARGE);
        return;
    }
    batch_locate(batch);
    enum argument bad = batch_null_entry(batch);
    if (!bad)
        bad = batch_stray_argument(batch);
    if (bad) {
        refuse_argument(record, x, bad);
        return;
    }
    batch->is_async = batch->stream && batch_is_resident(batch);
    if (dispatch_decide(record))
        dispatch_run(record);
    if (record->route == ROUTE_FORWARDED)
        batch_run_on_cpu(record, caller, call_site);
}

int native_batch_run(const luge_context *context, const void *call_site,
                     const struct native_batch *x)
{
    struct caller_state caller;
    caller_state_save(&caller);
    int32_t single_info = 0;
    struct batch batch = batch_from(x, x->form == FORM_SINGLE ? &single_info : x->info);
    batch.stream = context_stream(context);
    const bool trans_is_bad =
        takes(x, ARGUMENT_TRANS) && !trans_from_letter(x->trans, &batch.trans);
    const enum argument bad = trans_is_bad ? ARGUMENT_TRANS : batch_bad_argument(&batch);

    const struct call shape = batch_shape(&batch);
    struct call_record record = record_begin(&shape, context_settings(context));
    record.batch = &batch;
    record.is_single = x->form == FORM_SINGLE;
    if (bad) {
        refuse_argument(&record, x, bad);
    } else if (batch.count == 0) {
        record.reason = REASON_EMPTY;
        record_result(&record, 0);
    } else {
        locate_and_run(x, &batch, &record, &caller, call_site);
    }
    if (record.is_single && record.info == 0)
        record_result(&record, single_info);
    record_log(&record);
    caller_state_restore(&caller);
    return (int)record.info;
}
