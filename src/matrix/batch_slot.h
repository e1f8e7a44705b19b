/* Room for one chunk of a batch on its way through a device and back. */
#ifndef LUGE_MATRIX_BATCH_SLOT_H
#define LUGE_MATRIX_BATCH_SLOT_H
#include "device/queue.h"
#include "plan/slot_layout.h"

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
#endif
