/* Copies between a batch's arrays on the host and the slots' pinned memory, by the pool's team. */
#ifndef LUGE_MATRIX_PACKING_H
#define LUGE_MATRIX_PACKING_H
#include "matrix/batch_slot.h"
#include "node/engine_pool.h"

/* How many threads the whole batch is worth waking. */
int packing_threads(const struct engine_pool *, const struct call *);

/* Packs one slot's chunk while it unpacks another's results. Either slot may be null. */
void packing_run(struct engine_pool *, int threads, const struct batch_slot *packed,
                 const struct batch_slot *unpacked);
#endif
