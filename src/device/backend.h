/* What a back end provides: devices, queues on them, and memory. Failures go to the monitor. */
#ifndef LUGE_DEVICE_BACKEND_H
#define LUGE_DEVICE_BACKEND_H
#include "device/queue.h"
#include "device/shapes.h"
#include "settings/settings.h"

enum { DEVICE_NAME_SIZE = 64 };

struct device_facts {
    char name[DEVICE_NAME_SIZE];
    int gpu;         /* logical devices on one GPU share this number, its memory and its speed */
    int64_t address; /* on the PCI bus: domain, bus and device, from bits 16, 8 and 0; or -1 */
    int generation;  /* 90 for compute capability 9.0; 0 if it has none */
    int64_t total_bytes;
    int64_t leaf_rows;             /* see leaf_cols */
    double flops[PRECISION_COUNT]; /* estimated GEMM rate */
};

/* What a queue is for. The others overtake updates. One for moves is spared what gemm, trsm and
 * getf2 need, and takes none of them. */
enum duty { DUTY_UPDATES, DUTY_PANELS, DUTY_MOVES };

struct backend;

struct backend_ops {
    /* Until this succeeds a device has only its facts, which it may refine, and pinned memory needs
     * one that has started. A failure goes to `refusal`, and harms no other device. Null if devices
     * need no start. */
    bool (*start)(struct backend *, int device, struct monitor *refusal);

    /* Queues last until the back end closes. Null on failure. */
    struct queue *(*open_queue)(struct backend *, int device, enum duty);

    /* What could be allocated on the device's GPU now, leaving room for others' small needs. */
    int64_t (*available_bytes)(struct backend *, int device);

    /* Null if there is not enough, which is not yet a failure. */
    void *(*allocate)(struct backend *, int device, int64_t bytes);
    void (*release)(struct backend *, int device, void *memory);

    /* Host memory that every device can reach, placed near the calling thread. */
    void *(*allocate_pinned)(struct backend *, int64_t bytes);
    void (*release_pinned)(struct backend *, void *memory);

    /* Lets a device receive from another directly, and says whether it claims to. */
    bool (*connect)(struct backend *, int device, int other);

    /* False once the program has reset a device. Then the back end is only good for closing, and
     * what the reset took with it is not released again. */
    bool (*is_intact)(struct backend *);

    /* Waits for what the program has queued on one of its own streams; null is its default one. */
    void (*await_program)(struct backend *, int device, void *stream);

    /* With all queues idle: writes the times of the OP_STAMPs that have not been written yet. */
    void (*settle_stamps)(struct backend *);

    /* The queues are idle and the memory is released. */
    void (*close)(struct backend *);

    /* The rest are null in a back end that has no kernels to tune. */

    /* Lists the generated GEMMs that the device's registers and shared memory allow, and returns
     * their number. `pruned` gets the number of the others. */
    int (*list_gemms)(struct backend *, int device, const struct scalar *,
                      struct gemm_design designs[MAX_GEMM_DESIGNS], int *pruned);

    /* With all queues idle. It takes under a second, and overwrites the device memory given. */
    void (*measure_peaks)(struct backend *, int device, void *memory, int64_t bytes,
                          struct device_peaks *);
};

/* Back ends embed this as their first member. */
struct backend {
    const struct backend_ops *ops;
    const char *name;
    struct monitor *monitor;
    int devices;
    struct device_facts facts[MAX_DEVICES];

    /* The built-in ones when it opens. They may be changed between operations. A design that is
     * not listed, or a GEMM that does not suit it, goes to the vendor's. */
    struct launch_shapes shapes[MAX_DEVICES][PRECISION_COUNT];
};
#endif
