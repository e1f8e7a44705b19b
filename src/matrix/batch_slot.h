/* Room for one chunk of a batch on its way through a device and back. */
#ifndef LUGE_MATRIX_BATCH_SLOT_H
#define LUGE_MATRIX_BATCH_SLOT_H
#include "device/queue.h"
#include "node/engine_pool.h"
#include "plan/batch_plan.h"

struct batch_slot {
    struct queue *queue; /* does all of a chunk's steps, which puts them in order */
    struct location at;  /* of `memory` */
    char *memory, *pinned;

    struct call user; /* the chunk, in the caller's arrays */
    struct slot_layout layout;
    struct call resident;  /* as the device sees it */
    struct fence returned; /* its results are in `pinned` */
};

/* Gives an idle slot its next chunk, which is then to be packed. */
void batch_slot_assign(struct batch_slot *, const struct call *chunk);

/* Queues the packed chunk's upload, work and download. */
void batch_slot_send(struct batch_slot *);

/* How many threads the whole batch is worth waking. */
int packing_threads(const struct engine_pool *, const struct call *);

/* The pool's team packs one slot's chunk into pinned memory while it unpacks another's results.
 * Either slot may be null. */
void packing_run(struct engine_pool *, int threads, const struct batch_slot *packed,
                 const struct batch_slot *unpacked);
#endif
