/* NVIDIA GPUs, through the CUDA runtime, cuBLAS and our own kernels. */
#ifndef LUGE_BACKEND_CUDA_BACKEND_H
#define LUGE_BACKEND_CUDA_BACKEND_H
#include "device/backend.h"

/* These start no context. On failure they give 0 and null, with the cause in the monitor. */

/* Finds the visible GPUs that this build has code for, and returns their number. */
int cuda_survey(struct monitor *, struct device_facts[MAX_DEVICES]);

/* The list is of DEVICES_CUDA. */
struct backend *cuda_backend_open(struct monitor *, const struct device_list *);

/* A batch that is wholly on a GPU, and suits the pipeline, goes straight to the program's stream
 * from the program's thread: a hand-over would take longer than a small batch. Any number of
 * threads may call at once, each with its own monitor. Waits unless the batch is asynchronous. */
void resident_batch_run(const struct call *, const struct launch_shapes *, struct monitor *);

/* As in struct device_facts. It starts no context, and takes about a millisecond. */
bool resident_gpu_name(int gpu, char name[DEVICE_NAME_SIZE]);
#endif
