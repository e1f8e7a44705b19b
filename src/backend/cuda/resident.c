#include "backend/cuda/backend.h"

#include "backend/cuda/check.h"
#include "backend/cuda/context.h"
#include "backend/cuda/kernels.h"

#include <stdio.h>

void resident_batch_run(const struct call *batch, const struct launch_shapes *shapes,
                        struct monitor *monitor)
{
    HOLD_FORKS();
    struct context_visit visit;
    if (cuda_check(monitor, context_visit(call_gpu(batch), &visit), "selecting a GPU") &&
        (batch->is_async || context_may_await(monitor, batch->stream)) &&
        cuda_check(monitor, launch_batch(batch->stream, batch, shapes, NULL), "queueing a batch") &&
        !batch->is_async) {
        monitor->committed = true;
        cuda_check(monitor, cudaStreamSynchronize(batch->stream), "running on the GPU");
    }
    context_leave(visit);
}

bool resident_gpu_name(int gpu, char name[DEVICE_NAME_SIZE])
{
    HOLD_FORKS();
    struct cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, gpu) != cudaSuccess) {
        cudaGetLastError();
        return false;
    }
    snprintf(name, DEVICE_NAME_SIZE, "%.*s", DEVICE_NAME_SIZE - 1, properties.name);
    return true;
}
