#include "engine/arena.h"

#include "node/rank_placement.h"

static void release_on(struct arenas *arenas, int device)
{
    arenas->handle->ops->release(arenas->handle, device, arenas->device[device].memory);
    arenas->device[device] = (struct arena){0};
}

int64_t arenas_allowance(struct arenas *arenas, int device, struct memory_cap cap)
{
    const struct backend *backend = arenas->handle->backend;
    const struct device_facts *facts = &backend->facts[device];
    const int64_t limit = memory_cap_bytes(cap, facts->total_bytes);
    if (arenas->device[device].bytes > limit)
        release_on(arenas, device);

    int64_t room = arenas->handle->ops->available_bytes(arenas->handle, device),
            logical_devices = 1;
    for (int other = 0; other < backend->devices; other++) {
        if (backend->facts[other].gpu == facts->gpu) {
            room += arenas->device[other].bytes;
            logical_devices += other != device;
        }
    }
    return min64(limit,
                 assign_memory(room, facts->total_bytes, arenas->ranks[device]) / logical_devices);
}

char *arenas_reserve(struct arenas *arenas, int device, int64_t bytes)
{
    struct arena *arena = &arenas->device[device];
    if (arena->bytes < bytes) {
        release_on(arenas, device);
        arena->memory = arenas->handle->ops->allocate(arenas->handle, device, bytes);
        arena->bytes = arena->memory ? bytes : 0;
    }
    return arena->memory;
}

void arenas_release(struct arenas *arenas)
{
    for (int d = 0; d < arenas->handle->backend->devices; d++)
        release_on(arenas, d);
    release_on(arenas, PINNED_MEMORY);
}
