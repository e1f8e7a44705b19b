/* Each step runs on a thread of its own, while the caller's thread keeps asking the other ranks how
 * they fare. So a rank that waits inside NCCL for one that has failed can still leave. */
#include "front/device_cache.h"
#include "front/dispatch.h"
#include "front/engine_loader.h"
#include "front/scalapack/cusolvermp.h"
#include "front/scalapack/gather.h"
#include "front/scalapack/routes.h"
#include "os/clock.h"
#include "os/descriptors.h"
#include "os/loader.h"
#include "os/rank.h"
#include "os/thread.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* After a failure, the other ranks' steps get this long to end. NCCL waits for ever if it has
 * chosen a network that does not connect them. */
static const double GRACE_SECONDS = 2, CONNECTING_SECONDS = 120;

/* By a lack or a failure that the next call would meet again. */
static atomic_bool is_ruled_out;

static bool can_take(const struct distributed_call *x)
{
    const struct call *call = &x->call;
    const struct dealing a = x->matrix[OPERAND_A].cols, b = x->matrix[OPERAND_B].cols;
    if (!(call_row(call)->factors || call->b.access) || call->m != call->n ||
        call->trans != TRANSPOSE_NONE || (call_row(call)->structure && call->uplo != UPLO_LOWER))
        return false;
    if (!call_row(call)->solves)
        return true;
    const bool is_one_block = call->nrhs <= min64(a.block, b.block - b.first % b.block);
    return call->nrhs > 0 && dealing_owner(a, a.first) == dealing_owner(b, b.first) &&
           (is_one_block || (b.block == a.block && b.first % b.block == 0));
}

bool wants_cusolvermp(const struct call_record *record, const struct distributed_call *x)
{
    const struct settings *settings = record->settings;
    const enum device_kind kind = settings->devices.kind;
    if (settings->scalapack == DISTRIBUTED_GATHER || kind == DEVICES_NONE || kind == DEVICES_HOST ||
        is_ruled_out || !can_take(x) || offload_size(&x->call) < settings->min_size)
        return false;
    if (settings->scalapack == DISTRIBUTED_AUTO) {
        const struct offload_rates *rates = device_cache_rates(&settings->devices);
        const double saving = offload_cusolvermp_saving(&x->call, x->grid.ranks, rates);
        const bool is_one_node = x->grid.ranks <= rank_of_process()->locals;
        if (saving <= 0 || (saving < offload_gather_saving(&x->call, x->grid.ranks, is_one_node,
                                                           settings, rates) &&
                            gather_has_room(x)))
            return false;
    }
    return !engine_is_inherited() && !loader_is_held_by_caller();
}

/* The grid is turned so that the submatrix begins on its first rank. */
static struct share share_of(const struct distributed_call *x, enum operand_name name)
{
    const struct distributed_matrix *y = &x->matrix[name];
    const struct view shape = x->call.operand[name].view;
    const int row = x->grid.rank / x->grid.cols, col = x->grid.rank % x->grid.cols;
    struct share share = {
        .rows = {shape.rows, y->rows.block, .ranks = x->grid.rows},
        .cols = {shape.cols, y->rows.block, .ranks = x->grid.cols},
        .row = (int)((row + x->grid.rows - dealing_owner(y->rows, y->rows.first)) % x->grid.rows),
        .col = (int)((col + x->grid.cols - dealing_owner(y->cols, y->cols.first)) % x->grid.cols)};
    const int64_t first = dealing_count(y->rows, row, y->rows.first) +
                          dealing_count(y->cols, col, y->cols.first) * y->ld;
    share.local = view_of(shape.type, y->local + first * (int64_t)shape.type->size,
                          dealing_count(share.rows, share.row, shape.rows),
                          dealing_count(share.cols, share.col, shape.cols), y->ld);
    return share;
}

struct run {
    struct mp_job job;
    mp_step *step;
    pthread_t thread;
    bool is_running;
    atomic_bool has_returned;
    double *pivots;  /* all of them */
    double *scratch; /* for reductions and for the probes */
};

static void *take_step(void *context)
{
    struct run *run = context;
    RESERVE_STANDARD_DESCRIPTORS();
    run->step(&run->job);
    run->has_returned = true;
    return NULL;
}

static void start_step(struct run *run, mp_step *step)
{
    run->step = step;
    run->has_returned = false;
    run->is_running = thread_start(&run->thread, take_step, run);
    if (!run->is_running)
        run->job.failure = REASON_NO_THREADS;
}

static void look_at_step(struct run *run)
{
    if (run->is_running && run->has_returned) {
        pthread_join(run->thread, NULL);
        run->is_running = false;
    }
}

static bool agree_or_say(struct call_record *record, const struct grid *grid, enum reason own,
                         const char *detail)
{
    if (own != REASON_NONE)
        record->detail = detail;
    return agree(record, grid, own, &(double){0}, 1);
}

/* Only the steps that wait for other ranks may be left running. */
static bool step_together(struct call_record *record, const struct grid *grid, struct run *run,
                          mp_step *step)
{
    const double since = clock_seconds();
    double deadline = step == mp_connect ? since + CONNECTING_SECONDS : INFINITY;
    bool has_any_failed = false;
    start_step(run, step);
    for (;; thread_doze(since)) {
        look_at_step(run);
        const bool is_awaited =
            (step != mp_connect && step != mp_solve) || clock_seconds() < deadline;
        double any[] = {run->is_running && is_awaited, !run->is_running && run->job.failure};
        grid_max(grid, any, 2);
        if (any[1] > 0 && !has_any_failed)
            deadline = clock_seconds() + GRACE_SECONDS;
        has_any_failed = any[1] > 0;
        if (any[0] == 0)
            break;
    }
    if (run->is_running)
        return agree_or_say(record, grid, has_any_failed ? REASON_NONE : REASON_DEVICE_FAILED,
                            "NCCL could not connect the ranks");
    memcpy(record->outcome.detail, run->job.detail,
           sizeof run->job.detail); /* it outlives the run */
    return agree_or_say(record, grid, run->job.failure, record->outcome.detail);
}

/* NCCL takes one rank for each GPU. */
static bool exchange_identities(struct call_record *record, const struct grid *grid,
                                struct run *run)
{
    enum { ID_BYTES = sizeof run->job.id.bytes };
    double *id = run->scratch, *gpus = id + ID_BYTES;
    for (int i = 0; i < ID_BYTES; i++)
        id[i] = (unsigned char)run->job.id.bytes[i];
    gpus[grid->rank] = (double)(run->job.gpu_identity >> 12);
    grid_max(grid, run->scratch, ID_BYTES + grid->ranks);
    for (int i = 0; i < ID_BYTES; i++)
        run->job.id.bytes[i] = (char)(unsigned char)id[i];
    bool is_shared = false;
    for (int rank = 0; rank < grid->ranks; rank++)
        is_shared |= rank != grid->rank && gpus[rank] == gpus[grid->rank];
    return agree_or_say(record, grid, is_shared ? REASON_NO_DEVICE : REASON_NONE,
                        "cuSOLVERMp needs a GPU for each rank");
}

static bool are_regular(const double *pivots, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        if (pivots[i] <= (double)i || pivots[i] > (double)n)
            return false;
    return true;
}

static bool take_pivots(struct call_record *record, const struct distributed_call *x,
                        struct run *run)
{
    const struct share *a = &run->job.given[OPERAND_A];
    distributed_read_pivots(x, run->pivots);
    for (int64_t i = 0; i < a->local.rows; i++)
        run->job.pivots[i] = (int64_t)run->pivots[share_global(a->rows, a->row, i)];
    record->reason = are_regular(run->pivots, x->call.n) ? REASON_NONE : REASON_BAD_PIVOTS;
    return record->reason == REASON_NONE;
}

static bool is_right(struct call_record *record, const struct distributed_call *x, struct run *run)
{
    const struct mp_job *job = &run->job;
    const struct share *a = &job->given[OPERAND_A];
    if (x->call.ipiv.access & ACCESS_WRITE) {
        for (int64_t i = 0; i < a->local.rows; i++)
            run->pivots[share_global(a->rows, a->row, i)] = (double)max64(0, job->pivots[i]);
        grid_max(&x->grid, run->pivots, x->call.n);
    }
    const struct probe probe = {&x->grid,
                                job->row->structure,
                                !job->row->factors,
                                *a,
                                job->row->factors ? job->result[OPERAND_A] : *a,
                                job->given[OPERAND_B],
                                job->result[OPERAND_B],
                                run->pivots,
                                run->scratch};
    if (!agree_or_say(record, &x->grid, job->info != 0 ? REASON_BAD_PIVOTS : REASON_NONE,
                      "cuSOLVERMp met a pivot that it cannot use"))
        return false;
    const bool passes =
        (probe.is_cholesky || are_regular(run->pivots, x->call.n)) && probe_passes(&probe);
    return agree_or_say(record, &x->grid, passes ? REASON_NONE : REASON_DEVICE_FAILED,
                        "cuSOLVERMp's result failed its check");
}

static void store(struct share to, struct view from, enum uplo uplo)
{
    for (int64_t j = 0; from.data && j < from.cols; j++) {
        const int64_t global = share_global(to.cols, to.col, j);
        const int64_t top = uplo == UPLO_LOWER ? dealing_count(to.rows, to.row, global) : 0;
        memcpy(view_at(to.local, top, j), view_at(from, top, j),
               (size_t)(from.rows - top) * from.type->size);
    }
}

static void run_steps(struct call_record *record, const struct distributed_call *x, struct run *run)
{
    const struct grid *grid = &x->grid;
    const struct mp_job *job = &run->job;
    if (!step_together(record, grid, run, mp_open) || !exchange_identities(record, grid, run) ||
        (x->call.ipiv.access & ACCESS_READ && !take_pivots(record, x, run)))
        return;
    mp_step *const steps[] = {mp_upload, mp_connect, mp_solve, mp_download};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        if (!step_together(record, grid, run, steps[i])) {
            is_ruled_out = record->reason == REASON_DEVICE_FAILED;
            return;
        }
    }
    if (!is_right(record, x, run))
        return;
    store(job->given[OPERAND_A], job->result[OPERAND_A].local,
          job->row->structure ? UPLO_LOWER : UPLO_GENERAL);
    store(job->given[OPERAND_B], job->result[OPERAND_B].local, UPLO_GENERAL);
    if (x->call.ipiv.access & ACCESS_WRITE)
        distributed_write_pivots(x, run->pivots);
    integer_store(grid->library->width, x->info, 0, 0);
    record->route = ROUTE_DEVICE;
    record->root = -1;
    record_result(record, 0);
}

/* A thread that never returns keeps its memory, on the GPU too. False if there is one. */
static bool finish(struct run *run)
{
    free(run->pivots);
    free(run->scratch);
    if (!run->is_running)
        start_step(run, mp_close);
    const double since = clock_seconds(), patience = run->step == mp_close ? 5 * GRACE_SECONDS : 0;
    for (; run->is_running && clock_seconds() < since + patience; thread_doze(since))
        look_at_step(run);
    if (!run->is_running) {
        free(run);
        return true;
    }
    pthread_detach(run->thread);
    return false;
}

/* Its kernels may wait for ever, and anything else on that GPU for them. */
static void give_up_gpu(const struct device_list *devices)
{
    is_ruled_out = true;
    device_cache_keep(&(struct device_cache_entry){*devices, STATUS_DEVICE_FAILED,
                                                   "a call of cuSOLVERMp's has not ended",
                                                   *device_cache_rates(devices)});
}

bool route_to_cusolvermp(struct call_record *record, const struct distributed_call *x)
{
    const struct device_list *devices = &record->settings->devices;
    struct run *run = calloc(1, sizeof *run);
    if (run) {
        run->job = (struct mp_job){.row = call_row(&x->call),
                                   .gpu = devices->kind == DEVICES_AUTO ? -1 : devices->ordinal[0],
                                   .cap = record->settings->memory};
        for (int name = 0; name < DISTRIBUTED_MATRICES && x->call.operand[name].access; name++)
            run->job.given[name] = share_of(x, name);
        run->pivots = calloc((size_t)x->call.n, sizeof *run->pivots);
        run->scratch = calloc(1, probe_bytes(&x->call) +
                                     (sizeof run->job.id + (size_t)x->grid.ranks) * sizeof(double));
    }
    const bool has_memory = run && run->pivots && run->scratch;
    if (agree_or_say(record, &x->grid, has_memory ? REASON_NONE : REASON_NO_MEMORY, NULL) &&
        has_memory)
        run_steps(record, x, run);
    if (record->reason == REASON_NO_DEVICE || record->reason == REASON_NO_ENGINE)
        is_ruled_out = true;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a thread that is left running keeps it */
    const bool has_ended = !run || finish(run);
    if (!has_ended)
        give_up_gpu(devices);
    const bool is_only_route = record->settings->scalapack == DISTRIBUTED_CUSOLVERMP;
    if (is_only_route && record->reason != REASON_NONE && record->reason != REASON_BAD_PIVOTS)
        dispatch_give_up(record, record->reason, record->detail);
    double is_settled = record->route != ROUTE_FORWARDED || is_only_route || !has_ended;
    grid_max(&x->grid, &is_settled, 1);
    return is_settled > 0;
}
