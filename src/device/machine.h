/* The queues that an algorithm runs on. */
#ifndef LUGE_DEVICE_MACHINE_H
#define LUGE_DEVICE_MACHINE_H
#include "device/queue.h"
#include "settings/settings.h"

/* Staging lanes move data between the caller's memory and a device, and are served in this
 * order. Operations on one lane start in order, but overlap. */
enum lane { LANE_PANELS, LANE_OUT, LANE_IN, LANE_COUNT };

struct device {
    struct queue *compute;  /* the updates */
    struct queue *panel;    /* the next panel, overtaking them */
    struct queue *transfer; /* panels to or from other devices; or a lone one's solves */
    struct queue *lane[LANE_COUNT];
    /* Carries the CPU's tiles, and stands in for the lanes if the caller's array is on the device.
     */
    struct queue *copier;
};

typedef void device_task(void *context, int device);

struct machine {
    struct monitor *monitor;
    int devices;
    struct device device[MAX_DEVICES];
    bool peers; /* every device can receive from every other directly */

    /* Runs OP_GETF2, OP_GEMM and OP_LASWP on host memory before it returns. */
    struct queue *cpu;

    /* Runs a task per device, in parallel, so that feeding many devices takes no longer than
     * feeding one. Tasks must not wait for a lane: its threads may be the ones running them. */
    void (*for_each_device)(const struct machine *, device_task *, void *context);
};

/* Waits for everything queued anywhere, and returns the monitor's status. */
enum status machine_finish(const struct machine *);

struct engine_pool;

/* A machine's `cpu`: the pool's threads behind the queue interface. Null if out of memory. */
struct queue *cpu_queue_open(struct engine_pool *, struct monitor *);
void cpu_queue_close(struct queue *);

/* A machine's for_each_device, where its `cpu` came from cpu_queue_open. */
void cpu_queue_for_each_device(const struct machine *, device_task *, void *context);
#endif
