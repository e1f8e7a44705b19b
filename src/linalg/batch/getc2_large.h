/* Full pivoting of members so large that each is given a whole device in turn. */
#ifndef LUGE_LINALG_BATCH_GETC2_LARGE_H
#define LUGE_LINALG_BATCH_GETC2_LARGE_H
#include "device/machine.h"
#include "matrix/packing.h"

/* Factors a batch of one. A matrix on the host travels by the device's lanes to `room` and back;
 * the rest goes through the slot. False after a failure. */
bool getc2_large(const struct call *, const struct device *, struct view room, struct batch_slot *,
                 struct engine_pool *);
#endif
