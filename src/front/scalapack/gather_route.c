#include "front/device_cache.h"
#include "front/dispatch.h"
#include "front/report/stats.h"
#include "front/scalapack/gather.h"
#include "front/scalapack/routes.h"
#include "os/quota.h"
#include "os/rank.h"
#include "os/thread_budget.h"
#include "routine/arguments.h"

#include <stdatomic.h>
#include <stdlib.h>

/* So many ranks try to start their GPUs in one call. Those that fail stay out of later calls. */
enum { MOST_TRIES = 4 };

/* More than these stage no faster. */
enum { MOST_BORROWED_CORES = 16 };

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

/* The root makes room for the matrices, and all ranks find it. */
static bool join(struct call_record *record, struct gather *gather)
{
    const struct grid *grid = &gather->x->grid;
    struct segment_name name = {0};
    if (gather->root == grid->rank && !gather_create(gather, &name))
        dispatch_give_up(record, REASON_NO_MEMORY, "the node has no room for the whole matrix");
    double values[] = {0, (double)max64(0, name.number), (double)name.key};
    if (!agree(record, grid, record->reason, values, 3))
        return false;
    if (!distributed_has_workspace(gather->x))
        record->reason = REASON_BAD_ARGUMENT;
    else if (!gather_join(gather, (struct segment_name){(int64_t)values[1], (int64_t)values[2]}))
        dispatch_give_up(record, REASON_NO_MEMORY, NULL);
    values[1] = !gather->shared;
    const bool have_all = agree(record, grid, record->reason, values, 2);
    gather->has_remote_ranks = values[1] > 0;
    return have_all;
}

/* The root's GPUs start while the other ranks copy. */
static bool start_and_gather(struct call_record *record, struct gather *gather)
{
    if (gather->root == gather->x->grid.rank) {
        start_devices(record);
        if (record->reason == REASON_NONE && !gains_here(record))
            record->reason = REASON_SMALL;
        if (record->reason != REASON_NONE)
            gather_end_roots_turn(gather);
    }
    gather_own_inputs(gather);
    return agree(record, &gather->x->grid, record->reason, &(double){0}, 1);
}

static void run_gathered(struct call_record *record, struct gather *gather)
{
    const struct distributed_call *x = gather->x;
    gather_remote_inputs(gather);
    double values[2] = {0};
    if (x->grid.rank == gather->root) {
        if (call_measure(record->call) && call_has_regular_pivots(record->call))
            dispatch_run(record);
        else
            record->reason = REASON_BAD_PIVOTS;
        values[1] = record->route == ROUTE_DEVICE ? (double)record->info : 0;
        gather_end_roots_turn(gather);
    }
    gather_await_root(gather);
    if (!agree(record, &x->grid, record->reason, values, 2))
        return;
    record->route = ROUTE_DEVICE;
    record->root = gather->root;
    record_result(record, (int64_t)values[1]);
    gather_results(gather, record->info);
    integer_store(x->grid.library->width, x->info, 0, record->info);
}

/* Returns whether the root had no GPU, so that another rank may try. Meanwhile a rank forgets what
 * it lacks itself. */
static bool try_root(struct call_record *record, struct distributed_call *x, int root)
{
    const struct call_record before = *record;
    record->route = ROUTE_FORWARDED;
    record->reason = REASON_NONE;
    record->detail = NULL;
    struct gather gather = {.x = x, .root = root};
    const bool has_root = join(record, &gather) && start_and_gather(record, &gather);
    if (has_root) {
        stats_forget_miss(record);
        run_gathered(record, &gather);
    }
    gather_close(&gather);
    const bool lacks_gpu =
        !has_root && (record->reason == REASON_NO_DEVICE || record->reason == REASON_NO_ENGINE);
    if (!has_root && root != x->grid.rank && before.reason != REASON_NONE)
        *record = before;
    else if (lacks_gpu && root != x->grid.rank)
        record->reason = REASON_NONE;
    return lacks_gpu;
}

/* The grid's other ranks on these cores sleep while the root works. Null if it gains none. */
static struct settings *with_borrowed_cores(const struct settings *own, const struct grid *grid)
{
    const struct thread_budget budget = thread_budget_of_process();
    const int64_t lenders = min64(grid->ranks, budget.ranks_on_cores);
    const int64_t threads =
        min64(MOST_BORROWED_CORES, lenders * budget.cpus / budget.ranks_on_cores);
    struct settings *settings =
        own->threads == 0 && lenders > 1 && threads > budget.threads ? malloc(sizeof *own) : NULL;
    if (settings) {
        *settings = *own;
        settings->threads = quota_limit((int)threads);
    }
    return settings;
}

void route_by_gathering(struct call_record *record, struct distributed_call *x)
{
    weigh(record);
    int root = elect(record, &x->grid);
    const struct settings *own = record->settings;
    struct settings *borrowing = root >= 0 ? with_borrowed_cores(own, &x->grid) : NULL;
    record->settings = borrowing ? borrowing : own;
    bool lacks_gpu = false;
    for (int tries = 1; root >= 0 && (lacks_gpu = try_root(record, x, root)); tries++)
        root = tries < MOST_TRIES ? elect(record, &x->grid) : -1;
    if (lacks_gpu && record->reason == REASON_NONE) {
        record->reason = REASON_NO_DEVICE;
        record->detail = "on another rank";
    }
    record->settings = own;
    free(borrowing);
}
