/* NVIDIA GPUs, through the CUDA runtime, cuBLAS and our own kernels. */
#ifndef LUGE_BACKEND_CUDA_BACKEND_H
#define LUGE_BACKEND_CUDA_BACKEND_H
#include "device/backend.h"

/* These start no context. On failure they give 0 and null, with the cause in the monitor. */

/* Finds the visible GPUs that this build has code for, and returns their number. */
int cuda_survey(struct monitor *, struct device_facts[MAX_DEVICES]);

/* The list is of DEVICES_CUDA. */
struct backend *cuda_backend_open(struct monitor *, const struct device_list *);
#endif
