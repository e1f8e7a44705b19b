/* A batch's members stream through a ring of slots, a chunk in each. */
#ifndef LUGE_LINALG_BATCH_BATCH_PIPELINE_H
#define LUGE_LINALG_BATCH_BATCH_PIPELINE_H
#include "matrix/packing.h"

/* Returns, with the slots idle, how many members are finished. After a failure, the others'
 * arrays on the host are untouched. */
int64_t batch_pipeline_run(const struct call *, int64_t chunk_members, struct batch_slot *ring,
                           int slots, struct engine_pool *);
#endif
