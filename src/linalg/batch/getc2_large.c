#include "linalg/batch/getc2_large.h"

bool getc2_large(const struct call *member, const struct device *device, struct view room,
                 struct batch_slot *slot, struct engine_pool *pool)
{
    struct monitor *monitor = slot->queue->monitor;
    const bool travels = member->a.at.place != PLACE_DEVICE;
    struct call on_gpu = *member;
    if (travels) {
        on_gpu.a = (struct operand){.view = room, .at = slot->at, .access = ACCESS_UPDATE};
        queue_upload(device->lane[LANE_IN], room, operand_member(&member->a, 0));
        queue_finish(device->lane[LANE_IN]);
    }

    batch_slot_assign(slot, &on_gpu);
    packing_run(pool, 1, slot, NULL);
    if (slot_layout_of(member, 1).writes_to_gpu && monitor->status == STATUS_OK)
        monitor->committed = true;
    batch_slot_send(slot);
    fence_wait(slot->returned);

    if (travels) {
        queue_download(device->lane[LANE_OUT], operand_member(&member->a, 0), room);
        queue_finish(device->lane[LANE_OUT]);
    }
    if (monitor->status != STATUS_OK)
        return false;
    packing_run(pool, 1, NULL, slot);
    return true;
}
