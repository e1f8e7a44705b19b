#include "front/scalapack/gather.h"

#include "os/clock.h"
#include "os/quota.h"
#include "os/rank.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Messages go in rounds of about this much, since BLACS keeps a copy of each until it arrives. */
enum { ROUND_BYTES = 16 << 20, PAGE_BYTES = 4096 };

/* Giving back more than this takes long enough to be left to a thread. */
enum { LARGE_BYTES = 256 << 20 };

/* The shared memory has this, the pivots, A and B. */
struct header {
    int64_t key; /* see os/segment.h */
    int64_t bytes;
    atomic_bool is_over; /* the root has run the call, or will not */
    bool has_attached[];
};

static struct header *header_of(const struct gather *gather)
{
    return (struct header *)gather->shared;
}

struct offsets {
    int64_t pivots, matrix[DISTRIBUTED_MATRICES], end;
};

static struct offsets offsets_for(const struct distributed_call *x)
{
    struct offsets at = {.pivots =
                             round_up((int64_t)sizeof(struct header) + x->grid.ranks, PAGE_BYTES)};
    at.end = at.pivots + call_order(&x->call) * (int64_t)sizeof(int32_t);
    for (int name = 0; name < DISTRIBUTED_MATRICES && x->call.operand[name].access; name++) {
        at.matrix[name] = round_up(at.end, PAGE_BYTES);
        at.end = at.matrix[name] + view_bytes(x->call.operand[name].view);
    }
    return at;
}

/* The node's other ranks may be gathering matrices of their own, in other grids. */
bool gather_has_room(const struct distributed_call *x)
{
    const struct grid *grid = &x->grid;
    const int64_t bytes = offsets_for(x).end;
    const int64_t grids = ceil_div(rank_of_process()->locals, grid->ranks);
    return bytes <= min64(quota_free_memory() / grids, quota_free_addresses()) / 4 * 3;
}

static void use_shared(struct gather *gather)
{
    const struct offsets at = offsets_for(gather->x);
    struct call *call = &gather->x->call;
    madvise(gather->shared, (size_t)at.end, MADV_HUGEPAGE);
    header_of(gather)->has_attached[gather->x->grid.rank] = true;
    for (int name = 0; name < DISTRIBUTED_MATRICES && call->operand[name].access; name++) {
        call->operand[name].view.data = gather->shared + at.matrix[name];
        call->operand[name].is_scratch = true;
    }
    call->ipiv.view.data = call->ipiv.access ? gather->shared + at.pivots : NULL;
}

bool gather_create(struct gather *gather, struct segment_name *name)
{
    const int64_t bytes = offsets_for(gather->x).end;
    gather->shared = gather_has_room(gather->x) ? segment_create((size_t)bytes, name) : NULL;
    if (gather->shared)
        header_of(gather)->bytes = bytes;
    return gather->shared;
}

static int64_t columns_in_round(const struct call *call)
{
    const int64_t fitting = ROUND_BYTES / (call->m * (int64_t)call->type->size);
    return max64(1, min64(fitting, max64(call->n, call->nrhs)));
}

static bool is_root(const struct gather *gather)
{
    return gather->x->grid.rank == gather->root;
}

bool gather_join(struct gather *gather, struct segment_name name)
{
    const struct call *call = &gather->x->call;
    if (!is_root(gather))
        gather->shared = segment_attach((size_t)offsets_for(gather->x).end, name);
    if (gather->shared)
        use_shared(gather);
    gather->message = malloc((size_t)(columns_in_round(call) * call->m) * call->type->size);
    gather->pivots = calloc((size_t)call_order(call), sizeof *gather->pivots);
    return gather->message && gather->pivots;
}

enum place { IN_LOCAL_ARRAY, IN_GATHERED, IN_MESSAGE, NOWHERE };

/* Copies what a rank has of some columns, within the call's triangle. Returns the bytes. */
static int64_t copy_blocks(const struct gather *gather, enum operand_name name, int rank,
                           struct range cols, enum place to, enum place from)
{
    const struct distributed_matrix *x = &gather->x->matrix[name];
    const struct region whole = operand_region(&gather->x->call.operand[name]);
    const int64_t size = (int64_t)whole.view.type->size, block = x->rows.block;
    const int64_t row = rank / x->cols.ranks, col = rank % x->cols.ranks;
    /* The submatrix begins with a block, so this is where the rank's first begins in it. */
    const int64_t own =
        (row + x->rows.ranks - dealing_owner(x->rows, x->rows.first)) % x->rows.ranks;
    int64_t bytes = 0;
    for (int64_t j = cols.begin; j < cols.end; j++) {
        if (dealing_owner(x->cols, x->cols.first + j) != col)
            continue;
        const struct range rows = region_rows(whole, j, (struct range){0, whole.view.rows});
        const int64_t local_col = dealing_local(x->cols, x->cols.first + j) * x->ld;
        for (int64_t top = own * block; top < rows.end; top += block * x->rows.ranks) {
            const struct range run = range_from(range_before(rows, top + block), top);
            const int64_t local = local_col + dealing_local(x->rows, x->rows.first + run.begin);
            char *const array[] = {x->local, whole.view.data, gather->message};
            const int64_t at[] = {local * size, (run.begin + j * whole.view.ld) * size, bytes};
            if (to != NOWHERE && range_length(run) > 0)
                memcpy(array[to] + at[to], array[from] + at[from],
                       (size_t)(range_length(run) * size));
            bytes += range_length(run) * size;
        }
    }
    return bytes;
}

/* One rank's part of a message between the root and `remote`. */
static void pass_blocks(const struct gather *gather, enum operand_name name, int remote,
                        struct range cols, bool is_inbound)
{
    const struct grid *grid = &gather->x->grid;
    const enum place here = is_root(gather) ? IN_GATHERED : IN_LOCAL_ARRAY;
    const int other = is_root(gather) ? remote : gather->root;
    if (is_inbound != is_root(gather)) {
        grid_send(grid, other, gather->message,
                  copy_blocks(gather, name, remote, cols, IN_MESSAGE, here));
        return;
    }
    grid_receive(grid, other, gather->message,
                 copy_blocks(gather, name, remote, cols, NOWHERE, here));
    copy_blocks(gather, name, remote, cols, here, IN_MESSAGE);
}

static void copy_own_blocks(const struct gather *gather, enum operand_name name, bool is_inbound)
{
    const struct range all = {0, gather->x->call.operand[name].view.cols};
    copy_blocks(gather, name, gather->x->grid.rank, all, is_inbound ? IN_GATHERED : IN_LOCAL_ARRAY,
                is_inbound ? IN_LOCAL_ARRAY : IN_GATHERED);
}

static void pass_remote_blocks(const struct gather *gather, enum operand_name name, bool is_inbound)
{
    const struct grid *grid = &gather->x->grid;
    const struct range all = {0, gather->x->call.operand[name].view.cols};
    const int64_t width = columns_in_round(&gather->x->call);
    for (int64_t left = 0; gather->has_remote_ranks && left < all.end; left += width) {
        const struct range cols = {left, min64(all.end, left + width)};
        if (!gather->shared)
            pass_blocks(gather, name, grid->rank, cols, is_inbound);
        for (int rank = 0; gather->shared && is_root(gather) && rank < grid->ranks; rank++)
            if (!header_of(gather)->has_attached[rank])
                pass_blocks(gather, name, rank, cols, is_inbound);
        grid_max(grid, &(double){0}, 1);
    }
}

static void move_pivots(const struct gather *gather, bool is_inbound)
{
    const struct distributed_call *x = gather->x;
    const int64_t count = call_order(&x->call);
    int32_t *gathered = is_root(gather) ? (int32_t *)x->call.ipiv.view.data : NULL;
    if (is_inbound) {
        distributed_read_pivots(x, gather->pivots);
        for (int64_t i = 0; gathered && i < count; i++)
            gathered[i] = (int32_t)gather->pivots[i];
        return;
    }
    for (int64_t i = 0; i < count; i++)
        gather->pivots[i] = gathered ? gathered[i] : 0;
    grid_max(&x->grid, gather->pivots, count);
    distributed_write_pivots(x, gather->pivots);
}

/* A first write to a page costs a fault in every rank that shares it; a read maps many at once. */
static void map_own_columns(const struct gather *gather, enum operand_name name)
{
    const struct distributed_matrix *x = &gather->x->matrix[name];
    const struct region whole = operand_region(&gather->x->call.operand[name]);
    const int64_t rank = gather->x->grid.rank, cols = whole.view.cols;
    const int64_t step = PAGE_BYTES / (int64_t)whole.view.type->size;
    const int64_t first = rank / x->cols.ranks * cols / x->rows.ranks; /* each begins elsewhere */
    for (int64_t turn = 0; turn < cols && !header_of(gather)->is_over; turn++) {
        const int64_t j = (first + turn) % cols;
        const struct range rows = region_rows(whole, j, (struct range){0, whole.view.rows});
        if (dealing_owner(x->cols, x->cols.first + j) != rank % x->cols.ranks)
            continue;
        for (int64_t i = rows.begin; i < rows.end; i += step)
            (void)*(volatile char *)view_at(whole.view, i, j);
    }
}

void gather_own_inputs(struct gather *gather)
{
    const struct call *call = &gather->x->call;
    for (int name = 0; name < DISTRIBUTED_MATRICES && call->operand[name].access; name++) {
        if (gather->shared && !is_root(gather))
            map_own_columns(gather, name);
        if (gather->shared && !header_of(gather)->is_over)
            copy_own_blocks(gather, name, true);
    }
}

void gather_remote_inputs(struct gather *gather)
{
    const struct call *call = &gather->x->call;
    for (int name = 0; name < DISTRIBUTED_MATRICES && call->operand[name].access; name++)
        pass_remote_blocks(gather, name, true);
    if (call->ipiv.access & ACCESS_READ)
        move_pivots(gather, true);
}

void gather_end_roots_turn(struct gather *gather)
{
    header_of(gather)->is_over = true;
}

void gather_await_root(const struct gather *gather)
{
    for (const double since = clock_seconds(); gather->shared && !header_of(gather)->is_over;)
        thread_doze(since);
}

static void scatter(const struct gather *gather, enum operand_name name)
{
    if (gather->shared)
        copy_own_blocks(gather, name, false);
    pass_remote_blocks(gather, name, false);
}

/* After a failed pivot, only a factorisation has results. */
void gather_results(struct gather *gather, int64_t info)
{
    const struct call *call = &gather->x->call;
    if (call->ipiv.access & ACCESS_WRITE)
        move_pivots(gather, false);
    if (call->a.access & ACCESS_WRITE && (info == 0 || call_row(call)->factors))
        scatter(gather, OPERAND_A);
    if (call->b.access & ACCESS_WRITE && info == 0)
        scatter(gather, OPERAND_B);
}

/* In pieces, since the program's own mmap and munmap wait for each. */
static void *detach_slowly(void *shared)
{
    const int64_t bytes = ((struct header *)shared)->bytes;
    for (int64_t at = 0; at < bytes; at += ROUND_BYTES)
        madvise((char *)shared + at, (size_t)min64(ROUND_BYTES, bytes - at), MADV_DONTNEED);
    segment_detach(shared);
    return NULL;
}

void gather_close(struct gather *gather)
{
    free(gather->message);
    free(gather->pivots);
    pthread_t thread;
    if (gather->shared && header_of(gather)->bytes > LARGE_BYTES &&
        thread_start(&thread, detach_slowly, gather->shared))
        pthread_detach(thread);
    else
        segment_detach(gather->shared);
}
