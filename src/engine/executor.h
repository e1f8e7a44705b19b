/* What one running call owns. Executors on one node run at once, each on its own thread. */
#ifndef LUGE_ENGINE_EXECUTOR_H
#define LUGE_ENGINE_EXECUTOR_H
#include "engine/arena.h"
#include "engine/driver.h"
#include "engine/node.h"
#include "matrix/staging.h"
#include "plan/plan.h"

struct executor {
    struct node *node;
    struct driver driver; /* that thread, unless a test's stands in */
    int side;             /* counts from 1 among those for calls side by side; else 0 */
    int thread_limit;     /* the caller's, or 0 */
    struct monitor monitor;
    const struct region *expected; /* the next undo copy's arrays, while a device starts for them */
    char trace_asked[SETTING_PATH_SIZE];

    /* While it does not run, whoever holds the node's lock may close the rest. */
    bool is_running;
    struct executor *next;         /* in the node's list */
    struct backend_handle *handle; /* null while it is closed */
    struct engine_pool *pool;
    int pool_limit; /* the thread limit that the pool follows */
    int team;       /* that plans and tuning go by: a side executor's pool is smaller */
    struct queue *cpu;
    struct staging *staging;
    struct device device[MAX_DEVICES]; /* all zero until it has started them */
    struct arenas arenas;
    struct undo undo;
};

#define EXECUTOR_ON(its_node)                                                                      \
    {                                                                                              \
        (its_node), .driver = DRIVER_INITIALIZER                                                   \
    }

/* Begins to run a call with arrays on `gpu`, or -1. Opens what is closed, and reopens a node that
 * the settings do not match, once no other executor runs. Under DEVICES_AUTO it starts no device.
 * Clears the monitor, and leaves any failure there. */
bool executor_prepare(struct executor *, const struct settings *, int gpu);

/* The same, and it starts all of the node's own devices. */
bool executor_open(struct executor *, const struct settings *);

/* It runs until one of these. The second closes the node too: at once if no other executor runs,
 * and otherwise before the next call. */
void executor_leave(struct executor *);
void executor_close(struct executor *);

/* Between calls: gives back what they reserved. Closes it if it is a side executor, or if the
 * program has reset a device. */
void executor_release_memory(struct executor *);

/* Passes the node's tuning on to its kernels and its staging, as preparing does. */
void executor_take_tuning(struct executor *);

/* Around what LUGE_TRACE is to show. A file that cannot be written costs a warning, not a call. */
void executor_begin_trace(struct executor *, const struct settings *);
void executor_end_trace(struct executor *);

/* Fails the call, since an arena could not be reserved. */
static inline void executor_lacks_memory(struct executor *executor)
{
    monitor_fail(&executor->monitor, STATUS_NO_MEMORY, "cannot allocate device or pinned memory");
}

/* Starting a GPU takes a context and its memory. Under LUGE_DEVICES=auto a device is started once a
 * plan uses it, and one that will not start is left out. These start all of the node's own, or one
 * that a call with arrays on `gpu` may use. If they cannot, the cause is in the monitor. */
bool executor_start_own(struct executor *);
bool executor_start_one(struct executor *, int gpu);

/* What a planner has made of the bytes that it may use on each device. */
struct choice {
    bool fits;
    bool is_cramped; /* it does not, or only in slabs */
    int devices;
    const int *device;
};
typedef struct choice planner(void *context, const int64_t *room);

/* Plans until the plan has only started devices, of which one must be at hand already, and has its
 * memory taken from the arenas. False if the call does not fit, or after a failure, which is in the
 * monitor. */
bool executor_reserve(struct executor *, int gpu, struct memory_cap, planner *,
                      bool (*take_memory)(void *context), void *context);

/* Sends a test pattern between two connected devices, through the start of their arenas. The link
 * stays untried if memory is short or a device fails. */
enum link executor_try_link(struct executor *, int to, int from, int64_t bytes);

/* The plan's devices, in its order. It may overwrite the arenas. */
struct machine executor_machine(struct executor *, const struct plan *, const struct settings *);
#endif
