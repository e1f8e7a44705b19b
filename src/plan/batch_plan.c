#include "plan/batch_plan.h"

#include "device/batch.h"
#include "model/rates.h"
#include "plan/slot_layout.h"

enum {
    CHUNK_BYTES = 8 << 20,

    /* A modest batch is cut finer, as nothing hides its first chunk's way in or its last's out. */
    CHUNKS_PER_DEVICE = 8,
    LEAST_CHUNK_BYTES = 512 << 10,

    /* Large members have a block each, and a chunk grows until it has enough to fill a GPU. */
    MOST_CHUNK_BYTES = 64 << 20,

    LINE_ELEMENTS = 16,
};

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

static bool fit_side_by_side(struct batch_plan *plan, const struct call *batch, const int64_t *room,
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
    if (fit_side_by_side(plan, batch, room, candidates))
        return true;
    if (call_pivots_fully(batch))
        return fit_whole_gpu(plan, batch, room, candidates);
    *plan = (struct batch_plan){.way = WAY_LOOPED};
    return true;
}
