/* The queue side of staging: transfers wait in a device's lanes, and leave them in chunks. */
#ifndef LUGE_MATRIX_LANE_H
#define LUGE_MATRIX_LANE_H
#include "device/machine.h"
#include "node/engine_pool.h"

/* The lanes of one device. */
struct transfer_queues;

/* A piece of a transfer that fits one staging buffer. */
struct chunk {
    struct transfer *transfer;
    enum op_kind kind;
    struct view device;
    struct view host;       /* has contiguous columns */
    struct tile_mask mask;  /* of `host` */
    const int32_t *columns; /* if set, which column of `host` each of the device's goes to */
};

/* Null if out of memory. */
struct transfer_queues *transfer_queues_open(struct monitor *, struct engine_pool *, int device);
void transfer_queues_close(struct transfer_queues *);

struct queue *transfer_queues_lane(struct transfer_queues *, enum lane);

/* While the lanes are empty. */
void transfer_queues_set_chunk_bytes(struct transfer_queues *, int64_t bytes);

/* The result is TASK_DONE if there was a chunk to take; each must be given back when done. */
enum task_result transfer_queues_take(struct transfer_queues *, struct chunk *);
void transfer_queues_give_back(struct transfer_queues *, const struct chunk *);
#endif
