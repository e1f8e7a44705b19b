#include "backend/cuda/context.h"

#include "backend/cuda/check.h"

#include <cuda.h>
#include <dlfcn.h>
#include <pthread.h>

/* The runtime has no counterpart of these, and linking the driver would make it a requirement. */
static struct {
    CUresult (*get_device)(CUdevice *, int);
    CUresult (*get_state)(CUdevice, unsigned *, int *);
    CUresult (*retain)(CUcontext *, CUdevice);
    CUresult (*release)(CUdevice);
    CUresult (*get_current)(CUcontext *);
    CUresult (*set_current)(CUcontext);
    CUresult (*get_id)(CUcontext, unsigned long long *);
} driver;
static pthread_once_t driver_once = PTHREAD_ONCE_INIT;

/* The runtime has loaded a driver of CUDA 12 or later by now, and those have them all. */
static void find_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    *(void **)&driver.get_device = dlsym(library, "cuDeviceGet");
    *(void **)&driver.get_state = dlsym(library, "cuDevicePrimaryCtxGetState");
    *(void **)&driver.retain = dlsym(library, "cuDevicePrimaryCtxRetain");
    *(void **)&driver.release = dlsym(library, "cuDevicePrimaryCtxRelease_v2");
    *(void **)&driver.get_current = dlsym(library, "cuCtxGetCurrent");
    *(void **)&driver.set_current = dlsym(library, "cuCtxSetCurrent");
    *(void **)&driver.get_id = dlsym(library, "cuCtxGetId");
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
