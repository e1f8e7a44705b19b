#include "backend/cuda/backend.h"

#include "backend/cuda/check.h"
#include "backend/cuda/context.h"
#include "backend/cuda/cublas_gemm.h"
#include "backend/cuda/gemm/launch.h"
#include "backend/cuda/kernels.h"
#include "backend/cuda/pinned.h"
#include "backend/cuda/stream.h"
#include "os/thread.h"

#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_STREAMS = 8 * MAX_DEVICES };

/* cuBLAS allocates workspaces and loads kernels when it first needs them, in mid-call. */
static const int64_t HEADROOM_BYTES = INT64_C(384) << 20;

/* The flags are read by all executors while one of them starts a device, or finds a reset. */
struct cuda_backend {
    struct backend backend;
    atomic_bool has_started[MAX_DEVICES], was_reset[MAX_DEVICES];
    unsigned long long context[MAX_DEVICES]; /* their identities when they started */
};

struct cuda_handle {
    struct backend_handle handle;
    volatile int *gave_up; /* null until it has started a device */
    int first_started;     /* whose context holds its pinned memory */
    int streams;
    struct queue *stream[MAX_STREAMS];
};

/* What cuBLAS reaches of the peak at the highest clock, which a GPU under load does not keep. */
static const double GEMM_EFFICIENCY = 0.8;

static int generation_of(const struct cudaDeviceProp *gpu)
{
    return 10 * gpu->major + gpu->minor;
}

static void estimate_flops(const struct cudaDeviceProp *gpu, int kilohertz, int double_penalty,
                           double flops[PRECISION_COUNT])
{
    const int generation = generation_of(gpu);
    const int lanes = generation >= 70 && generation <= 80 ? 64 : 128;
    const double in_single = GEMM_EFFICIENCY * 2e3 * kilohertz * lanes * gpu->multiProcessorCount;
    /* The driver's ratio leaves out tensor cores, in which A100 and H100 double their FP64 rate. */
    const bool has_double_tensors = generation == 80 || generation == 90;
    const double in_double = in_single / double_penalty * (has_double_tensors ? 2 : 1);
    for (int p = 0; p < PRECISION_COUNT; p++)
        flops[p] = scalars[p].is_double ? in_double : in_single;
}

/* Starts no context. Fails if this build has no code for the GPU. */
static cudaError_t read_facts(int gpu, struct device_facts *facts)
{
    struct cudaDeviceProp properties;
    int kilohertz = 0, double_penalty = 0;
    cudaError_t error = cudaGetDeviceProperties(&properties, gpu);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, gpu);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&double_penalty, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                                       gpu);
    /* Under MPS a client may have only some, and this is where CUDA promises to say so. */
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&properties.multiProcessorCount,
                                       cudaDevAttrMultiProcessorCount, gpu);
    if (error != cudaSuccess)
        return error;
    if (!architectures_cover(properties.major, properties.minor))
        return cudaErrorNoKernelImageForDevice;

    *facts = (struct device_facts){.gpu = gpu,
                                   .address = (int64_t)properties.pciDomainID << 16 |
                                              properties.pciBusID << 8 | properties.pciDeviceID,
                                   .generation = generation_of(&properties),
                                   .total_bytes = (int64_t)properties.totalGlobalMem};
    if (properties.cooperativeLaunch)
        facts->leaf_rows = LEAF_BLOCK_ROWS * min64(properties.multiProcessorCount, LEAF_MAX_BLOCKS);
    snprintf(facts->name, sizeof facts->name, "%.63s", properties.name);
    estimate_flops(&properties, kilohertz, double_penalty, facts->flops);
    return cudaSuccess;
}

/* On an H200 these beat cuBLAS's GEMM within a factorisation: in double precision only up to a
 * depth of 256, and in triangular updates. The rest needs a measurement on the node. */
static struct launch_shapes built_in_shapes(const struct device_facts *facts,
                                            enum precision precision)
{
    static const struct {
        struct gemm_design design;
        int depths;
    } hopper[PRECISION_COUNT] = {
        [PRECISION_S] = {{128, 64, 64, 32, 16, 16, 0, 2, 8}, GEMM_DEPTHS},
        [PRECISION_D] = {{128, 64, 64, 32, 16, 16, 8, 4, 8}, 2},
        [PRECISION_Z] = {{64, 64, 32, 32, 16, 16, 4, 3, 16}, GEMM_DEPTHS},
    };
    struct launch_shapes shapes = plain_launch_shapes();
    if (facts->generation != 90)
        return shapes;
    shapes.gemmt = hopper[precision].design;
    for (int depth = 0; depth < hopper[precision].depths; depth++)
        for (int size = 0; size < GEMM_SIZES; size++)
            shapes.gemm[depth][size] = hopper[precision].design;
    return shapes;
}

static bool select_device(const struct backend_handle *handle, int device)
{
    const struct cuda_backend *cuda = (struct cuda_backend *)handle->backend;
    return cuda->has_started[device] && !cuda->was_reset[device] &&
           context_enter(handle->monitor, cuda->backend.facts[device].gpu);
}

static bool is_intact(struct backend *backend)
{
    HOLD_FORKS();
    struct cuda_backend *cuda = (struct cuda_backend *)backend;
    bool intact = true;
    for (int d = 0; d < backend->devices; d++) {
        cuda->was_reset[d] =
            cuda->has_started[d] && context_identity(backend->facts[d].gpu) != cuda->context[d];
        intact = intact && !cuda->was_reset[d];
    }
    return intact;
}

static struct queue *open_queue(struct backend_handle *handle, int device, enum duty duty)
{
    HOLD_FORKS();
    struct cuda_handle *cuda = (struct cuda_handle *)handle;
    assert(cuda->streams < MAX_STREAMS);
    struct queue *queue = stream_open(handle, device, duty, cuda->gave_up);
    if (queue)
        cuda->stream[cuda->streams++] = queue;
    return queue;
}

static int64_t available_bytes(struct backend_handle *handle, int device)
{
    HOLD_FORKS();
    size_t unused = 0, total = 0;
    if (select_device(handle, device))
        cuda_check(handle->monitor, cudaMemGetInfo(&unused, &total), "asking for free memory");
    return max64(0, (int64_t)unused - HEADROOM_BYTES);
}

/* Pinned memory needs a device too, or this thread would start a context on GPU 0. */
static bool select_owner(struct backend_handle *handle, int device)
{
    const struct cuda_handle *cuda = (struct cuda_handle *)handle;
    return select_device(handle, device == PINNED_MEMORY ? cuda->first_started : device);
}

static void *allocate(struct backend_handle *handle, int device, int64_t bytes)
{
    HOLD_FORKS();
    void *memory = NULL;
    if (!select_owner(handle, device))
        return NULL;
    const cudaError_t error = device == PINNED_MEMORY ? pinned_allocate(&memory, (size_t)bytes)
                                                      : cudaMalloc(&memory, (size_t)bytes);
    if (error == cudaErrorMemoryAllocation)
        cudaGetLastError();
    else
        cuda_check(handle->monitor, error, "allocating memory");
    return error == cudaSuccess ? memory : NULL;
}

static void release(struct backend_handle *handle, int device, void *memory)
{
    HOLD_FORKS();
    if (memory && select_owner(handle, device))
        cuda_check(handle->monitor,
                   device == PINNED_MEMORY ? cudaHostUnregister(memory) : cudaFree(memory),
                   "freeing memory");
    if (memory && device == PINNED_MEMORY)
        pinned_unmap(memory);
}

/* An event in the legacy stream follows all blocking streams, and leaves the others alone. */
static cudaError_t await_blocking_streams(void)
{
    cudaEvent_t event = NULL;
    cudaError_t error = cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    if (error != cudaSuccess)
        return error;
    error = cudaEventRecord(event, cudaStreamLegacy);
    if (error == cudaSuccess)
        error = cudaEventSynchronize(event);
    cudaEventDestroy(event);
    return error;
}

/* The per-thread default stream would be that of our own thread, but all of them block. */
static void await_program(struct backend_handle *handle, int device, void *stream)
{
    HOLD_FORKS();
    const bool is_per_thread = stream == cudaStreamPerThread;
    if (select_device(handle, device) &&
        context_may_await(handle->monitor, is_per_thread ? cudaStreamLegacy : stream))
        cuda_check(handle->monitor,
                   is_per_thread ? await_blocking_streams() : cudaStreamSynchronize(stream),
                   "waiting for the program's stream");
}

static void settle_stamps(struct backend_handle *handle)
{
    HOLD_FORKS();
    struct cuda_handle *cuda = (struct cuda_handle *)handle;
    for (int s = 0; s < cuda->streams; s++)
        stream_settle_stamps(cuda->stream[s]);
}

static void close_handle(struct backend_handle *handle)
{
    HOLD_FORKS();
    struct cuda_handle *cuda = (struct cuda_handle *)handle;
    const atomic_bool *was_reset = ((struct cuda_backend *)handle->backend)->was_reset;
    for (int s = 0; s < cuda->streams; s++)
        (was_reset[cuda->stream[s]->device] ? stream_abandon : stream_close)(cuda->stream[s]);
    if (cuda->gave_up && select_owner(handle, PINNED_MEMORY))
        cudaFreeHost((void *)cuda->gave_up);
    cudaGetLastError();
    free(cuda);
}

static void blame_gpu(struct monitor *monitor, int gpu, cudaError_t error)
{
    cudaGetLastError();
    monitor_fail(monitor, error == cudaErrorMemoryAllocation ? STATUS_NO_MEMORY : STATUS_NO_DEVICE,
                 "GPU %d: %s", gpu, cuda_explain(error));
}

static void *load_cublas(void *unused)
{
    (void)unused;
    cublas_load(&(struct monitor){0});
    return NULL;
}

/* The one place where a context begins. Under MPS only that knows its multiprocessors. */
static bool start_context(struct cuda_backend *cuda, int device, struct monitor *refusal)
{
    HOLD_FORKS();
    struct device_facts *facts = &cuda->backend.facts[device], refined;
    cudaError_t error = cudaSetDevice(facts->gpu);
    if (error == cudaSuccess)
        error = read_facts(facts->gpu, &refined);
    if (error == cudaSuccess)
        error = kernels_can_run();
    if (error != cudaSuccess) {
        blame_gpu(refusal, facts->gpu, error);
        return false;
    }
    facts->total_bytes = refined.total_bytes;
    facts->leaf_rows = refined.leaf_rows;
    memcpy(facts->flops, refined.flops, sizeof facts->flops);
    cuda->context[device] = context_identity(facts->gpu);
    cuda->has_started[device] = true;
    return true;
}

/* The helper waits for a fork, which waits for whoever holds forks: so this does not, meanwhile. */
static bool start_with_cublas(struct cuda_backend *cuda, int device, struct monitor *refusal)
{
    pthread_t helper;
    const bool has_helper = thread_start(&helper, load_cublas, NULL);
    const bool has_context = start_context(cuda, device, refusal);
    if (has_helper)
        pthread_join(helper, NULL);
    return has_context && cublas_load(refusal);
}

static bool start_device(struct backend_handle *handle, int device, struct monitor *refusal)
{
    struct cuda_handle *cuda = (struct cuda_handle *)handle;
    struct cuda_backend *shared = (struct cuda_backend *)handle->backend;
    if (!(shared->has_started[device] ? cublas_load(refusal)
                                      : start_with_cublas(shared, device, refusal)))
        return false;
    if (cuda->gave_up)
        return true;
    cuda->first_started = device;
    HOLD_FORKS();
    void *flag = NULL; /* kernels use this address, which registered memory does not promise */
    if (!select_device(handle, device) ||
        !cuda_check(refusal, cudaHostAlloc(&flag, sizeof(int), cudaHostAllocPortable),
                    "pinning memory")) {
        monitor_fail(refusal, STATUS_NO_MEMORY, "no pinned memory");
        return false;
    }
    cuda->gave_up = flag;
    *cuda->gave_up = 0;
    return true;
}

int cuda_survey(struct monitor *monitor, struct device_facts facts[MAX_DEVICES])
{
    HOLD_FORKS();
    int gpus = 0, usable = 0;
    cudaError_t error = cudaGetDeviceCount(&gpus);
    if (error != cudaSuccess) {
        monitor_fail(monitor, STATUS_NO_DEVICE, "%s", cuda_explain(error));
        return 0;
    }
    error = cudaErrorNoDevice;
    for (int gpu = 0; gpu < gpus && usable < MAX_DEVICES; gpu++) {
        error = read_facts(gpu, &facts[usable]);
        usable += error == cudaSuccess;
    }
    cudaGetLastError();
    if (usable == 0)
        blame_gpu(monitor, (int)max64(0, gpus - 1), error);
    return usable;
}

static bool add_devices(struct backend *backend, const struct device_list *list,
                        struct monitor *monitor)
{
    for (int d = 0; d < list->count; d++) {
        const cudaError_t error = read_facts(list->ordinal[d], &backend->facts[d]);
        if (error != cudaSuccess) {
            blame_gpu(monitor, list->ordinal[d], error);
            return false;
        }
        for (int p = 0; p < PRECISION_COUNT; p++)
            backend->shapes[d][p] = built_in_shapes(&backend->facts[d], (enum precision)p);
    }
    backend->devices = list->count;
    return true;
}

static bool enable_reading(int gpu, int peer)
{
    int possible = 0;
    if (cudaDeviceCanAccessPeer(&possible, gpu, peer) != cudaSuccess || !possible ||
        cudaSetDevice(gpu) != cudaSuccess)
        return false;
    const cudaError_t error = cudaDeviceEnablePeerAccess(peer, 0);
    return error == cudaSuccess || error == cudaErrorPeerAccessAlreadyEnabled;
}

/* Only on demand, as the program's own cudaDeviceEnablePeerAccess then reports it as enabled. */
static bool connect_devices(struct backend_handle *handle, int device, int other)
{
    HOLD_FORKS();
    const int gpu = handle->backend->facts[device].gpu, peer = handle->backend->facts[other].gpu;
    const bool is_direct = gpu == peer || enable_reading(gpu, peer);
    cudaGetLastError();
    return is_direct;
}

static int list_gemms(struct backend_handle *handle, int device, const struct scalar *type,
                      struct gemm_design designs[MAX_GEMM_DESIGNS], int *pruned)
{
    HOLD_FORKS();
    *pruned = 0;
    return select_device(handle, device) ? gemm_list_designs(type, designs, pruned) : 0;
}

static void measure_peaks(struct backend_handle *handle, int device, void *memory, int64_t bytes,
                          struct device_peaks *peaks)
{
    HOLD_FORKS();
    *peaks = (struct device_peaks){0};
    if (select_device(handle, device))
        cuda_check(handle->monitor, peaks_measure(memory, bytes, peaks), "measuring peaks");
}

static void begin_range(const char *name)
{
    nvtxRangePushA(name);
}

static void end_range(void)
{
    nvtxRangePop();
}

static struct backend_handle *open_handle(struct backend *backend, struct monitor *monitor)
{
    static const struct handle_ops ops = {
        .start = start_device,
        .open_queue = open_queue,
        .available_bytes = available_bytes,
        .allocate = allocate,
        .release = release,
        .connect = connect_devices,
        .await_program = await_program,
        .settle_stamps = settle_stamps,
        .close = close_handle,
        .list_gemms = list_gemms,
        .measure_peaks = measure_peaks,
    };
    struct cuda_handle *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return NULL;
    cuda->handle = (struct backend_handle){&ops, backend, .monitor = monitor};
    monitor->begin_range = begin_range;
    monitor->end_range = end_range;
    return &cuda->handle;
}

struct backend *cuda_backend_open(struct monitor *monitor, const struct device_list *list)
{
    HOLD_FORKS();
    struct cuda_backend *cuda = calloc(1, sizeof *cuda);
    if (!cuda) {
        monitor_lacks_memory(monitor);
        return NULL;
    }
    cuda->backend = (struct backend){"cuda", open_handle, .is_intact = is_intact,
                                     .load_libraries = cublas_load};
    if (!add_devices(&cuda->backend, list, monitor)) {
        free(cuda);
        return NULL;
    }
    return &cuda->backend;
}
