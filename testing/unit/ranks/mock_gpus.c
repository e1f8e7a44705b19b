/* All that lies below backend/cuda/backend.c, with host devices to do the
 * arithmetic. It prints "context N" when one begins.
 *
 * MOCK_GPUS has a character for each GPU: its NUMA node's digit, or a letter for a GPU that is
 * busy, full or old. MOCK_SLOW makes the GPUs so slow that a plan wants them all. */
#include "backend/cuda/backend.h"
#include "backend/cuda/check.h"
#include "backend/cuda/context.h"
#include "backend/cuda/cublas_gemm.h"
#include "backend/cuda/gemm/launch.h"
#include "backend/cuda/kernels.h"
#include "backend/cuda/stream.h"
#include "backend/host/backend.h"

#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)
 */

/* The back end leaves the rest free, so a call may have 8 MiB. */
static const size_t TOTAL_BYTES = 392 << 20;

static atomic_bool has_context[MAX_DEVICES];
static _Thread_local int current;
static struct backend_handle *host;
static int streams;

static const char *gpus(void)
{
    const char *text = getenv("MOCK_GPUS");
    return text ? text : "";
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = (int)strlen(gpus());
    return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int gpu)
{
    if (gpu >= (int)strlen(gpus()))
        return cudaErrorInvalidDevice;
    *properties = (struct cudaDeviceProp){"mock GPU", .totalGlobalMem = TOTAL_BYTES,
                                          .major = gpus()[gpu] == 'o' ? 5 : 9, .pciBusID = gpu,
                                          .cooperativeLaunch = true};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int gpu)
{
    *value = attribute == cudaDevAttrClockRate && !getenv("MOCK_SLOW") ? 1000000000 : 1;
    return cudaSuccess;
}

bool architectures_cover(int major, int minor)
{
    return major >= 7;
}

cudaError_t cudaSetDevice(int gpu)
{
    if (gpus()[gpu] == 'b')
        return cudaErrorDevicesUnavailable;
    if (!atomic_exchange(&has_context[gpu], true))
        printf("context %d\n", gpu);
    current = gpu;
    return cudaSuccess;
}

/* As in CUDA, a thread that has chosen no GPU starts a context on the first. */
cudaError_t cudaMemGetInfo(size_t *unused, size_t *total)
{
    *total = TOTAL_BYTES;
    *unused = gpus()[current] == 'f' ? 0 : TOTAL_BYTES;
    return cudaSetDevice(current);
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    *memory = aligned_alloc(256, (size_t)round_up((int64_t)bytes, 256));
    return cudaSetDevice(current);
}

cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    return cudaMalloc(memory, bytes);
}

cudaError_t cudaFree(void *memory)
{
    free(memory);
    return cudaSetDevice(current);
}

cudaError_t cudaFreeHost(void *memory)
{
    return cudaFree(memory);
}

bool context_enter(struct monitor *monitor, int gpu)
{
    return cuda_check(monitor, cudaSetDevice(gpu), "selecting a GPU");
}

unsigned long long context_identity(int gpu)
{
    return has_context[gpu];
}

struct queue *stream_open(struct backend_handle *handle, int device, enum duty duty,
                          volatile int *gave_up)
{
    context_enter(handle->monitor, handle->backend->facts[device].gpu);
    static struct backend *devices;
    if (!devices)
        devices = host_backend_open(handle->monitor, MAX_DEVICES);
    if (streams++ == 0)
        host = devices->open_handle(devices, handle->monitor);
    return host->ops->open_queue(host, device, duty);
}

/* The back end looks at each queue before it closes it, so they all go with the last. */
void stream_close(struct queue *queue)
{
    if (--streams == 0)
        host->ops->close(host);
}

/* The rest has nothing to do. */
/* clang-format off */
cudaError_t cudaGetLastError(void) { return cudaSuccess; }
const char *cudaGetErrorString(cudaError_t error) { return "mock error"; }
const char *cublas_explain(cublasStatus_t status) { return "mock error"; }
bool cublas_load(struct monitor *monitor) { return true; }
cudaError_t cudaHostRegister(void *memory, size_t bytes, unsigned flags) { return cudaSuccess; }
cudaError_t cudaHostUnregister(void *memory) { return cudaSuccess; }
cudaError_t cudaDeviceCanAccessPeer(int *can, int gpu, int peer) { *can = 1; return cudaSuccess; }
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) { return cudaSetDevice(peer); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) { return cudaSuccess; }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return cudaSuccess; }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return cudaSuccess; }
cudaError_t kernels_can_run(void) { return cudaSuccess; }
bool context_may_await(struct monitor *monitor, cudaStream_t stream) { return true; }
void stream_settle_stamps(struct queue *queue) {}

/* And this is not reached. */
void stream_abandon(struct queue *queue) { abort(); }
cudaError_t peaks_measure(void *memory, int64_t bytes, struct device_peaks *peaks) { abort(); }
int gemm_list_designs(const struct scalar *type, struct gemm_design designs[MAX_GEMM_DESIGNS],
                         int *pruned) { abort(); }
void resident_batch_run(const struct call *batch, const struct launch_shapes *shapes,
                        struct monitor *monitor) { abort(); }
bool resident_gpu_name(int gpu, char name[DEVICE_NAME_SIZE]) { abort(); }
/* clang-format on */
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)
 */
