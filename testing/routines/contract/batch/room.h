/* Memory of any kind, with a copy that the CPU can reach. Only a build with CUDA has more kinds
 * than malloc's. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_BATCH_ROOM_H
#define LUGE_TESTING_ROUTINES_CONTRACT_BATCH_ROOM_H
#include "routine/call.h"

/* Starts as all zero. */
struct room {
    enum memory_kind place;
    char *near; /* for the CPU */
    char *seen; /* for luge: the same, unless on the device */
    size_t bytes, capacity;
};

/* Keeps the memory that it has, if that will do. An exact room has no byte to spare. */
void room_fit(struct room *room, enum memory_kind place, size_t bytes, bool is_exact);
void room_close(struct room *room);

/* From `near` to `seen`, and back. They wait for the copy, but not for non-blocking streams. */
void room_send(const struct room *room);
void room_fetch(const struct room *room);
#endif
