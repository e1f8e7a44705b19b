/* The queue side of staging: transfers wait in a device's lanes, and leave them in chunks. */
#ifndef LUGE_MATRIX_LANE_H
#define LUGE_MATRIX_LANE_H
#include "cpu/pool.h"
#include "device/machine.h"

/* The lanes of one device. */
struct dock;

/* A piece of a transfer that fits one staging buffer. */
struct chunk {
    struct transfer *transfer;
    enum op_kind kind;
    struct view device;
    struct view host;       /* has contiguous columns */
    const int32_t *columns; /* if set, which column of `host` each of the device's goes to */
};

/* Null if out of memory. */
struct dock *dock_open(struct monitor *, struct pool *, int device);
void dock_close(struct dock *);

struct queue *dock_lane(struct dock *, enum lane);

/* While the lanes are empty. */
void dock_set_chunk_bytes(struct dock *, int64_t bytes);

/* The result is CHORE_DONE if there was a chunk to take; each must be given back when done. */
enum chore_result dock_take(struct dock *, struct chunk *);
void dock_give_back(struct dock *, const struct chunk *);
#endif
