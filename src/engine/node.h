/* What all calls share: the open devices, and what is known of them. What one running call owns is
 * in struct executor, and only executors open and close a node. */
#ifndef LUGE_ENGINE_NODE_H
#define LUGE_ENGINE_NODE_H
#include "model/node_report.h"
#include "node/topology.h"
#include "tuning/file.h"

#include <pthread.h>

enum device_state { DEVICE_UNTRIED, DEVICE_STARTED, DEVICE_REFUSED };

enum link { LINK_UNTRIED, LINK_WORKS, LINK_UNUSABLE };

enum { SIDE_THREADS = 3, MOST_SIDE_CALLS = 16 };

/* All zero at first. */
struct node {
    /* Guarded by `lock`, which a call holds while it is prepared and planned, not while it runs. */
    pthread_mutex_t lock;
    struct executor *executors; /* a list of those that are open */
    int running;                /* of them */
    pthread_cond_t is_idle;     /* none is */
    bool is_draining;           /* one waits for that, so others do not begin */
    bool is_stale;              /* it is to be opened anew */
    struct device_list visited; /* GPUs on which calls have had arrays */

    /* Changed under the lock while no other executor runs, so a running one reads them freely. But
     * a start refines a device's facts: until it has started, they are guarded by the lock. */
    struct topology *topology; /* outlives the rest */
    struct device_list list;   /* what was asked for */
    int64_t threads_asked, ranks_asked;
    int gpus_seen, ranks_sharing; /* usable GPUs, and the ranks that see them all */
    struct backend *backend;      /* null while the node is closed */
    int own; /* of its devices, from the first; the rest only serve arrays that are on them */
    int ranks[MAX_DEVICES]; /* processes that share each device's GPU, this one included */
    struct tuning tuning[MAX_DEVICES];
    struct tuning_source tuning_source;
    int tuning_threads; /* the team that it is for */
    bool is_untuned;    /* LUGE_TUNING at the last load */
    char tuning_asked[SETTING_PATH_SIZE];

    /* Read at any time. States change under the lock; a link is tried by whoever needs it. */
    _Atomic(enum device_state) state[MAX_DEVICES];
    _Atomic(enum link) link[MAX_DEVICES][MAX_DEVICES]; /* to the first from the second */

    /* Read at any time: how many calls may run side by side, and the bytes that each may have. */
    atomic_int side_calls;
    _Atomic int64_t side_bytes;

    /* Guards the file in LUGE_TRACE, whose own lock only keeps other processes out. Each executor
     * has its own tracks there. */
    pthread_mutex_t timeline_lock;
};

/* Opens the back end with no device started, or leaves the cause in the monitor. */
void node_open(struct node *, const struct settings *, struct monitor *);
bool node_is_open_for(const struct node *, const struct settings *);

/* Under LUGE_DEVICES=auto, notes that a call has arrays on the GPU; -1 is none. If the back end
 * lacks that GPU the node becomes stale, and has it once it is opened again. */
void node_note_visit(struct node *, const struct settings *, int gpu);

/* Arrays on a GPU are worked on there; `gpu` is -1 if there are none. */
static inline bool node_may_reach(const struct node *node, int device, int gpu)
{
    return gpu < 0 ? device < node->own : gpu == node->backend->facts[device].gpu;
}

static inline bool node_may_use(const struct node *node, int device, int gpu)
{
    return node_may_reach(node, device, gpu) && node->state[device] != DEVICE_REFUSED;
}

/* How many threads an executor starts unless it is told. */
int node_useful_threads(int cores, int devices);

/* How many factor a panel, within a caller's limit unless that is 0. 0 if the node never got as far
 * as knowing. */
int node_threads(const struct node *, const struct settings *, int limit);

/* Puts in force what the settings' tuning file holds for the node and a team of so many threads, or
 * else the built-in model. What is in force on device d is tuning[d]. */
void node_load_tuning(struct node *, const struct settings *, int threads);
bool node_is_tuned_for(const struct node *, const struct settings *, int threads);

/* Puts the tuning in force until the next load. Only GPUs like the first get its GPUs' part. */
void node_use_tuning(struct node *, const struct tuning *);

/* As measured, or else as the back end estimates it. */
double node_gemm_flops(const struct node *, int device, enum precision);

/* Fills in all of the report that tuning has a say in. */
void node_report_tuning(const struct node *, struct node_report *);

/* As tuning_save, for this node. */
enum { TUNING_MESSAGE_SIZE = SETTING_PATH_SIZE + 512 };
bool node_save_tuning(const struct node *, const struct settings *, const struct tuning *,
                      const bool is_chosen[PRECISION_COUNT], char message[TUNING_MESSAGE_SIZE]);

/* A GPU by itself, with nothing known of its node. */
struct hardware hardware_of_gpu(const char *name, bool is_cuda);

/* The tuning of such a GPU, for batches that run on the caller's thread. */
struct resident_tuning {
    struct launch_shapes shapes;
    const char *path; /* of the file in force, or null */
};

typedef bool gpu_namer(int gpu, char name[DEVICE_NAME_SIZE]);

/* Takes no lock. Only the first call for a GPU and a LUGE_TUNING allocates, names the GPU or
 * reads a file. */
struct resident_tuning resident_tuning_for(int gpu, enum precision, const struct settings *,
                                           gpu_namer *);
#endif
