/* One decision for all ranks. Each step ends in a reduction, so that all take the next or none. */
#include "front/serve.h"
#include "front/device_cache.h"
#include "front/dispatch.h"
#include "front/report/stats.h"
#include "front/scalapack/gather.h"
#include "os/rank.h"
#include "routine/arguments.h"

#include <stdatomic.h>

/* So many ranks try to start their GPUs in one call. Those that fail stay out of later calls. */
enum { MOST_TRIES = 4 };

/* While the program's ScaLAPACK has a call, the decision stands for the calls that it makes. */
static _Thread_local bool is_forwarding __attribute__((tls_model("initial-exec")));

/* Returns whether no rank has a reason. One that has none takes another's. */
static bool agree(struct call_record *record, const struct grid *grid, enum reason own,
                  double *values, int64_t count)
{
    values[0] = own;
    grid_max(grid, values, count);
    if (values[0] == REASON_NONE)
        return true;
    if (own != REASON_NONE) {
        record->reason = own;
    } else if (record->route != ROUTE_FAILED) {
        record->reason = (enum reason)values[0];
        record->detail = "on another rank";
    }
    return false;
}

static bool agree_on_arguments(struct call_record *record, const struct distributed_call *x)
{
    static const double LIMIT = 0x1p32;
    double values[1 + 2 * GLOBAL_ARGUMENTS] = {0};
    double *most = values + 1, *least = most + GLOBAL_ARGUMENTS; /* as its distance from LIMIT */
    const enum reason own = distributed_screen(x);
    if (own == REASON_NONE)
        distributed_list_globals(x, most);
    for (int i = 0; i < GLOBAL_ARGUMENTS; i++)
        least[i] = LIMIT - most[i];
    if (!agree(record, &x->grid, own, values, sizeof values / sizeof *values))
        return false;
    for (int i = 0; i < GLOBAL_ARGUMENTS; i++)
        if (most[i] != LIMIT - least[i])
            record->reason = REASON_BAD_ARGUMENT;
    return record->reason == REASON_NONE;
}

static bool has_started(const struct settings *settings)
{
    const struct device_cache_entry *entry = device_cache_find(&settings->devices);
    return entry && entry->status == STATUS_OK;
}

/* As for one process, the engine starts once the savings forgone would have paid for that. */
static bool gains_here(const struct call_record *record)
{
    static _Atomic int64_t forgone_nanoseconds;
    const struct settings *settings = record->settings;
    if (settings->min_size > 0)
        return offload_size(record->call) >= settings->min_size;
    const double saving = offload_gather_saving(record->call, record->ranks,
                                                record->ranks <= rank_of_process()->locals,
                                                settings, device_cache_rates(&settings->devices));
    if (saving <= 0 || has_started(settings))
        return saving > 0;
    forgone_nanoseconds += (int64_t)(1e9 * saving);
    return 1e-9 * (double)forgone_nanoseconds > offload_startup_seconds;
}

static void start_devices(struct call_record *record)
{
    record->only_starts = true;
    dispatch_run(record);
    record->only_starts = false;
}

/* Leaves a reason unless this rank offers to be the root. */
static void weigh(struct call_record *record)
{
    const struct settings *settings = record->settings;
    const bool gains = gains_here(record);
    if (settings->devices.kind == DEVICES_NONE) {
        record->reason = REASON_DISABLED;
        if (gains && stats_is_kept())
            stats_miss(record);
    } else if (!gains) {
        record->reason = REASON_SMALL;
    } else if (device_cache_find(&settings->devices) && !has_started(settings)) {
        start_devices(record); /* which fails at once, and says why */
    }
}

/* The first rank whose GPUs are running, or else the first that offers; or -1. The former knows
 * their speed, so if it finds the call too small, no other starts its own. */
static int elect(struct call_record *record, const struct grid *grid)
{
    const bool is_running = has_started(record->settings);
    const bool offers = record->reason == REASON_NONE;
    double values[] = {0, offers ? (1 + is_running) * (double)grid->ranks - grid->rank : 0};
    const bool objects = is_running && record->reason == REASON_SMALL;
    if (!agree(record, grid, objects ? REASON_SMALL : REASON_NONE, values, 2) || values[1] == 0)
        return -1;
    return (2 * grid->ranks - (int)values[1]) % grid->ranks;
}

static void prepare_root(struct call_record *record, struct gather *gather,
                         struct segment_name *name)
{
    start_devices(record);
    if (record->reason == REASON_NONE && !gains_here(record))
        record->reason = REASON_SMALL;
    if (record->reason == REASON_NONE && !gather_create(gather, name))
        dispatch_give_up(record, REASON_NO_MEMORY, "the node has no room for the whole matrix");
}

/* Finds a rank with running GPUs and room for the call. A rank's own lack is then forgotten. */
static bool find_root(struct call_record *record, struct gather *gather, struct segment_name *name)
{
    const struct grid *grid = &gather->x->grid;
    weigh(record);
    double values[3] = {0};
    for (int tries = 0; tries < MOST_TRIES && (gather->root = elect(record, grid)) >= 0; tries++) {
        const bool is_root = gather->root == grid->rank;
        *name = (struct segment_name){0};
        if (is_root)
            prepare_root(record, gather, name);
        values[0] = is_root ? record->reason : REASON_NONE;
        values[1] = (double)max64(0, name->number);
        values[2] = (double)name->key;
        grid_max(grid, values, 3);
        if (values[0] == REASON_NONE) {
            *name = (struct segment_name){(int64_t)values[1], (int64_t)values[2]};
            stats_forget_miss(record);
            record->route = ROUTE_FORWARDED;
            record->reason = REASON_NONE;
            record->detail = NULL;
            return true;
        }
        if (values[0] != REASON_NO_DEVICE && values[0] != REASON_NO_ENGINE)
            break;
    }
    if (record->reason == REASON_NONE) {
        record->reason = (enum reason)values[0];
        record->detail = "on another rank";
    }
    return false;
}

static bool join(struct call_record *record, struct gather *gather, struct segment_name name)
{
    is_forwarding = true;
    const bool has_workspace = distributed_has_workspace(gather->x);
    is_forwarding = false;
    if (!has_workspace)
        record->reason = REASON_BAD_ARGUMENT;
    else if (!gather_join(gather, name))
        dispatch_give_up(record, REASON_NO_MEMORY, NULL);
    double values[] = {0, !gather->shared};
    const bool have_all = agree(record, &gather->x->grid, record->reason, values, 2);
    gather->has_remote_ranks = values[1] > 0;
    return have_all;
}

static void run_gathered(struct call_record *record, struct gather *gather)
{
    const struct distributed_call *x = gather->x;
    gather_inputs(gather);
    double values[2] = {0};
    if (x->grid.rank == gather->root) {
        if (call_measure(record->call) && call_has_regular_pivots(record->call))
            dispatch_run(record);
        else
            record->reason = REASON_BAD_PIVOTS;
        values[1] = record->route == ROUTE_DEVICE ? (double)record->info : 0;
    }
    if (!agree(record, &x->grid, record->reason, values, 2))
        return;
    record->route = ROUTE_DEVICE;
    record->root = gather->root;
    record_result(record, (int64_t)values[1]);
    gather_results(gather, record->info);
    integer_store(x->grid.library->width, x->info, 0, record->info);
}

static void try_gathering(struct call_record *record, struct distributed_call *x)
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
    struct gather gather = {.x = x};
    struct segment_name name;
    if (agree_on_arguments(record, x) && find_root(record, &gather, &name) &&
        join(record, &gather, name))
        run_gathered(record, &gather);
    gather_close(&gather);
}

static void pass_on(struct call_record *record, const struct distributed_call *x)
{
    const struct scalapack *library = x->grid.library;
    record->provider = library->path;
    caller_state_restore(record->caller);
    is_forwarding = true;
    scalapack_call(library, x->word);
    is_forwarding = false;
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
    if (is_forwarding && library.function) {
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
        try_gathering(&record, &x);
    } else {
        record.detail = "the program has no ScaLAPACK";
        record_failure(&record, LUGE_ERROR_NO_LAPACK);
    }
    if (record.route == ROUTE_FORWARDED)
        pass_on(&record, &x);
    serve_end(&record);
    caller_state_restore(&caller);
}
