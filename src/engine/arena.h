/* The one allocation on each device, and the one in pinned memory, that calls are laid out in.
 * They are kept from call to call, since allocating costs as much as a mid-sized call. */
#ifndef LUGE_ENGINE_ARENA_H
#define LUGE_ENGINE_ARENA_H
#include "device/backend.h"

struct arena {
    char *memory;
    int64_t bytes;
};

struct arenas {
    struct backend_handle *handle;
    const int *ranks; /* the node's */
    struct arena device[PINNED_MEMORY + 1];
};

/* What a call may take on a device: its part of the GPU's room, within the cap. Frees the
 * device's arena if that alone is over the cap. */
int64_t arenas_allowance(struct arenas *, int device, struct memory_cap);

/* At least that many bytes on a device or in PINNED_MEMORY, or null. Earlier contents are lost. */
char *arenas_reserve(struct arenas *, int device, int64_t bytes);

void arenas_release(struct arenas *);
#endif
