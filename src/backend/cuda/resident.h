/* A batch that is wholly on a GPU goes straight to the program's stream, from the program's
 * thread: it needs no memory of ours, and a hand-over would take longer than a small batch. */
#ifndef LUGE_BACKEND_CUDA_RESIDENT_H
#define LUGE_BACKEND_CUDA_RESIDENT_H
#include "device/backend.h"
#include "routine/call.h"

/* For a batch that suits side by side. Any number of threads may call at once, each with its own
 * monitor. Waits for the work unless the batch is asynchronous. */
void resident_batch_run(const struct call *, const struct launch_shapes *, struct monitor *);

/* As in struct device_facts. It starts no context, and takes about a millisecond. */
bool resident_gpu_name(int gpu, char name[DEVICE_NAME_SIZE]);
#endif
