#include "plan/batch_plan.h"

#include "device/batch.h"
#include "model/rates.h"

enum {
    CHUNK_BYTES = 8 << 20,

    /* A modest batch is cut finer, as nothing hides its first chunk's way in or its last's out. */
    CHUNKS_PER_DEVICE = 8,
    LEAST_CHUNK_BYTES = 512 << 10,

    /* Large members have a block each, and a chunk grows until it has enough to fill a GPU. */
    MOST_CHUNK_BYTES = 64 << 20,

    LINE_ELEMENTS = 16,
};

/* Results never take the short cut: they wait in the slot until they are known to be good. */
static bool is_packed_and_pinned(const struct operand *x)
{
    return x->at.place == PLACE_PINNED && !x->is_table && x->uplo == UPLO_GENERAL &&
           x->stride == view_bytes(x->view) && (x->view.cols == 1 || x->view.ld == x->view.rows);
}

static void place(struct slot_layout *layout, int64_t count, bool goes_up, bool comes_back)
{
    for (struct packed_operand *x = layout->operand; x < layout->operand + OPERAND_COUNT; x++) {
        if (x->each.type && x->goes_up == goes_up && x->comes_back == comes_back) {
            x->offset = layout->bytes;
            layout->bytes += round_up(count * view_bytes(x->each), SLOT_ALIGNMENT);
            layout->member_bytes += view_bytes(x->each);
        }
    }
}

struct slot_layout slot_layout_of(const struct call *batch, int64_t count)
{
    struct slot_layout layout = {0};
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct operand *x = &batch->operand[name];
        if (!x->access || name == OPERAND_C) /* which is unpacked from A's place */
            continue;
        const bool is_read = x->access & ACCESS_READ, is_written = x->access & ACCESS_WRITE;
        const bool is_on_gpu = x->at.place == PLACE_DEVICE;
        const bool goes_directly = is_read && is_packed_and_pinned(x);
        layout.writes_to_gpu |= is_on_gpu && is_written;
        if (!is_on_gpu || name == OPERAND_INFO)
            layout.operand[name] = (struct packed_operand){
                view_of(x->view.type, NULL, x->view.rows, x->view.cols, x->view.rows),
                .goes_up = is_read && !goes_directly, .comes_back = is_written,
                .goes_up_directly = goes_directly};
        else if (x->is_table && x->table_at.place != PLACE_DEVICE)
            layout.operand[name] =
                (struct packed_operand){view_of(integer_type(sizeof(char *)), NULL, 1, 1, 1),
                                        .goes_up = true, .is_table = true};
    }
    place(&layout, count, true, false);
    layout.back_begin = layout.bytes;
    place(&layout, count, true, true);
    layout.up_end = layout.bytes;
    place(&layout, count, false, true);
    layout.back_end = layout.bytes;
    place(&layout, count, false, false);
    return layout;
}

static int64_t wanted_members(int64_t count, int64_t member_bytes, int64_t devices)
{
    const int64_t pipelined =
        max64(ceil_div(count, CHUNKS_PER_DEVICE * devices), LEAST_CHUNK_BYTES / member_bytes);
    const int64_t filling =
        min64(MEASURED_MULTIPROCESSORS, ceil_div(count, SLOTS_PER_DEVICE * devices));
    const int64_t members = max64(filling, min64(pipelined, CHUNK_BYTES / member_bytes));
    return min64(min64(members, count), MOST_CHUNK_BYTES / member_bytes);
}

/* A device that is short of memory is left out, so that it does not shrink the others' chunks. */
static void choose_devices(struct batch_plan *plan, const int64_t *room, int candidates,
                           int64_t most)
{
    for (int c = 0; c < candidates && plan->devices < most; c++)
        if (room[c] >= plan->bytes)
            plan->device[plan->devices++] = c;
}

static bool fit_pipeline(struct batch_plan *plan, const struct call *batch, const int64_t *room,
                         int candidates)
{
    int64_t most_room = 0, usable = 0;
    for (int c = 0; c < candidates; c++) {
        most_room = max64(most_room, room[c]);
        usable += room[c] > 0;
    }
    const int64_t member_bytes = slot_layout_of(batch, 1).member_bytes;
    const int64_t slots = min64(SLOTS_PER_DEVICE, most_room / (member_bytes + SLOT_SLACK_BYTES));
    if (slots == 0 || member_bytes > MOST_CHUNK_BYTES)
        return false;

    *plan = (struct batch_plan){.way = WAY_PIPELINE};
    plan->members = min64(wanted_members(batch->count, member_bytes, usable),
                          (most_room / slots - SLOT_SLACK_BYTES) / member_bytes);
    plan->chunks = ceil_div(batch->count, plan->members);
    plan->slots = (int)min64(slots, ceil_div(plan->chunks, usable));
    plan->slot_bytes = slot_layout_of(batch, plan->members).bytes;
    plan->bytes = plan->slots * plan->slot_bytes;
    choose_devices(plan, room, candidates, plan->chunks);
    return batch_suits_pipeline(
        batch, min64(plan->slots * plan->members, ceil_div(batch->count, plan->devices)));
}

static bool fit_whole_gpu(struct batch_plan *plan, const struct call *batch, const int64_t *room,
                          int candidates)
{
    struct call on_gpu = *batch;
    *plan = (struct batch_plan){WAY_WHOLE_GPU, .slots = 1, .members = 1, .chunks = batch->count};
    if (batch->a.at.place != PLACE_DEVICE) {
        on_gpu.a = (struct operand){0};
        plan->matrix_ld = round_up(batch->m, LINE_ELEMENTS);
    }
    plan->slot_bytes = plan->matrix_offset = slot_layout_of(&on_gpu, 1).bytes;
    plan->bytes = plan->matrix_offset + plan->matrix_ld * batch->n * (int64_t)batch->type->size;
    choose_devices(plan, room, candidates, 1);
    return plan->devices > 0;
}

bool batch_plan_make(struct batch_plan *plan, const struct call *batch, const int64_t *room,
                     int candidates)
{
    if (fit_pipeline(plan, batch, room, candidates))
        return true;
    if (call_pivots_fully(batch))
        return fit_whole_gpu(plan, batch, room, candidates);
    *plan = (struct batch_plan){.way = WAY_LOOPED};
    return true;
}
