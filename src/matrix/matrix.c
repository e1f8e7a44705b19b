#include "matrix/matrix.h"

#include <stdlib.h>

struct slot {
    bool taken;
    bool is_new; /* loaded, and not yet awaited */
    int64_t block;
    struct fence ready; /* the last load into it, or the last store out of it */
};

bool matrix_open(struct matrix *a)
{
    a->slot = calloc((size_t)a->dist.slab_blocks + 1, sizeof *a->slot);
    a->stored = calloc((size_t)cyclic_blocks(&a->dist) + 1, sizeof *a->stored);
    return a->slot && a->stored;
}

void matrix_close(struct matrix *a)
{
    free(a->slot);
    free(a->stored);
}

static struct slot *slot_of(const struct matrix *a, int64_t j)
{
    return &a->slot[j % a->dist.slab_blocks];
}

static struct region user_region(const struct matrix *a)
{
    return (struct region){a->user, a->uplo, a->diag};
}

static void copy_masked(struct queue *queue, struct tile_mask mask, struct view from,
                        struct view to)
{
    if (mask.uplo == UPLO_LOWER) {
        mask = mask_transposed(mask);
        to = view_transposed(to);
        from = view_transposed(from);
    }
    const int64_t edge = mask.uplo == UPLO_GENERAL ? to.rows : mask.edge;
    const int64_t whole = min64(to.rows, max64(0, edge)), none = min64(to.cols, max64(0, -edge));
    queue_lacpy(queue, UPLO_GENERAL, view_rows(from, 0, whole), view_rows(to, 0, whole));
    queue_lacpy(queue, UPLO_UPPER, view_from_col(view_from_row(from, whole), none),
                view_from_col(view_from_row(to, whole), none));
}

void move_tile(struct queue *lane, enum op_kind way, bool is_resident, struct region user,
               int64_t top, int64_t left, struct view tile)
{
    const struct view place =
        view_cols(view_rows(user.view, top, top + tile.rows), left, left + tile.cols);
    const struct op op = {way, .c = way == OP_UPLOAD ? tile : place,
                          .a = way == OP_UPLOAD ? place : tile,
                          .mask = region_mask(user, top, left)};
    if (is_resident)
        copy_masked(lane, op.mask, op.a, op.c);
    else
        queue_submit(lane, &op);
}

static void move_rows(const struct matrix *a, struct queue *lane, enum op_kind way, int64_t top,
                      int64_t j, struct view tile)
{
    move_tile(lane, way, a->is_resident, user_region(a), top, cyclic_columns(&a->dist, j).begin,
              tile);
}

bool matrix_holds(const struct matrix *a, int64_t j)
{
    return a->dist.slab_blocks > 0 && slot_of(a, j)->taken && slot_of(a, j)->block == j;
}

void matrix_claim(struct matrix *a, int64_t j)
{
    struct slot *slot = slot_of(a, j);
    assert(!slot->taken);
    slot->taken = true;
    slot->block = j;
}

void matrix_load(struct matrix *a, int64_t j, int64_t rows)
{
    if (j < 0 || j >= cyclic_blocks(&a->dist) || matrix_holds(a, j))
        return;
    matrix_claim(a, j);
    const struct range part = region_rows_across(user_region(a), cyclic_columns(&a->dist, j),
                                                 (struct range){0, min64(rows, a->user.rows)});
    struct queue *lane = matrix_lane(a, cyclic_owner(&a->dist, j), LANE_IN);
    queue_after(lane, slot_of(a, j)->ready);
    queue_after(lane, a->stored[j]);
    move_rows(a, lane, OP_UPLOAD, part.begin, j,
              view_rows(cyclic_block(&a->dist, j), part.begin, part.end));
    slot_of(a, j)->ready = queue_mark(lane);
    slot_of(a, j)->is_new = true;
}

void matrix_load_all(struct matrix *a, struct range blocks)
{
    for (int64_t j = blocks.begin; j < blocks.end; j++)
        matrix_load(a, j, a->user.rows);
}

void matrix_await(struct matrix *a, struct range blocks)
{
    for (int64_t j = blocks.begin; j < blocks.end; j++) {
        if (!matrix_holds(a, j))
            continue;
        struct slot *slot = slot_of(a, j);
        fence_wait(slot->ready);
        slot->ready = (struct fence){0};
        if (slot->is_new && a->on_arrival)
            a->on_arrival(a->arrival_context, j);
        slot->is_new = false;
    }
}

void matrix_read(const struct matrix *a, int d, struct view to, struct range rows, int64_t j)
{
    struct queue *lane = matrix_lane(a, d, LANE_PANELS);
    queue_after(lane, a->stored[j]);
    move_rows(a, lane, OP_UPLOAD, rows.begin, j, to);
}

void matrix_store(struct matrix *a, int64_t j, struct range rows)
{
    const int d = cyclic_owner(&a->dist, j);
    struct queue *lane = matrix_lane(a, d, LANE_OUT);
    rows = region_rows_across(user_region(a), cyclic_columns(&a->dist, j), rows);
    const struct view from = view_rows(cyclic_block(&a->dist, j), rows.begin, rows.end);
    queue_after(lane, queue_mark(a->machine->device[d].compute));

    if (a->is_resident)
        monitor_commit(a->machine->monitor);
    if (a->column_order[d])
        (a->is_resident ? queue_copy_scattered : queue_scatter)(
            lane, view_rows(a->user, rows.begin, rows.end),
            a->column_order[d] + cyclic_columns(&a->dist, j).begin, from);
    else
        move_rows(a, lane, OP_DOWNLOAD, rows.begin, j, from);
    a->stored[j] = queue_mark(lane);
}

void matrix_store_band(struct matrix *a, struct queue *lane, struct range rows)
{
    if (a->is_resident)
        monitor_commit(a->machine->monitor);
    move_rows(a, lane, OP_DOWNLOAD, rows.begin, 0,
              view_rows(view_cols(a->dist.local[0], 0, a->dist.cols), rows.begin, rows.end));
    const struct fence stored = queue_mark(lane);
    for (int64_t j = 0; j < cyclic_blocks(&a->dist); j++)
        a->stored[j] = stored;
}

void matrix_store_all(struct matrix *a, struct range rows)
{
    if (a->dist.devices == 1 && a->uplo == UPLO_GENERAL && !a->column_order[0]) {
        struct queue *lane = matrix_lane(a, 0, LANE_OUT);
        queue_after(lane, queue_mark(a->machine->device[0].compute));
        matrix_store_band(a, lane, rows);
        return;
    }
    for (int64_t j = 0; j < cyclic_blocks(&a->dist); j++)
        matrix_store(a, j, rows);
}

void matrix_evict(struct matrix *a, int64_t j)
{
    assert(matrix_holds(a, j));
    *slot_of(a, j) = (struct slot){.ready = a->stored[j]};
}

void matrix_forget(struct matrix *a)
{
    a->on_arrival = NULL;
    for (int64_t s = 0; s < a->dist.slab_blocks; s++)
        a->slot[s] = (struct slot){0};
}
