/* Moves the lanes' chunks between the caller's memory and the devices, through small pinned
 * buffers on all the pool's workers: one thread copies at a tenth of a link's speed. */
#ifndef LUGE_MATRIX_STAGING_H
#define LUGE_MATRIX_STAGING_H
#include "cpu/undo.h"
#include "device/backend.h"
#include "device/machine.h"
#include "node/engine_pool.h"
#include "routine/call.h"

struct staging;

/* What a download overwrites is first saved in `undo`. Failures are in the monitor. Close it either
 * way, after the pool and before the handle. */
struct staging *staging_open(struct backend_handle *, struct engine_pool *, const struct topology *,
                             struct undo *);
void staging_close(struct staging *);

/* Serves a device that has started, through up to STAGING_CHANNELS queues. With the first it
 * becomes the pool's background task. */
void staging_start(struct staging *, struct engine_pool *, int device, int channels);

struct queue *staging_lane(const struct staging *, int device, enum lane);

/* Only so many workers start chunks from now on. Zero means all. */
void staging_limit_threads(struct staging *, int workers);

/* Before each call: device memory for STAGING_CHANNELS chunks, to be transposed in. It may be
 * null if the device stores nothing by rows. */
void staging_use_memory(struct staging *, int device, char *chunks, int64_t chunk_bytes);

/* Before each call: its arrays in pinned memory need no buffers on the way, and fresh ones are
 * filled. */
void staging_use_call(struct staging *, const struct call *);
#endif
