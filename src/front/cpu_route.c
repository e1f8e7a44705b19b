#include "cpu/batch/batch_loop.h"
#include "cpu/blas/dense.h"
#include "cpu/undo.h"
#include "front/device_cache.h"
#include "front/dispatch.h"
#include "front/provider/forward.h"
#include "front/provider/provider_cache.h"
#include "luge.h"
#include "model/offload.h"
#include "routine/arguments.h"

#include <math.h>
#include <stdlib.h>

/* Each returns INFO, or a luge_error with the inputs unchanged. */
typedef int64_t lapack_recipe(struct call_record *, const struct call *);

static int64_t call_lapack(struct call_record *record, const struct call *call)
{
    const struct symbol symbol = {call->routine, call->type->precision, SPELLING_FORTRAN,
                                  VARIANT_PLAIN};
    const struct provider provider =
        provider_for(&symbol, record->call_site, record->settings->lapack);
    record->provider = provider.path;
    record->found_by = provider.found_by;
    return forward_watched(record, call, &provider, NULL);
}

static int64_t call_on_a(struct call_record *record, enum routine routine, struct view a,
                         void *pivots)
{
    const struct call call = call_of(routine, a, (struct view){0}, pivots);
    return call_lapack(record, &call);
}

static int64_t factor_and_invert(struct call_record *record, const struct call *call)
{
    const struct view a = call->a.view;
    int32_t *pivots = calloc((size_t)a.rows, sizeof *pivots);
    void *kept = undo_would_fit(view_bytes(a)) ? malloc((size_t)view_bytes(a)) : NULL;
    int64_t info = LUGE_ERROR_NO_MEMORY;
    if (pivots && kept) {
        const struct view copy = view_of(a.type, kept, a.rows, a.cols, a.rows);
        dense_copy(copy, a);
        info = call_on_a(record, ROUTINE_GETRF, a, pivots);
        if (info == 0)
            info = call_on_a(record, ROUTINE_GETRI, a, pivots);
        if (info != 0)
            dense_copy(a, copy);
    }
    free(pivots);
    free(kept);
    return info;
}

/* With no right-hand side, OpenBLAS's gesv would not factor A. */
static int64_t factor_and_solve(struct call_record *record, const struct call *call)
{
    return call->nrhs > 0 ? call_lapack(record, call)
                          : call_on_a(record, ROUTINE_GETRF, call->a.view, call->ipiv.view.data);
}

/* OpenBLAS takes a NaN pivot for a positive one. */
static int64_t factor_definite(struct call_record *record, const struct call *call)
{
    const int64_t info = call_lapack(record, call);
    const struct view a = call->a.view;
    for (int64_t j = 0; j < (info == 0 ? a.rows : info); j++)
        if (isnan((double)scalar_load(a.type, view_at(a, j, j))))
            return j + 1;
    return info;
}

static int64_t solve_definite(struct call_record *record, const struct call *call)
{
    struct call step = *call;
    step.routine = ROUTINE_POTRF;
    const int64_t info = factor_definite(record, &step);
    step.routine = ROUTINE_POTRS;
    return info == 0 ? call_lapack(record, &step) : info;
}

static int64_t run_on_lapack(struct call_record *record, const struct call *call)
{
    static lapack_recipe *const recipes[ROUTINE_COUNT] = {[ROUTINE_GESV] = factor_and_solve,
                                                          [ROUTINE_GEINV] = factor_and_invert,
                                                          [ROUTINE_POTRF] = factor_definite,
                                                          [ROUTINE_POSV] = solve_definite};
    return (recipes[call->routine] ? recipes[call->routine] : call_lapack)(record, call);
}

/* Returns how many members it has finished. */
static int64_t run_in_turn(struct call_record *record, const struct call *batch)
{
    for (int64_t k = 0; k < batch->count; k++) {
        struct call member = batch_member(batch, k);
        member.has_workspace = false; /* oneMKL's may be too small for LAPACK */
        const bool is_regular = call_has_regular_pivots(&member);
        if (is_regular && member.c.access && member.c.view.data != member.a.view.data) {
            dense_copy(member.c.view, member.a.view);
            member.a = member.c;
        }
        const int64_t info = is_regular ? run_on_lapack(record, &member) : MEMBER_BAD_PIVOTS;
        if (info < -1000)
            return k;
        *operand_integers(&batch->info, k) = (int32_t)info;
    }
    return batch->count;
}

static void run_batch(struct call_record *record)
{
    const struct call *batch = record->call;
    const int threads =
        offload_cpu_threads(record->settings, device_cache_rates(&record->settings->devices));
    struct call rest = batch_part(batch, record->outcome.finished, batch->count);
    int64_t done = 0;
    if (call_is_empty(&rest)) {
        batch_set_info(&rest, 0);
        done = rest.count;
    } else if (batch_suits_lapack(&rest, threads)) {
        done = run_in_turn(record, &rest);
    }
    if (done < rest.count) {
        rest = batch_part(&rest, done, rest.count);
        record->route = ROUTE_CPU;
        record->threads = batch_loop(&rest, threads);
    }
    record_result(record, record->single_info);
    if (record->route == ROUTE_CPU && record->threads == 0) {
        record->outcome.finished += done;
        dispatch_fail(record, LUGE_ERROR_NO_MEMORY);
    }
}

void cpu_route_run(struct call_record *record)
{
    if (call_runs_as_batch(record->call)) {
        run_batch(record);
        return;
    }
    const int64_t info = run_on_lapack(record, record->call);
    if (info < -1000)
        record_failure(record, (int)info);
    else
        record_result(record, info);
}
