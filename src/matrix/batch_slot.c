#include "matrix/batch_slot.h"

#include "matrix/workspace.h"

void batch_slot_assign(struct batch_slot *slot, const struct call *chunk)
{
    slot->user = slot->resident = *chunk;
    slot->layout = slot_layout_of(chunk, chunk->count);
    slot->resident.c = (struct operand){0};
    slot->resident.a_is_copy = chunk->a.at.place != PLACE_DEVICE;
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct packed_operand *packed = &slot->layout.operand[name];
        struct operand *x = &slot->resident.operand[name];
        if (!packed->each.type)
            continue;
        if (packed->is_table)
            x->table_at = slot->at;
        else
            *x = (struct operand){packed->each, slot->at, x->access,
                                  .stride = view_bytes(packed->each)};
        x->view.data = slot->memory + packed->offset;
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
    queue_upload(slot->queue, words(slot->memory, 0, at->up_end),
                 words(slot->pinned, 0, at->up_end));
    for (int name = 0; name < OPERAND_COUNT; name++) {
        const struct packed_operand *packed = &at->operand[name];
        if (packed->goes_up_directly) {
            const int64_t bytes = slot->user.count * view_bytes(packed->each);
            queue_upload(slot->queue, words(slot->memory + packed->offset, 0, bytes),
                         words(slot->user.operand[name].view.data, 0, bytes));
        }
    }
}

static void copy_info_on_gpu(const struct batch_slot *slot)
{
    const struct operand *info = &slot->user.info;
    const int64_t bytes = slot->user.count * (int64_t)sizeof(int32_t);
    assert(!info->is_table && (slot->user.count == 1 || info->stride == sizeof(int32_t)));
    queue_lacpy(slot->queue, UPLO_GENERAL, words(slot->resident.info.view.data, 0, bytes),
                words(info->view.data, 0, bytes));
}

void batch_slot_send(struct batch_slot *slot)
{
    const struct slot_layout *at = &slot->layout;
    upload(slot);
    queue_batch(slot->queue, &slot->resident);
    if (slot->user.info.at.place == PLACE_DEVICE)
        copy_info_on_gpu(slot);
    queue_download(slot->queue, words(slot->pinned, at->back_begin, at->back_end),
                   words(slot->memory, at->back_begin, at->back_end));
    slot->returned = queue_mark(slot->queue);
}
