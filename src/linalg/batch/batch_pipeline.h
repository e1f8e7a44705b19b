/* A batch's members stream through a ring of slots, a chunk in each. */
#ifndef LUGE_LINALG_BATCH_BATCH_PIPELINE_H
#define LUGE_LINALG_BATCH_BATCH_PIPELINE_H
#include "device/machine.h"
#include "matrix/batch_slot.h"

/* Returns, with the slots idle, how many members are finished. After a failure, the others'
 * arrays on the host are untouched. */
int64_t batch_pipeline_run(const struct call *, int64_t chunk_members, struct batch_slot *ring,
                           int slots, struct engine_pool *);

/* Full pivoting of one member so large that it has the whole device. A matrix on the host travels
 * by the device's lanes to `room` and back; the rest goes through the slot. False on failure. */
bool getc2_large(const struct call *, const struct device *, struct view room, struct batch_slot *,
                 struct engine_pool *);
#endif
