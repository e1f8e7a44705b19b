/* The routines of luge.h that take one matrix. */
#include "front/context.h"
#include "front/dispatch.h"
#include "front/locate.h"
#include "front/native_cpu.h"
#include "routine/arguments.h"

/* Who is calling, and in which precision. */
struct entry {
    const luge_context *context;
    const struct scalar *type;
    const void *call_site;
};

#define ENTRY(precision) ((struct entry){context, &scalars[precision], __builtin_return_address(0)})

/* For a call that is valid and not empty. */
static void locate_and_run(struct call *call, struct call_record *record,
                           struct caller_state *caller, const void *call_site)
{
    call_locate(call);
    const bool can_see_pivots =
        routine_reads_pivots(call->routine) && call->pivots_at.place != PLACE_DEVICE;
    if (call_stray_argument(call)) {
        record_refusal(record, REASON_BAD_ARGUMENT, -call_stray_argument(call));
    } else if (can_see_pivots && !pivots_are_regular(call->pivots, call->a.rows)) {
        record_refusal(record, REASON_BAD_PIVOTS, -routine_pivots_position(call->routine));
    } else {
        if (dispatch_decide(record))
            dispatch_run(record);
        if (record->route == ROUTE_FORWARDED)
            native_run_on_cpu(record, caller, call_site);
    }
}

static int run(struct entry entry, const struct call *given, int bad_argument)
{
    struct caller_state caller;
    caller_state_save(&caller);
    struct call call = *given;
    call.stream = context_stream(entry.context);
    struct call_record record = record_begin(&call, context_settings(entry.context));
    if (bad_argument) {
        record_refusal(&record, REASON_BAD_ARGUMENT, -bad_argument);
    } else if (call_is_empty(&call)) {
        record.reason = REASON_EMPTY;
        record_result(&record, 0);
    } else if (call_is_too_large(&call)) {
        record_refusal(&record, REASON_TOO_LARGE, LUGE_ERROR_TOO_LARGE);
    } else {
        locate_and_run(&call, &record, &caller, entry.call_site);
    }
    record_log(&record);
    caller_state_restore(&caller);
    return (int)record.info;
}

static int getrf(struct entry entry, int64_t m, int64_t n, void *a, int64_t lda, int32_t *ipiv)
{
    const struct call call = {
        .routine = ROUTINE_GETRF, .a = view_of(entry.type, a, m, n, lda), .pivots = ipiv};
    return run(entry, &call, call_bad_argument(&call));
}

static int getri(struct entry entry, int64_t n, void *a, int64_t lda, const int32_t *ipiv)
{
    const struct call call = {.routine = ROUTINE_GETRI,
                              .a = view_of(entry.type, a, n, n, lda),
                              .pivots = (int32_t *)ipiv};
    return run(entry, &call, call_bad_argument(&call));
}

static int getrs(struct entry entry, char trans, int64_t n, int64_t nrhs, const void *a,
                 int64_t lda, const int32_t *ipiv, void *b, int64_t ldb)
{
    struct call call = {.routine = ROUTINE_GETRS,
                        .a = view_of(entry.type, (void *)a, n, n, lda),
                        .b = view_of(entry.type, b, n, nrhs, ldb),
                        .pivots = (int32_t *)ipiv};
    const bool trans_is_valid = trans_from_letter(trans, &call.trans);
    return run(entry, &call, trans_is_valid ? call_bad_argument(&call) : 1);
}

static int gesv(struct entry entry, int64_t n, int64_t nrhs, void *a, int64_t lda, int32_t *ipiv,
                void *b, int64_t ldb)
{
    const struct call call = {.routine = ROUTINE_GESV,
                              .a = view_of(entry.type, a, n, n, lda),
                              .b = view_of(entry.type, b, n, nrhs, ldb),
                              .pivots = ipiv};
    return run(entry, &call, call_bad_argument(&call));
}

static int geinv(struct entry entry, int64_t n, void *a, int64_t lda)
{
    const struct call call = {.routine = ROUTINE_GEINV, .a = view_of(entry.type, a, n, n, lda)};
    return run(entry, &call, call_bad_argument(&call));
}

int luge_sgetrf(luge_context *context, int64_t m, int64_t n, float *a, int64_t lda, int32_t *ipiv)
{
    return getrf(ENTRY(PRECISION_S), m, n, a, lda, ipiv);
}

int luge_dgetrf(luge_context *context, int64_t m, int64_t n, double *a, int64_t lda, int32_t *ipiv)
{
    return getrf(ENTRY(PRECISION_D), m, n, a, lda, ipiv);
}

int luge_cgetrf(luge_context *context, int64_t m, int64_t n, luge_complex_float *a, int64_t lda,
                int32_t *ipiv)
{
    return getrf(ENTRY(PRECISION_C), m, n, a, lda, ipiv);
}

int luge_zgetrf(luge_context *context, int64_t m, int64_t n, luge_complex_double *a, int64_t lda,
                int32_t *ipiv)
{
    return getrf(ENTRY(PRECISION_Z), m, n, a, lda, ipiv);
}

int luge_sgetri(luge_context *context, int64_t n, float *a, int64_t lda, const int32_t *ipiv)
{
    return getri(ENTRY(PRECISION_S), n, a, lda, ipiv);
}

int luge_dgetri(luge_context *context, int64_t n, double *a, int64_t lda, const int32_t *ipiv)
{
    return getri(ENTRY(PRECISION_D), n, a, lda, ipiv);
}

int luge_cgetri(luge_context *context, int64_t n, luge_complex_float *a, int64_t lda,
                const int32_t *ipiv)
{
    return getri(ENTRY(PRECISION_C), n, a, lda, ipiv);
}

int luge_zgetri(luge_context *context, int64_t n, luge_complex_double *a, int64_t lda,
                const int32_t *ipiv)
{
    return getri(ENTRY(PRECISION_Z), n, a, lda, ipiv);
}

int luge_sgetrs(luge_context *context, char trans, int64_t n, int64_t nrhs, const float *a,
                int64_t lda, const int32_t *ipiv, float *b, int64_t ldb)
{
    return getrs(ENTRY(PRECISION_S), trans, n, nrhs, a, lda, ipiv, b, ldb);
}

int luge_dgetrs(luge_context *context, char trans, int64_t n, int64_t nrhs, const double *a,
                int64_t lda, const int32_t *ipiv, double *b, int64_t ldb)
{
    return getrs(ENTRY(PRECISION_D), trans, n, nrhs, a, lda, ipiv, b, ldb);
}

int luge_cgetrs(luge_context *context, char trans, int64_t n, int64_t nrhs,
                const luge_complex_float *a, int64_t lda, const int32_t *ipiv,
                luge_complex_float *b, int64_t ldb)
{
    return getrs(ENTRY(PRECISION_C), trans, n, nrhs, a, lda, ipiv, b, ldb);
}

int luge_zgetrs(luge_context *context, char trans, int64_t n, int64_t nrhs,
                const luge_complex_double *a, int64_t lda, const int32_t *ipiv,
                luge_complex_double *b, int64_t ldb)
{
    return getrs(ENTRY(PRECISION_Z), trans, n, nrhs, a, lda, ipiv, b, ldb);
}

int luge_sgesv(luge_context *context, int64_t n, int64_t nrhs, float *a, int64_t lda, int32_t *ipiv,
               float *b, int64_t ldb)
{
    return gesv(ENTRY(PRECISION_S), n, nrhs, a, lda, ipiv, b, ldb);
}

int luge_dgesv(luge_context *context, int64_t n, int64_t nrhs, double *a, int64_t lda,
               int32_t *ipiv, double *b, int64_t ldb)
{
    return gesv(ENTRY(PRECISION_D), n, nrhs, a, lda, ipiv, b, ldb);
}

int luge_cgesv(luge_context *context, int64_t n, int64_t nrhs, luge_complex_float *a, int64_t lda,
               int32_t *ipiv, luge_complex_float *b, int64_t ldb)
{
    return gesv(ENTRY(PRECISION_C), n, nrhs, a, lda, ipiv, b, ldb);
}

int luge_zgesv(luge_context *context, int64_t n, int64_t nrhs, luge_complex_double *a, int64_t lda,
               int32_t *ipiv, luge_complex_double *b, int64_t ldb)
{
    return gesv(ENTRY(PRECISION_Z), n, nrhs, a, lda, ipiv, b, ldb);
}

int luge_sgeinv(luge_context *context, int64_t n, float *a, int64_t lda)
{
    return geinv(ENTRY(PRECISION_S), n, a, lda);
}

int luge_dgeinv(luge_context *context, int64_t n, double *a, int64_t lda)
{
    return geinv(ENTRY(PRECISION_D), n, a, lda);
}

int luge_cgeinv(luge_context *context, int64_t n, luge_complex_float *a, int64_t lda)
{
    return geinv(ENTRY(PRECISION_C), n, a, lda);
}

int luge_zgeinv(luge_context *context, int64_t n, luge_complex_double *a, int64_t lda)
{
    return geinv(ENTRY(PRECISION_Z), n, a, lda);
}
