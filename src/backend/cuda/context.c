#include "backend/cuda/context.h"

#include "backend/cuda/check.h"

#include <cudaTypedefs.h>
#include <pthread.h>

/* The runtime has no counterpart of these, and linking the driver would make it a requirement. */
static struct {
    PFN_cuDeviceGet_v2000 get_device;
    PFN_cuDevicePrimaryCtxGetState_v7000 get_state;
    PFN_cuDevicePrimaryCtxRetain_v7000 retain;
    PFN_cuDevicePrimaryCtxRelease_v11000 release;
    PFN_cuCtxGetCurrent_v4000 get_current;
    PFN_cuCtxSetCurrent_v4000 set_current;
    PFN_cuCtxGetId_v12000 get_id;
} driver;
static pthread_once_t driver_once = PTHREAD_ONCE_INIT;

/* As it is in CUDA 12.0. The runtime has loaded a driver at least that new, which has them all. */
static void find(const char *name, void *function)
{
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion(name, function, 12000, cudaEnableDefault, NULL);
#else
    cudaGetDriverEntryPoint(name, function, cudaEnableDefault, NULL);
#endif
}

static void find_driver(void)
{
    find("cuDeviceGet", (void *)&driver.get_device);
    find("cuDevicePrimaryCtxGetState", (void *)&driver.get_state);
    find("cuDevicePrimaryCtxRetain", (void *)&driver.retain);
    find("cuDevicePrimaryCtxRelease", (void *)&driver.release);
    find("cuCtxGetCurrent", (void *)&driver.get_current);
    find("cuCtxSetCurrent", (void *)&driver.set_current);
    find("cuCtxGetId", (void *)&driver.get_id);
}

bool context_enter(struct monitor *monitor, int gpu)
{
    /* Or our allocations would spoil a graph that another thread of the program is capturing. */
    static _Thread_local bool ignores_captures;
    const cudaError_t error = cudaSetDevice(gpu);
    if (error == cudaSuccess && !ignores_captures) {
        enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
        ignores_captures = cudaThreadExchangeStreamCaptureMode(&mode) == cudaSuccess;
    }
    return cuda_check(monitor, error, "selecting a GPU");
}

bool context_may_await(struct monitor *monitor, cudaStream_t stream)
{
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const cudaError_t error = cudaStreamIsCapturing(stream, &capture);
    if (error != cudaErrorStreamCaptureImplicit && capture == cudaStreamCaptureStatusNone)
        return cuda_check(monitor, error, "examining the program's stream");
    cudaGetLastError();
    /* Unlike a missing or failed device, a shortage is not held against later calls. */
    monitor_fail(monitor, STATUS_NO_MEMORY, "this call cannot be captured in a graph");
    return false;
}

unsigned long long context_identity(int gpu)
{
    pthread_once(&driver_once, find_driver);
    CUdevice device = 0;
    CUcontext context = NULL;
    unsigned flags = 0;
    int is_active = 0;
    unsigned long long id = 0;
    if (driver.get_device(&device, gpu) != CUDA_SUCCESS ||
        driver.get_state(device, &flags, &is_active) != CUDA_SUCCESS || !is_active ||
        driver.retain(&context, device) != CUDA_SUCCESS)
        return 0;
    const bool is_known = driver.get_id(context, &id) == CUDA_SUCCESS;
    driver.release(device);
    return is_known ? id + 1 : 0;
}

cudaError_t context_visit(int gpu, struct context_visit *visit)
{
    int current = -1;
    const cudaError_t error = cudaGetDevice(&current);
    *visit = (struct context_visit){0};
    if (error != cudaSuccess)
        return error;
    pthread_once(&driver_once, find_driver);
    CUcontext own = NULL;
    driver.get_current(&own);
    if (own && current == gpu)
        return cudaSuccess;
    *visit = (struct context_visit){true, own};
    return cudaSetDevice(gpu);
}

void context_leave(struct context_visit visit)
{
    if (visit.has_moved)
        driver.set_current(visit.own);
}
