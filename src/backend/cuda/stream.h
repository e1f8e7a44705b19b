/* A CUDA stream as a queue. */
#ifndef LUGE_BACKEND_CUDA_STREAM_H
#define LUGE_BACKEND_CUDA_STREAM_H
#include "device/backend.h"

/* Null on failure, with the cause in the monitor. `gave_up` is a flag in pinned memory that all of
 * a handle's streams share: see struct leaf_state. */
struct queue *stream_open(struct backend_handle *, int device, enum duty, volatile int *gave_up);
void stream_close(struct queue *);

/* Instead of closing it, if its context is gone. */
void stream_abandon(struct queue *);

/* With the stream idle: turns its OP_STAMPs into times on the host's clock. */
void stream_settle_stamps(struct queue *);
#endif
