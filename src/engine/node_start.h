/* Starting devices, which on a GPU takes a context and its memory. Under LUGE_DEVICES=auto a device
 * is started once a plan uses it, and one that will not start is left out. */
#ifndef LUGE_ENGINE_NODE_START_H
#define LUGE_ENGINE_NODE_START_H
#include "engine/node.h"

/* These start all of the node's own devices, or one that a call with arrays on `gpu` may use. If
 * they cannot, the cause is in the monitor. */
bool node_start_own(struct node *);
bool node_start_one(struct node *, int gpu);

/* What a planner has made of the bytes that it may use on each device. */
struct choice {
    bool fits;
    bool is_cramped; /* it does not, or only in slabs */
    int devices;
    const int *device;
};
typedef struct choice planner(void *context, const int64_t *room);

/* Plans until the plan has only started devices, of which one must be at hand already. False if the
 * call does not fit, or after a failure, which is in the monitor. */
bool node_plan(struct node *, int gpu, struct memory_cap, planner *, void *context);
#endif
