/* NVIDIA GPUs, through the CUDA runtime, cuBLAS and our own kernels. */
#ifndef LUGE_CUDA_BACKEND_H
#define LUGE_CUDA_BACKEND_H
#include "device/backend.h"

/* Opens the listed GPUs, or with DEVICES_AUTO every one that can run our kernels. Null on
 * failure, with the cause in the monitor. */
struct backend *cuda_backend_open(struct monitor *, const struct device_list *);
#endif
