#include "front/scalapack/cusolvermp.h"

#include "os/loader.h"
#include "os/quota.h"
#include "os/rank.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The libraries' own values and prototypes, so that luge builds without their headers. */
enum { OUT_OF_MEMORY = 2, COPY_DEFAULT = 4, GRID_BY_ROWS = 1, LOWER = 0, NO_TRANSPOSE = 0 };
static const int data_types[PRECISION_COUNT] = {
    [PRECISION_S] = 0, [PRECISION_D] = 1, [PRECISION_C] = 4, [PRECISION_Z] = 5};

#define MATRIX void *, int64_t, int64_t, void *
#define SIZES int, size_t *, size_t *
#define WORK int, void *, size_t, void *, size_t, int *
#define EACH_FUNCTION(X)                                                                           \
    X(cudaGetDeviceCount, int *)                                                                   \
    X(cudaDeviceGetPCIBusId, char *, int, int)                                                     \
    X(cudaSetDevice, int)                                                                          \
    X(cudaMemGetInfo, size_t *, size_t *)                                                          \
    X(cudaMalloc, void **, size_t)                                                                 \
    X(cudaFree, void *)                                                                            \
    X(cudaMemcpy2DAsync, void *, size_t, const void *, size_t, size_t, size_t, int, void *)        \
    X(cudaStreamCreateWithFlags, void **, unsigned)                                                \
    X(cudaStreamSynchronize, void *)                                                               \
    X(cudaStreamDestroy, void *)                                                                   \
    X(ncclGetUniqueId, struct nccl_id *)                                                           \
    X(ncclCommInitRank, void **, int, struct nccl_id, int)                                         \
    X(ncclCommDestroy, void *)                                                                     \
    X(cusolverMpCreate, void **, int, void *)                                                      \
    X(cusolverMpDestroy, void *)                                                                   \
    X(cusolverMpCreateDeviceGrid, void *, void **, void *, int32_t, int32_t, int)                  \
    X(cusolverMpDestroyGrid, void *)                                                               \
    X(cusolverMpCreateMatrixDesc, void **, void *, int, int64_t, int64_t, int64_t, int64_t,        \
      uint32_t, uint32_t, int64_t)                                                                 \
    X(cusolverMpDestroyMatrixDesc, void *)                                                         \
    X(cusolverMpGetrf_bufferSize, void *, int64_t, int64_t, MATRIX, int64_t *, SIZES)              \
    X(cusolverMpGetrf, void *, int64_t, int64_t, MATRIX, int64_t *, WORK)                          \
    X(cusolverMpGetrs_bufferSize, void *, int, int64_t, int64_t, MATRIX, int64_t *, MATRIX, SIZES) \
    X(cusolverMpGetrs, void *, int, int64_t, int64_t, MATRIX, int64_t *, MATRIX, WORK)             \
    X(cusolverMpPotrf_bufferSize, void *, int, int64_t, MATRIX, SIZES)                             \
    X(cusolverMpPotrf, void *, int, int64_t, MATRIX, WORK)                                         \
    X(cusolverMpPotrs_bufferSize, void *, int, int64_t, int64_t, MATRIX, MATRIX, SIZES)            \
    X(cusolverMpPotrs, void *, int, int64_t, int64_t, MATRIX, MATRIX, WORK)

static struct {
#define DECLARE(name, ...) int (*(name))(__VA_ARGS__);
    EACH_FUNCTION(DECLARE)
    char problem[STATUS_DETAIL_SIZE];
} library;

/* With lazy binding, a symbol that an older NCCL lacks would end the program later. */
static void load(void)
{
    void *handle = loader_open("libcusolverMp.so.0", RTLD_NOW | RTLD_LOCAL);
#define FIND(name, ...) &&(library.name = dlsym(handle, #name))
    if (handle EACH_FUNCTION(FIND))
        return;
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): per thread */
    snprintf(library.problem, sizeof library.problem, "%s", dlerror());
}

static void fail(struct mp_job *job, enum reason reason, const char *detail)
{
    if (job->failure != REASON_NONE)
        return;
    job->failure = reason;
    snprintf(job->detail, sizeof job->detail, "%s", detail);
}

static void check(struct mp_job *job, const char *function, int status)
{
    char detail[STATUS_DETAIL_SIZE];
    snprintf(detail, sizeof detail, "%s gave status %d", function, status);
    if (status != 0)
        fail(job, REASON_DEVICE_FAILED, detail);
}

/* Does nothing after a failure. */
#define CALL(name, ...)                                                                            \
    check(job, #name, job->failure == REASON_NONE ? library.name(__VA_ARGS__) : 0)

static int matrices_of(const struct mp_job *job)
{
    return job->row->solves ? 2 : 1;
}

static struct view pivots_of(const struct mp_job *job)
{
    const int64_t count = job->given[OPERAND_A].local.rows + job->given[OPERAND_A].rows.block;
    return view_of(integer_type(WIDTH_64), job->pivots, count, 1, count);
}

static void allocate_results(struct mp_job *job)
{
    int64_t bytes = 0;
    for (int name = 0; name < matrices_of(job); name++) {
        job->result[name] = job->given[name];
        struct view *result = &job->result[name].local;
        *result = view_of(result->type, NULL, result->rows, result->cols, max64(1, result->rows));
        if (name == OPERAND_A && !job->row->factors)
            continue;
        bytes += view_bytes(*result);
        if (bytes <
            min64(quota_free_memory() / rank_of_process()->locals, quota_free_addresses()) / 4 * 3)
            result->data = malloc((size_t)view_bytes(*result) + 1);
        if (!result->data)
            fail(job, REASON_NO_MEMORY, "no room for the result while it is checked");
    }
    job->pivots = calloc((size_t)pivots_of(job).rows, sizeof *job->pivots);
    if (!job->pivots)
        fail(job, REASON_NO_MEMORY, "no room for the pivots");
}

static void identify_gpu(struct mp_job *job)
{
    char name[320] = "";
    enum { BUS_ID_SIZE = 32 };
    CALL(cudaDeviceGetPCIBusId, name, BUS_ID_SIZE, job->gpu);
    gethostname(name + BUS_ID_SIZE, sizeof name - BUS_ID_SIZE);
    for (size_t i = 0; i < sizeof name; i++)
        job->gpu_identity = (job->gpu_identity + (unsigned char)name[i]) * 6364136223846793005U;
}

void mp_open(struct mp_job *job)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    int gpus = 0;
    if (library.problem[0])
        fail(job, REASON_NO_ENGINE, library.problem);
    else if (library.cudaGetDeviceCount(&gpus) != 0 || gpus <= max64(0, job->gpu))
        fail(job, REASON_NO_DEVICE, "cuSOLVERMp finds no GPU for this rank");
    else if (job->gpu < 0)
        job->gpu = rank_of_process()->local % gpus;
    identify_gpu(job);
    if (job->given[OPERAND_A].row == 0 && job->given[OPERAND_A].col == 0)
        CALL(ncclGetUniqueId, &job->id);
    allocate_results(job);
}

static void allocate(struct mp_job *job, void **memory, int64_t bytes)
{
    size_t unused = 0, total = 0;
    CALL(cudaMemGetInfo, &unused, &total);
    if (job->failure != REASON_NONE)
        return;
    job->bytes_held += bytes;
    const int status = job->bytes_held <= memory_cap_bytes(job->cap, (int64_t)total)
                           ? library.cudaMalloc(memory, (size_t)max64(1, bytes))
                           : OUT_OF_MEMORY;
    if (status == OUT_OF_MEMORY)
        fail(job, REASON_NO_MEMORY, "this rank's part does not fit on its GPU");
    check(job, "cudaMalloc", status);
}

static void copy(struct mp_job *job, struct view to, struct view from)
{
    const size_t size = to.type->size;
    if (!view_is_empty(to))
        CALL(cudaMemcpy2DAsync, to.data, (size_t)to.ld * size, from.data, (size_t)from.ld * size,
             (size_t)to.rows * size, (size_t)to.cols, COPY_DEFAULT, job->stream);
    CALL(cudaStreamSynchronize, job->stream);
}

static struct view at(void *memory, struct view shape)
{
    shape.data = memory;
    return shape;
}

static struct view info_of(struct mp_job *job)
{
    return view_of(integer_type(WIDTH_32), &job->info, 1, 1, 1);
}

void mp_upload(struct mp_job *job)
{
    CALL(cudaSetDevice, job->gpu);
    CALL(cudaStreamCreateWithFlags, &job->stream, 1); /* apart from the program's default stream */
    for (int name = 0; name < matrices_of(job); name++) {
        const struct view shape = job->result[name].local;
        allocate(job, &job->device_matrix[name], view_bytes(shape));
        copy(job, at(job->device_matrix[name], shape), job->given[name].local);
    }
    allocate(job, &job->device_pivots, view_bytes(pivots_of(job)));
    copy(job, at(job->device_pivots, pivots_of(job)), pivots_of(job));
    allocate(job, &job->device_info, sizeof job->info);
    copy(job, at(job->device_info, info_of(job)), info_of(job));
}

#define A job->device_matrix[OPERAND_A], 1, 1, job->descriptor[OPERAND_A]
#define B job->device_matrix[OPERAND_B], 1, 1, job->descriptor[OPERAND_B]

static int data_type(const struct mp_job *job)
{
    return data_types[job->given[OPERAND_A].local.type->precision];
}

static void allocate_work(struct mp_job *job)
{
    const int64_t n = job->given[OPERAND_A].rows.length, nrhs = job->given[OPERAND_B].cols.length;
    const int type = data_type(job);
    size_t device[2] = {0}, host[2] = {0};
    if (job->row->factors && job->row->structure)
        CALL(cusolverMpPotrf_bufferSize, job->handle, LOWER, n, A, type, &device[0], &host[0]);
    else if (job->row->factors)
        CALL(cusolverMpGetrf_bufferSize, job->handle, n, n, A, job->device_pivots, type, &device[0],
             &host[0]);
    if (job->row->solves && job->row->structure)
        CALL(cusolverMpPotrs_bufferSize, job->handle, LOWER, n, nrhs, A, B, type, &device[1],
             &host[1]);
    else if (job->row->solves)
        CALL(cusolverMpGetrs_bufferSize, job->handle, NO_TRANSPOSE, n, nrhs, A, job->device_pivots,
             B, type, &device[1], &host[1]);
    job->device_bytes = device[device[1] > device[0]];
    job->host_bytes = host[host[1] > host[0]];
    allocate(job, &job->device_work, (int64_t)job->device_bytes);
    job->host_work = malloc(job->host_bytes + 1);
    if (!job->host_work)
        fail(job, REASON_NO_MEMORY, "no room for cuSOLVERMp's workspace");
}

void mp_connect(struct mp_job *job)
{
    const struct share *a = &job->given[OPERAND_A];
    const int rows = (int)a->rows.ranks, cols = (int)a->cols.ranks;
    CALL(cudaSetDevice, job->gpu);
    CALL(ncclCommInitRank, &job->communicator, rows * cols, job->id, a->row * cols + a->col);
    CALL(cusolverMpCreate, &job->handle, job->gpu, job->stream);
    CALL(cusolverMpCreateDeviceGrid, job->handle, &job->grid, job->communicator, rows, cols,
         GRID_BY_ROWS);
    for (int name = 0; name < matrices_of(job); name++) {
        const struct share *x = &job->result[name];
        CALL(cusolverMpCreateMatrixDesc, &job->descriptor[name], job->grid, data_type(job),
             x->rows.length, x->cols.length, x->rows.block, x->cols.block, 0, 0, x->local.ld);
    }
    allocate_work(job);
}

#define WORKSPACE                                                                                  \
    data_type(job), job->device_work, job->device_bytes, job->host_work, job->host_bytes,          \
        job->device_info

/* Whatever INFO one rank has, it solves with the others. */
void mp_solve(struct mp_job *job)
{
    const int64_t n = job->given[OPERAND_A].rows.length, nrhs = job->given[OPERAND_B].cols.length;
    CALL(cudaSetDevice, job->gpu);
    if (job->row->factors && job->row->structure)
        CALL(cusolverMpPotrf, job->handle, LOWER, n, A, WORKSPACE);
    else if (job->row->factors)
        CALL(cusolverMpGetrf, job->handle, n, n, A, job->device_pivots, WORKSPACE);
    copy(job, info_of(job), at(job->device_info, info_of(job)));
    if (job->row->solves && job->row->structure)
        CALL(cusolverMpPotrs, job->handle, LOWER, n, nrhs, A, B, WORKSPACE);
    else if (job->row->solves)
        CALL(cusolverMpGetrs, job->handle, NO_TRANSPOSE, n, nrhs, A, job->device_pivots, B,
             WORKSPACE);
    CALL(cudaStreamSynchronize, job->stream);
}

void mp_download(struct mp_job *job)
{
    CALL(cudaSetDevice, job->gpu);
    for (int name = 0; name < matrices_of(job); name++) {
        const struct view result = job->result[name].local;
        if (result.data)
            copy(job, result, at(job->device_matrix[name], result));
    }
    copy(job, pivots_of(job), at(job->device_pivots, pivots_of(job)));
}

void mp_close(struct mp_job *job)
{
    if (job->stream && library.cudaSetDevice(job->gpu) == 0) {
        const struct {
            int (*destroy)(void *);
            void *what;
        } parts[] = {{library.cusolverMpDestroyMatrixDesc, job->descriptor[OPERAND_A]},
                     {library.cusolverMpDestroyMatrixDesc, job->descriptor[OPERAND_B]},
                     {library.cusolverMpDestroyGrid, job->grid},
                     {library.cusolverMpDestroy, job->handle},
                     {library.ncclCommDestroy, job->communicator},
                     {library.cudaFree, job->device_matrix[OPERAND_A]},
                     {library.cudaFree, job->device_matrix[OPERAND_B]},
                     {library.cudaFree, job->device_pivots},
                     {library.cudaFree, job->device_info},
                     {library.cudaFree, job->device_work},
                     {library.cudaStreamDestroy, job->stream}};
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
            if (parts[i].what)
                parts[i].destroy(parts[i].what);
    }
    free(job->result[OPERAND_A].local.data);
    free(job->result[OPERAND_B].local.data);
    free(job->pivots);
    free(job->host_work);
}
