#include "testing/routines/contract/batch/room.h"

#include "config.h"
#include "testing/support/matrix.h"

#include <stdlib.h>

#ifdef LUGE_WITH_CUDA
#include "testing/routines/contract/lodging.h"

static char *take_from_cuda(enum memory_kind place, size_t bytes)
{
    void *memory = NULL;
    require_cuda(place == PLACE_PINNED ? cudaMallocHost(&memory, bytes)
                                       : cudaMalloc(&memory, bytes));
    return memory;
}

static void return_to_cuda(enum memory_kind place, void *memory)
{
    require_cuda(place == PLACE_PINNED ? cudaFreeHost(memory) : cudaFree(memory));
}

/* A copy from pageable memory may return before it has arrived. */
static void copy_with_cuda(void *to, const void *from, size_t bytes)
{
    require_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    require_cuda(cudaStreamSynchronize(NULL));
}
#else
#define take_from_cuda(place, bytes) (abort(), NULL)
#define return_to_cuda(place, memory) abort()
#define copy_with_cuda(to, from, bytes) abort()
#endif

void room_fit(struct room *room, enum memory_kind place, size_t bytes, bool is_exact)
{
    const bool will_do = is_exact ? bytes == room->capacity : bytes <= room->capacity;
    if (!room->seen || place != room->place || !will_do) {
        room_close(room);
        room->place = place;
        room->capacity = is_exact ? bytes : bytes + bytes / 2;
        if (place != PLACE_PINNED)
            room->near = room->seen = allocate((int64_t)room->capacity, 1);
        if (place != PLACE_HOST)
            room->seen = take_from_cuda(place, room->capacity);
        if (place == PLACE_PINNED)
            room->near = room->seen;
    }
    room->bytes = bytes;
}

void room_close(struct room *room)
{
    if (room->place != PLACE_HOST)
        return_to_cuda(room->place, room->seen);
    if (room->place != PLACE_PINNED)
        free(room->near);
    *room = (struct room){0};
}

void room_send(const struct room *room)
{
    if (room->place == PLACE_DEVICE)
        copy_with_cuda(room->seen, room->near, room->bytes);
}

void room_fetch(const struct room *room)
{
    if (room->place == PLACE_DEVICE)
        copy_with_cuda(room->near, room->seen, room->bytes);
}
