#include "matrix/batch_slot.h"

#include "matrix/workspace.h"

void batch_slot_assign(struct batch_slot *slot, const struct batch *chunk)
{
    slot->home = slot->resident = *chunk;
    slot->layout = slot_layout_of(chunk, chunk->count);
    slot->resident.inverse = (struct series){0};
    slot->resident.a_is_copy = chunk->a.at.place != PLACE_DEVICE;

    struct series *const series[PACKED_OPERANDS] = PACKED_SERIES(&slot->resident);
    for (int name = 0; name < PACKED_OPERANDS; name++) {
        const struct packed_operand *packed_operand = &slot->layout.packed_operand[name];
        char *data = slot->memory + packed_operand->offset;
        if (packed_operand->is_table) {
            series[name]->data = data;
            series[name]->table_at = slot->at;
        } else if (packed_operand->each.type) {
            *series[name] = (struct series){data, packed_operand->each.ld,
                                            view_bytes(packed_operand->each), .at = slot->at};
        }
    }
}

static struct view words(char *memory, int64_t begin, int64_t end)
{
    const int64_t size = sizeof(int32_t);
    return indices_as_view((int32_t *)memory, (struct range){begin / size, end / size});
}

static void upload(const struct batch_slot *slot)
{
    const struct slot_layout *at = &slot->layout;
    const struct series *const series[PACKED_OPERANDS] = PACKED_SERIES(&slot->home);
    queue_upload(slot->queue, words(slot->memory, 0, at->up_end),
                 words(slot->pinned, 0, at->up_end));
    for (int name = 0; name < PACKED_OPERANDS; name++) {
        const struct packed_operand *packed_operand = &at->packed_operand[name];
        if (packed_operand->goes_up_directly) {
            const int64_t bytes = slot->home.count * view_bytes(packed_operand->each);
            queue_upload(slot->queue, words(slot->memory + packed_operand->offset, 0, bytes),
                         words(series[name]->data, 0, bytes));
        }
    }
}

static void copy_info_on_gpu(const struct batch_slot *slot)
{
    const struct series *info = &slot->home.info;
    const int64_t bytes = slot->home.count * (int64_t)sizeof(int32_t);
    assert(!info->is_table && (slot->home.count == 1 || info->stride == sizeof(int32_t)));
    queue_lacpy(slot->queue, UPLO_GENERAL, words(slot->resident.info.data, 0, bytes),
                words(info->data, 0, bytes));
}

void batch_slot_send(struct batch_slot *slot)
{
    const struct slot_layout *at = &slot->layout;
    upload(slot);
    queue_batch(slot->queue, &slot->resident);
    if (slot->home.info.at.place == PLACE_DEVICE)
        copy_info_on_gpu(slot);
    queue_download(slot->queue, words(slot->pinned, at->back_begin, at->back_end),
                   words(slot->memory, at->back_begin, at->back_end));
    slot->returned = queue_mark(slot->queue);
}
