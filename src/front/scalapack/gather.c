#include "front/scalapack/gather.h"

#include "os/quota.h"
#include "os/rank.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Messages go in rounds of about this much, since BLACS keeps a copy of each until it arrives. */
enum { ROUND_BYTES = 16 << 20, ALIGNMENT = 4096 };

/* The shared memory: the key, whether each rank has attached it, the pivots, A and B. */
struct offsets {
    int64_t has_attached, pivots, matrix[DISTRIBUTED_MATRICES], end;
};

static struct offsets offsets_for(const struct distributed_call *x)
{
    struct offsets at = {.has_attached = sizeof(int64_t)};
    at.pivots = round_up(at.has_attached + x->grid.ranks, ALIGNMENT);
    at.end = at.pivots + call_order(&x->call) * (int64_t)sizeof(int32_t);
    for (int name = 0; name < DISTRIBUTED_MATRICES && x->call.operand[name].access; name++) {
        at.matrix[name] = round_up(at.end, ALIGNMENT);
        at.end = at.matrix[name] + view_bytes(x->call.operand[name].view);
    }
    return at;
}

/* The node's other ranks may be gathering matrices of their own, in other grids. */
static bool has_room(const struct grid *grid, int64_t bytes)
{
    const int64_t grids = ceil_div(rank_of_process()->locals, grid->ranks);
    return bytes <= min64(quota_free_memory() / grids, quota_free_addresses()) / 4 * 3;
}

static void use_shared(struct gather *gather)
{
    const struct offsets at = offsets_for(gather->x);
    struct call *call = &gather->x->call;
    madvise(gather->shared, (size_t)at.end, MADV_HUGEPAGE);
    gather->shared[at.has_attached + gather->x->grid.rank] = true;
    for (int name = 0; name < DISTRIBUTED_MATRICES && call->operand[name].access; name++) {
        call->operand[name].view.data = gather->shared + at.matrix[name];
        call->operand[name].is_scratch = true;
    }
    call->ipiv.view.data = call->ipiv.access ? gather->shared + at.pivots : NULL;
}

bool gather_create(struct gather *gather, struct segment_name *name)
{
    const int64_t bytes = offsets_for(gather->x).end;
    gather->shared = has_room(&gather->x->grid, bytes) ? segment_create((size_t)bytes, name) : NULL;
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

static void move_matrix(const struct gather *gather, enum operand_name name, bool is_inbound)
{
    const struct grid *grid = &gather->x->grid;
    const struct range all = {0, gather->x->call.operand[name].view.cols};
    if (gather->shared)
        copy_blocks(gather, name, grid->rank, all, is_inbound ? IN_GATHERED : IN_LOCAL_ARRAY,
                    is_inbound ? IN_LOCAL_ARRAY : IN_GATHERED);
    const int64_t width = columns_in_round(&gather->x->call);
    const int64_t has_attached = offsets_for(gather->x).has_attached;
    for (int64_t left = 0; gather->has_remote_ranks && left < all.end; left += width) {
        const struct range cols = {left, min64(all.end, left + width)};
        if (!gather->shared)
            pass_blocks(gather, name, grid->rank, cols, is_inbound);
        for (int rank = 0; gather->shared && is_root(gather) && rank < grid->ranks; rank++)
            if (!gather->shared[has_attached + rank])
                pass_blocks(gather, name, rank, cols, is_inbound);
        grid_max(grid, &(double){0}, 1);
    }
}

/* IPIV is dealt as A's rows are, in every column of the grid, and counts the whole matrix's rows.
 */
static void move_pivots(const struct gather *gather, bool is_inbound)
{
    const struct distributed_call *x = gather->x;
    const struct dealing rows = x->matrix[OPERAND_A].rows;
    const enum integer_width width = x->grid.library->width;
    const int64_t count = call_order(&x->call), row = x->grid.rank / x->grid.cols;
    int32_t *gathered = is_root(gather) ? (int32_t *)x->call.ipiv.view.data : NULL;
    for (int64_t i = 0; i < count; i++) {
        int64_t pivot = !is_inbound && gathered ? gathered[i] : 0;
        if (is_inbound && dealing_owner(rows, rows.first + i) == row) {
            pivot = integer_load(width, x->ipiv, dealing_local(rows, rows.first + i));
            pivot = pivot > rows.first && pivot <= INT32_MAX ? pivot - rows.first : INT32_MAX;
        }
        gather->pivots[i] = (double)pivot;
    }
    grid_max(&x->grid, gather->pivots, count);
    for (int64_t i = 0; i < count; i++) {
        if (is_inbound && gathered)
            gathered[i] = (int32_t)gather->pivots[i];
        if (!is_inbound && dealing_owner(rows, rows.first + i) == row)
            integer_store(width, x->ipiv, dealing_local(rows, rows.first + i),
                          rows.first + (int64_t)gather->pivots[i]);
    }
}

void gather_inputs(struct gather *gather)
{
    const struct call *call = &gather->x->call;
    for (int name = 0; name < DISTRIBUTED_MATRICES && call->operand[name].access; name++)
        move_matrix(gather, name, true);
    if (call->ipiv.access & ACCESS_READ)
        move_pivots(gather, true);
    grid_max(&gather->x->grid, &(double){0}, 1); /* the root waits for those that copy */
}

/* After a failed pivot, only a factorisation has results. */
void gather_results(struct gather *gather, int64_t info)
{
    const struct call *call = &gather->x->call;
    if (call->ipiv.access & ACCESS_WRITE)
        move_pivots(gather, false);
    if (call->a.access & ACCESS_WRITE && (info == 0 || call_row(call)->factors))
        move_matrix(gather, OPERAND_A, false);
    if (call->b.access & ACCESS_WRITE && info == 0)
        move_matrix(gather, OPERAND_B, false);
}

void gather_close(struct gather *gather)
{
    segment_detach(gather->shared);
    free(gather->message);
    free(gather->pivots);
}
