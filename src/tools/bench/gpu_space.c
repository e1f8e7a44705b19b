/* Batches on GPU 0. */
#include "tools/bench/gpu_cuda.h"
#include "tools/bench/memory_space.h"
#include "tools/message.h"

#include <stdlib.h>
#include <time.h>

enum { TABLE_COUNT = 3, ALIGNMENT = 256 };

struct gpu_batch gpu_batch;

static char *block;
static cudaEvent_t begun, ended;
static struct problem inputs_on_gpu, sample_on_gpu;

static bool finish(struct run *run)
{
    return cuda_worked(run, cudaStreamSynchronize(gpu_batch.stream), "cudaStreamSynchronize");
}

static void hold_stream(void *unused)
{
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

/* The stream is held up while the work is queued, so that the GPU never waits for the host. */
bool call_on_stream(struct run *run, bool (*queue_work)(struct run *))
{
    if (run->is_round_trip)
        return queue_work(run) && finish(run);
    float milliseconds = 0;
    const bool worked =
        cuda_worked(run, cudaLaunchHostFunc(gpu_batch.stream, hold_stream, NULL),
                    "holding the stream") &&
        cuda_worked(run, cudaEventRecord(begun, gpu_batch.stream), "cudaEventRecord") &&
        queue_work(run) &&
        cuda_worked(run, cudaEventRecord(ended, gpu_batch.stream), "cudaEventRecord") &&
        finish(run) &&
        cuda_worked(run, cudaEventElapsedTime(&milliseconds, begun, ended), "reading the time");
    run->seconds = 1e-3 * milliseconds;
    return worked;
}

static bool queue_copy(struct run *run, void *to, const void *from, size_t bytes)
{
    return cuda_worked(run, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu_batch.stream),
                       "cudaMemcpyAsync");
}

static double bytes_available(void)
{
    size_t free_bytes = 0, total_bytes = 0;
    return cudaMemGetInfo(&free_bytes, &total_bytes) == cudaSuccess ? (double)free_bytes : 0;
}

static double bytes_needed(const struct problem *batch)
{
    const struct problem inputs = inputs_shape(batch), sample = sample_shape(batch);
    const double for_peers = (double)padded_bytes(batch->a) + TABLE_COUNT * sizeof(void *);
    return problem_bytes(batch) + problem_bytes(&inputs) + problem_bytes(&sample) +
           (double)batch->count * for_peers + ALIGNMENT;
}

static bool open_gpu(struct run *run, size_t bytes)
{
    return cuda_worked(run, cudaStreamCreateWithFlags(&gpu_batch.stream, cudaStreamNonBlocking),
                       "cudaStreamCreateWithFlags") &&
           cuda_worked(run, cudaEventCreate(&begun), "cudaEventCreate") &&
           cuda_worked(run, cudaEventCreate(&ended), "cudaEventCreate") &&
           cuda_worked(run, cudaMalloc((void **)&block, bytes), "cudaMalloc");
}

static void close_gpu(struct run *run)
{
    cuda_worked(run, cudaFree(block), "cudaFree");
    if (begun)
        cuda_worked(run, cudaEventDestroy(begun), "cudaEventDestroy");
    if (ended)
        cuda_worked(run, cudaEventDestroy(ended), "cudaEventDestroy");
    if (gpu_batch.stream)
        cuda_worked(run, cudaStreamDestroy(gpu_batch.stream), "cudaStreamDestroy");
}

static bool upload_tables(struct run *run, void **on_gpu)
{
    const int64_t count = run->problem.count;
    gpu_batch.a_table = on_gpu;
    gpu_batch.b_table = on_gpu + count;
    gpu_batch.spare_table = on_gpu + 2 * count;

    const size_t bytes = TABLE_COUNT * (size_t)count * sizeof *on_gpu;
    void **tables = allocated(malloc(bytes));
    struct problem rest = run->problem;
    for (int64_t k = 0; k < count; k++, problem_advance(&rest, 1)) {
        tables[k] = rest.a.data;
        tables[count + k] = rest.b.data;
        tables[2 * count + k] = gpu_batch.spare + (size_t)k * padded_bytes(rest.a);
    }
    const bool worked = queue_copy(run, on_gpu, tables, bytes) && finish(run);
    free(tables);
    return worked;
}

/* The block holds the batch, its inputs, the sample, the spare matrices and the tables. */
static bool place(struct run *run)
{
    const struct problem *given = &run->inputs->given;
    inputs_on_gpu = *given;
    sample_on_gpu = sample_shape(&run->problem);
    char *rest = problem_place(&run->problem, block);
    rest = problem_place(&inputs_on_gpu, rest);
    gpu_batch.spare = problem_place(&sample_on_gpu, rest);
    rest =
        gpu_batch.spare + round_up(run->problem.count * problem_stride(given, ARRAY_A), ALIGNMENT);
    return queue_copy(run, inputs_on_gpu.a.data, given->a.data, (size_t)problem_bytes(given)) &&
           upload_tables(run, (void **)rest);
}

/* Each copy doubles what is there. */
static bool replicate(struct run *run, char *to, int64_t bytes, const char *pattern,
                      int64_t pattern_bytes)
{
    bool worked = queue_copy(run, to, pattern, (size_t)pattern_bytes);
    for (int64_t done = pattern_bytes; done < bytes && worked; done *= 2)
        worked = queue_copy(run, to + done, to, (size_t)min64(done, bytes - done));
    return worked;
}

static bool restore(struct run *run)
{
    for (int array = 0; array < ARRAY_COUNT; array++) {
        const int64_t stride = problem_stride(&run->problem, array);
        if (stride > 0 &&
            !replicate(run, problem_at(&run->problem, array, 0), run->problem.count * stride,
                       problem_at(&inputs_on_gpu, array, 0), inputs_on_gpu.count * stride))
            return false;
    }
    return finish(run);
}

/* The members are collected on the GPU first, since each copy to the host takes a round trip. */
static bool gather(struct run *run, const struct batch_sample *sample)
{
    const size_t info_bytes = (size_t)run->result.count * sizeof *sample->infos;
    return sample_copy(sample, run, &sample_on_gpu, queue_copy) &&
           queue_copy(run, sample->members.a.data, sample_on_gpu.a.data,
                      (size_t)problem_bytes(&sample->members)) &&
           (!run->result.info || queue_copy(run, sample->infos, run->result.info, info_bytes)) &&
           finish(run);
}

const struct memory_space gpu_space = {bytes_available, bytes_needed, open_gpu, close_gpu,
                                       place,           restore,      gather};

static bool queue_whole_copy(struct run *run)
{
    run->result.a.data = gpu_batch.spare;
    run->result.info = NULL;
    return queue_copy(run, gpu_batch.spare, run->problem.a.data,
                      (size_t)run->problem.count * padded_bytes(run->problem.a));
}

static bool call_copy(struct run *run)
{
    return call_on_stream(run, queue_whole_copy);
}

const struct implementation gpu_copy = {"copy", .needs_gpu = true, .is_copy = true,
                                        .call = call_copy};
