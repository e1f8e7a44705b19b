/* What a device's batch kernels take, and roughly how long they take over it. */
#ifndef LUGE_DEVICE_BATCH_H
#define LUGE_DEVICE_BATCH_H
#include "routine/call.h"

enum {
    BATCH_WARP_ORDER = 32,    /* up to this, a member has a warp or part of one */
    BATCH_BLOCK_ORDER = 4096, /* and up to this, a block */
};

static inline bool batch_fits_warps(const struct call *batch)
{
    return max64(batch->m, batch->n) <= BATCH_WARP_ORDER;
}

/* Whether giving each of `count` members its own warp or block is possible, and quicker than
 * giving the whole GPU to each in turn. */
bool batch_suits_pipeline(const struct call *, int64_t count);
#endif
