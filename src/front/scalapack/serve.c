/* Where ScaLAPACK's names lead. */
#include "front/serve.h"
#include "front/report/stats.h"
#include "front/scalapack/routes.h"
#include "os/rank.h"

static void try_routes(struct call_record *record, struct distributed_call *x)
{
    if (!x->grid.library->has_blacs || !rank_knows_that_all_preload()) {
        record->reason = REASON_RANKS;
        record->detail = x->grid.library->has_blacs
                             ? "other ranks may lack luge; start them by `mpirun luge run`"
                             : "the program's BLACS was not found";
        return;
    }
    if (x->grid.ranks == 0) {
        record->reason = REASON_BAD_ARGUMENT;
        return;
    }
    bool all_want_cusolvermp = false;
    if (!agree_on_arguments(record, x, wants_cusolvermp, &all_want_cusolvermp))
        return;
    if (all_want_cusolvermp && route_to_cusolvermp(record, x))
        return;
    record->reason = REASON_NONE;
    record->detail = NULL;
    route_by_gathering(record, x);
}

static void pass_on(struct call_record *record, const struct distributed_call *x)
{
    const struct scalapack *library = x->grid.library;
    record->provider = library->path;
    caller_state_restore(record->caller);
    distributed_is_forwarding = true;
    scalapack_call(library, x->word);
    distributed_is_forwarding = false;
    caller_state_save(record->caller);
    record_result(record, integer_load(library->width, x->info, 0));
}

void luge_private_scalapack(const char *name, const void *call_site,
                            void *const word[SCALAPACK_WORDS])
{
    struct caller_state caller;
    caller_state_save(&caller);
    const struct scalapack library = scalapack_find(name, call_site);
    struct distributed_call x;
    distributed_read(&x, &library, name, word);
    if (distributed_is_forwarding && library.function) {
        caller_state_restore(&caller);
        scalapack_call(&library, x.word);
        return;
    }
    struct call_record record;
    serve_begin(&record, &x.call, &caller, NULL);
    record.is_distributed = record.is_for_devices = record.insists = true;
    record.ranks = x.grid.ranks;
    if (stats_is_kept())
        stats_mark(&record);
    if (library.function) {
        try_routes(&record, &x);
    } else {
        record.detail = "the program has no ScaLAPACK";
        record_failure(&record, LUGE_ERROR_NO_LAPACK);
    }
    if (record.route == ROUTE_FORWARDED)
        pass_on(&record, &x);
    serve_end(&record);
    caller_state_restore(&caller);
}
