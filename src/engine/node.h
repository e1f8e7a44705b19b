/* The open devices, with the threads and memory that serve them. Only the driver thread uses it. */
#ifndef LUGE_ENGINE_NODE_H
#define LUGE_ENGINE_NODE_H
#include "engine/arena.h"
#include "matrix/staging.h"
#include "plan/plan.h"
#include "tuning/file.h"

enum device_state { DEVICE_UNTRIED, DEVICE_STARTED, DEVICE_REFUSED };

enum link { LINK_UNTRIED, LINK_WORKS, LINK_UNUSABLE };

struct node {
    struct monitor monitor;
    struct topology *topology; /* outlives the rest */

    struct device_list list; /* what was asked for */
    int64_t threads_asked, ranks_asked;
    int thread_limit, pool_limit; /* the caller's, or 0; and the one that the pool follows */
    struct device_list visited;   /* GPUs on which calls have had arrays */
    int gpus_seen, ranks_sharing; /* usable GPUs, and the ranks that see them all */

    struct backend *backend; /* null while the node is closed */
    int own; /* of its devices, from the first; the rest only serve arrays that are on them */
    enum device_state state[MAX_DEVICES]; /* see node_start.h */
    bool is_half_started;
    struct engine_pool *pool;
    struct queue *cpu;
    struct staging *staging;
    struct device device[MAX_DEVICES];
    enum link link[MAX_DEVICES][MAX_DEVICES]; /* to the first from the second */
    struct arenas arenas;
    struct undo undo;

    /* See node_tuning.h. */
    struct tuning tuning[MAX_DEVICES];
    struct launch_shapes built_in_shapes[MAX_DEVICES][PRECISION_COUNT];
    struct tuning_source tuning_source;
    bool is_untuned; /* LUGE_TUNING at the last load */
    char tuning_asked[SETTING_PATH_SIZE];
};

/* Opens a zeroed or closed node, or reopens one that the settings do not match. Clears the
 * monitor, and leaves any failure there. */
bool node_open(struct node *, const struct settings *);

/* The same, for a call with arrays on `gpu`, or -1. Under DEVICES_AUTO it starts no device. */
bool node_prepare(struct node *, const struct settings *, int gpu);
void node_close(struct node *);

/* Gives back what calls reserved. Closes the node if the program has reset a device. */
void node_release_memory(struct node *);

/* Fails the call, since an arena could not be reserved. */
void node_lacks_memory(struct node *);

/* Arrays on a GPU are worked on there; `gpu` is -1 if there are none. */
static inline bool node_may_reach(const struct node *node, int device, int gpu)
{
    return gpu < 0 ? device < node->own : gpu == node->backend->facts[device].gpu;
}

static inline bool node_may_use(const struct node *node, int device, int gpu)
{
    return node_may_reach(node, device, gpu) && node->state[device] != DEVICE_REFUSED;
}

/* How many threads a node starts unless it is told. */
int node_useful_threads(int cores, int devices);

/* How many threads factor a panel; 0 if the node never got as far as knowing. */
int node_threads(const struct node *, const struct settings *);

/* The plan's devices, in its order. It may overwrite the arenas. */
struct machine node_machine(struct node *, const struct plan *, const struct settings *);
#endif
