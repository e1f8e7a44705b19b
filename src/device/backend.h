/* What a back end provides: devices, and for each executor a handle with queues and memory. */
#ifndef LUGE_DEVICE_BACKEND_H
#define LUGE_DEVICE_BACKEND_H
#include "device/queue.h"
#include "device/shapes.h"
#include "settings/settings.h"

enum { DEVICE_NAME_SIZE = 64 };

/* In place of a device: host memory that every device can reach, near the calling thread. */
enum { PINNED_MEMORY = MAX_DEVICES };

struct device_facts {
    char name[DEVICE_NAME_SIZE];
    int gpu;         /* logical devices on one GPU share this number, its memory and its speed */
    int generation;  /* 90 for compute capability 9.0; 0 if it has none */
    int64_t address; /* on the PCI bus: domain, bus and device, from bits 16, 8 and 0; or -1 */
    int64_t total_bytes;
    int64_t leaf_rows;             /* see leaf_cols */
    double flops[PRECISION_COUNT]; /* estimated GEMM rate */
};

/* What a queue is for. The others overtake updates, and panels overtake solves. One for solves
 * factors nothing, and one for moves takes no gemm or trsm either. */
enum duty { DUTY_UPDATES, DUTY_PANELS, DUTY_SOLVES, DUTY_MOVES };

static inline bool duty_takes_leaves(enum duty duty)
{
    return duty == DUTY_UPDATES || duty == DUTY_PANELS;
}

struct backend_handle;

struct handle_ops {
    /* Comes before the handle's first queue on a device. Until it has succeeded for some handle a
     * device has only its facts, of which it may refine the last three; and pinned memory needs one
     * that has started. A failure goes to `refusal`, and harms no other device. Only one thread at
     * a time may start a back end's devices. Null if they need no start. */
    bool (*start)(struct backend_handle *, int device, struct monitor *refusal);

    /* Queues last until the handle closes. Null on failure. */
    struct queue *(*open_queue)(struct backend_handle *, int device, enum duty);

    /* What could be allocated on the device's GPU now, leaving room for others' small needs. */
    int64_t (*available_bytes)(struct backend_handle *, int device);

    /* These take PINNED_MEMORY too. Null if there is not enough, which is not yet a failure. */
    void *(*allocate)(struct backend_handle *, int device, int64_t bytes);
    void (*release)(struct backend_handle *, int device, void *memory);

    /* Lets a device receive from another directly, and says whether it claims to. */
    bool (*connect)(struct backend_handle *, int device, int other);

    /* The queues are idle and the memory is released. */
    void (*close)(struct backend_handle *);

    /* The rest are null for devices that are not real. */

    /* Waits for what the program has queued on one of its own streams; null is its default one. */
    void (*await_program)(struct backend_handle *, int device, void *stream);

    /* With all queues idle: writes the times of the OP_STAMPs that have not been written yet. */
    void (*settle_stamps)(struct backend_handle *);

    /* Lists the generated GEMMs that the device's registers and shared memory allow, and returns
     * their number. `pruned` gets the number of the others. */
    int (*list_gemms)(struct backend_handle *, int device, const struct scalar *,
                      struct gemm_design designs[MAX_GEMM_DESIGNS], int *pruned);

    /* With all queues idle. It takes under a second, and overwrites the device memory given. */
    void (*measure_peaks)(struct backend_handle *, int device, void *memory, int64_t bytes,
                          struct device_peaks *);
};

/* What executors share. Back ends embed it as their first member; free() it after its handles. */
struct backend {
    const char *name;

    /* Null if out of memory. Its failures go to the monitor. */
    struct backend_handle *(*open_handle)(struct backend *, struct monitor *);

    /* False once the program has reset a device. Then handles are only good for closing, and what
     * the reset took with it is not released again. Null if the program cannot. */
    bool (*is_intact)(struct backend *);

    /* Loads the libraries that starting a device would. Null if there are none. */
    bool (*load_libraries)(struct monitor *);

    int devices;
    struct device_facts facts[MAX_DEVICES];
    struct launch_shapes shapes[MAX_DEVICES][PRECISION_COUNT]; /* the built-in ones */
};

static inline bool backend_is_intact(struct backend *backend)
{
    return !backend->is_intact || backend->is_intact(backend);
}

/* One executor's, and likewise embedded. */
struct backend_handle {
    const struct handle_ops *ops;
    struct backend *backend;
    struct monitor *monitor;

    /* To be set before its first operation, and changed only between operations. A design that is
     * not listed, or a GEMM that does not suit it, goes to the vendor's. */
    struct launch_shapes shapes[MAX_DEVICES][PRECISION_COUNT];
};
#endif
