#include "linalg/batch/batch_pipeline.h"

/* The team waits for a device only when it has no slot to fill. */
int64_t batch_pipeline_run(const struct call *batch, int64_t chunk_members, struct batch_slot *ring,
                           int slots, struct engine_pool *pool)
{
    const int threads = packing_threads(pool, batch);
    const int64_t chunks = ceil_div(batch->count, chunk_members);
    int64_t sent = 0, retired = 0;
    while (retired < chunks) {
        const bool has_room = sent < min64(chunks, retired + slots);
        struct batch_slot *entering = has_room ? &ring[sent % slots] : NULL;
        struct batch_slot *leaving = retired < sent ? &ring[retired % slots] : NULL;
        if (leaving && entering && !fence_passed(leaving->returned))
            leaving = NULL;
        if (leaving && fence_wait(leaving->returned) != STATUS_OK)
            break;

        if (entering) {
            const int64_t first = sent++ * chunk_members;
            const struct call chunk =
                batch_part(batch, first, min64(batch->count, first + chunk_members));
            batch_slot_assign(entering, &chunk);
        }
        packing_run(pool, threads, entering, leaving);
        if (entering && entering->layout.writes_to_gpu)
            monitor_commit(entering->queue->monitor);
        if (entering)
            batch_slot_send(entering);
        retired += leaving != NULL;
    }
    for (int64_t chunk = retired; chunk < sent; chunk++)
        fence_wait(ring[chunk % slots].returned);
    return min64(batch->count, retired * chunk_members);
}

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
    if (slot_layout_of(member, 1).writes_to_gpu)
        monitor_commit(monitor);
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
