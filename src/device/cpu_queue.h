/* The CPU's part of a machine: the pool's threads behind the queue interface. */
#ifndef LUGE_DEVICE_CPU_QUEUE_H
#define LUGE_DEVICE_CPU_QUEUE_H
#include "device/machine.h"
#include "node/engine_pool.h"

/* Null if out of memory. */
struct queue *cpu_queue_open(struct engine_pool *, struct monitor *);
void cpu_queue_close(struct queue *);

/* A machine's for_each_device, where its `cpu` came from cpu_queue_open. */
void cpu_queue_for_each_device(const struct machine *, device_task *, void *context);
#endif
