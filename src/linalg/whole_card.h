/* Full pivoting of members so large that each is given a whole device in turn. */
#ifndef LUGE_LINALG_WHOLE_CARD_H
#define LUGE_LINALG_WHOLE_CARD_H
#include "device/machine.h"
#include "matrix/packing.h"

/* Factors a batch of one. A matrix on the host travels by the device's lanes to `room` and back;
 * the rest goes through the slot. False after a failure. */
bool whole_card_factor(const struct batch *, const struct device *, struct view room,
                       struct batch_slot *, struct pool *);
#endif
