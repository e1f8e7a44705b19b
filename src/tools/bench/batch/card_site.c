#include "tools/bench/batch/card_site.h"

#include "tools/message.h"

#include <stdlib.h>
#include <time.h>

enum { TABLE_COUNT = 3, ALIGNMENT = 256 };

static struct gpu gpu;
static char *block;
static cudaEvent_t begun, ended;
static struct batch pool_on_gpu, sample_on_gpu;

const struct gpu *gpu_in_use(void)
{
    return &gpu;
}

static bool gpu_finish(struct trial *trial)
{
    return cuda_worked(trial, cudaStreamSynchronize(gpu.stream), "cudaStreamSynchronize");
}

static void hold_stream(void *unused)
{
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

/* The stream is held up while the work is queued, so that the GPU never waits for the host. */
bool gpu_run(struct heat *heat, bool (*queue_work)(struct heat *))
{
    struct trial *trial = &heat->trial;
    if (heat->is_round_trip)
        return queue_work(heat) && gpu_finish(trial);
    float milliseconds = 0;
    const bool worked =
        cuda_worked(trial, cudaLaunchHostFunc(gpu.stream, hold_stream, NULL),
                    "holding the stream") &&
        cuda_worked(trial, cudaEventRecord(begun, gpu.stream), "cudaEventRecord") &&
        queue_work(heat) &&
        cuda_worked(trial, cudaEventRecord(ended, gpu.stream), "cudaEventRecord") &&
        gpu_finish(trial) &&
        cuda_worked(trial, cudaEventElapsedTime(&milliseconds, begun, ended), "reading the time");
    heat->seconds = 1e-3 * milliseconds;
    return worked;
}

static bool queue_copy(void *trial, void *to, const void *from, size_t bytes)
{
    return cuda_worked(trial, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu.stream),
                       "cudaMemcpyAsync");
}

static double bytes_available(void)
{
    size_t free_bytes = 0, total_bytes = 0;
    return cudaMemGetInfo(&free_bytes, &total_bytes) == cudaSuccess ? (double)free_bytes : 0;
}

static double bytes_needed(const struct batch *workload)
{
    const struct batch pool = pool_shape(workload), sample = sample_shape(workload);
    const double for_peers = (double)workload->a.stride + TABLE_COUNT * sizeof(void *);
    return workload_bytes(workload) + workload_bytes(&pool) + workload_bytes(&sample) +
           (double)workload->count * for_peers + ALIGNMENT;
}

static bool open_gpu(struct trial *trial, size_t bytes)
{
    return cuda_worked(trial, cudaStreamCreateWithFlags(&gpu.stream, cudaStreamNonBlocking),
                       "cudaStreamCreateWithFlags") &&
           cuda_worked(trial, cudaEventCreate(&begun), "cudaEventCreate") &&
           cuda_worked(trial, cudaEventCreate(&ended), "cudaEventCreate") &&
           cuda_worked(trial, cudaMalloc((void **)&block, bytes), "cudaMalloc");
}

static void close_gpu(struct trial *trial)
{
    cuda_worked(trial, cudaFree(block), "cudaFree");
    if (begun)
        cuda_worked(trial, cudaEventDestroy(begun), "cudaEventDestroy");
    if (ended)
        cuda_worked(trial, cudaEventDestroy(ended), "cudaEventDestroy");
    if (gpu.stream)
        cuda_worked(trial, cudaStreamDestroy(gpu.stream), "cudaStreamDestroy");
}

static bool upload_tables(struct trial *trial, const struct batch *workload, char *place)
{
    const int64_t count = workload->count;
    const size_t table_bytes = (size_t)count * sizeof(void *);
    gpu.a_table = place;
    gpu.b_table = place + table_bytes;
    gpu.spare_table = place + 2 * table_bytes;

    void **tables = allocated(malloc(TABLE_COUNT * table_bytes));
    for (int64_t k = 0; k < count; k++) {
        tables[k] = series_member(&workload->a, k);
        tables[count + k] = series_member(&workload->b, k);
        tables[2 * count + k] = gpu.spare + k * workload->a.stride;
    }
    const bool worked =
        queue_copy(trial, place, tables, TABLE_COUNT * table_bytes) && gpu_finish(trial);
    free(tables);
    return worked;
}

static bool admit(struct trial *trial, const struct pool *pool, struct batch *workload)
{
    pool_on_gpu = pool->input;
    sample_on_gpu = sample_shape(workload);
    char *rest = workload_place(workload, block);
    rest = workload_place(&pool_on_gpu, rest);
    gpu.spare = workload_place(&sample_on_gpu, rest);
    rest = gpu.spare + round_up(workload->count * workload->a.stride, ALIGNMENT);
    return queue_copy(trial, pool_on_gpu.a.data, pool->input.a.data, pool->bytes) &&
           upload_tables(trial, workload, rest);
}

/* Each copy doubles what is there. */
static bool replicate(struct trial *trial, char *to, int64_t bytes, const char *pattern,
                      int64_t pattern_bytes)
{
    bool worked = queue_copy(trial, to, pattern, (size_t)pattern_bytes);
    for (int64_t done = pattern_bytes; done < bytes && worked; done *= 2)
        worked = queue_copy(trial, to + done, to, (size_t)min64(done, bytes - done));
    return worked;
}

static bool restore(struct trial *trial, const struct pool *pool, const struct batch *workload)
{
    for (int array = 0; array < ARRAY_COUNT; array++) {
        const struct series to = workload_array(workload, array);
        if (to.stride > 0 &&
            !replicate(trial, to.data, workload->count * to.stride,
                       workload_array(&pool_on_gpu, array).data, pool->input.count * to.stride))
            return false;
    }
    return gpu_finish(trial);
}

/* The members meet on the GPU first, since each copy to the host takes a round trip. */
static bool gather(struct trial *trial, const struct batch *result, const struct sample *sample)
{
    return sample_copy(sample, &sample_on_gpu, result, queue_copy, trial) &&
           queue_copy(trial, sample->members.a.data, sample_on_gpu.a.data, sample->bytes) &&
           (!result->info.data || queue_copy(trial, sample->infos, result->info.data,
                                             (size_t)result->count * sizeof *sample->infos)) &&
           gpu_finish(trial);
}

const struct site gpu_site = {
    .bytes_available = bytes_available,
    .bytes_needed = bytes_needed,
    .open = open_gpu,
    .close = close_gpu,
    .admit = admit,
    .restore = restore,
    .gather = gather,
};

static bool queue_whole_copy(struct heat *heat)
{
    const struct batch *work = &heat->work;
    heat->result.a.data = gpu.spare;
    heat->result.info.data = NULL;
    return queue_copy(&heat->trial, gpu.spare, work->a.data,
                      (size_t)(work->count * work->a.stride));
}

static bool run_copy(struct heat *heat)
{
    return gpu_run(heat, queue_whole_copy);
}

const struct entrant gpu_copy = {
    .name = "copy",
    .site = &gpu_site,
    .promise = PROMISES_A_COPY,
    .run = run_copy,
};
