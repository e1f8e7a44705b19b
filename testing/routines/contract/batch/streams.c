/* Resident batches within a program's own use of CUDA. */
#include "testing/routines/contract/batch/suites.h"
#include "testing/support/cuda_program.h"
#include "testing/support/expect.h"
#include "testing/support/library.h"

#include <pthread.h>

enum { COUNT = 37, STREAMS = 3, THREADS = 2 * STREAMS, ROUNDS = 20 };

/* A warp's and a block's. */
static const int orders[] = {13, 40};

/* A problem, and its place on the device. */
struct job {
    struct route route;
    const char *manner;
    struct problem problem;
    struct placed placed;
    luge_context *context;
    cudaStream_t stream;
};

static void job_load(struct job *job)
{
    expect_about_shape(&job->problem.given.shape, job->manner, job->route.name);
    place_arrays(&job->placed, &job->problem.given, &job->route.placement);
}

static struct job job_open(const struct route *route, const char *manner, enum routine routine,
                           int n, cudaStream_t stream)
{
    const struct scalar *type = &scalars[next_seed() % PRECISION_COUNT];
    struct job job = {
        .route = route_varied(route, next_seed()),
        .manner = manner,
        .problem = problem_mixed(next_shape(routine, type, n, COUNT), next_seed()),
        .context = LIBRARY_FUNCTION(luge_context_create)(),
        .stream = stream,
    };
    job_load(&job);
    context_set(job.context, "LUGE_DEVICES", route->devices);
    if (stream)
        expect(LIBRARY_FUNCTION(luge_context_set_stream)(job.context, stream) == 0,
               "the stream was refused");
    return job;
}

static void job_call(void *argument)
{
    const struct job *job = argument;
    const int error = enter(ENTRY_BATCH, job->context, &job->placed.seen);
    expect(error == 0, "returned %d", error);
}

static void job_verify(struct job *job)
{
    require_cuda(cudaStreamSynchronize(job->stream));
    const struct arrays result = placed_result(&job->placed);
    problem_verify(&job->problem, &result, true);
    arrays_free(&result);
}

static void job_close(struct job *job)
{
    context_destroy(job->context);
    placed_free(&job->placed);
    problem_free(&job->problem);
}

static cudaStream_t new_stream(void)
{
    cudaStream_t stream = NULL;
    require_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

/* The members are in place only between two pieces of the stream's other work. */
static void check_order(struct job *job)
{
    job_call(job); /* loading a kernel may wait for the whole device */
    job_verify(job);
    job_load(job);
    placed_queue_move(&job->placed, true, job->stream);
    require_cuda(cudaStreamSynchronize(job->stream));

    hold_up_stream(job->stream);
    placed_queue_move(&job->placed, false, job->stream);
    call_as_guest(job_call, job, false);
    placed_queue_move(&job->placed, true, job->stream);

    require_cuda(cudaDeviceSynchronize());
    placed_queue_move(&job->placed, false, job->stream);
    job_verify(job);
}

static void check_graph(struct job *job)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    require_cuda(cudaStreamBeginCapture(job->stream, cudaStreamCaptureModeGlobal));
    job_call(job);
    const cudaError_t error = cudaStreamEndCapture(job->stream, &graph);
    if (!expect(error == cudaSuccess, "spoilt the capture: %s", cudaGetErrorString(error))) {
        cudaGetLastError();
        return;
    }
    require_cuda(cudaGraphInstantiateWithFlags(&replay, graph, 0));
    for (int round = 0; round < 2; round++) {
        const struct shape shape = job->problem.given.shape;
        problem_free(&job->problem);
        job->problem = problem_mixed(shape, next_seed());
        job_load(job);
        require_cuda(cudaGraphLaunch(replay, job->stream));
        job_verify(job);
    }
    require_cuda(cudaGraphExecDestroy(replay));
    require_cuda(cudaGraphDestroy(graph));
}

static void check_last_error(struct job *job)
{
    int gpus = 0;
    require_cuda(cudaGetDeviceCount(&gpus));
    const cudaError_t provoked = cudaSetDevice(gpus);
    call_as_guest(job_call, job, false);
    expect(provoked != cudaSuccess && cudaGetLastError() == provoked,
           "the caller's error was lost");
    job_verify(job);
}

static void check_new_thread(struct job *job)
{
    call_as_guest(job_call, job, true);
    job_verify(job);
}

static void check_plainly(struct job *job)
{
    call_as_guest(job_call, job, false);
    job_verify(job);
}

static void test_each_routine(const struct route *route, const char *manner,
                              void (*check)(struct job *), cudaStream_t stream)
{
    for (enum routine routine = 0; next_routine(&routine, ENTRY_BATCH); routine++)
        for (int i = 0; i < COUNT_OF(orders); i++) {
            struct job job = job_open(route, manner, routine, orders[i], stream);
            check(&job);
            expect(expect_route_taken(route) > 0, "not logged");
            job_close(&job);
        }
    verdict("a resident batch %s", manner);
}

static void *repeat_job(void *argument)
{
    struct job *job = argument;
    for (int round = 0; round < ROUNDS; round++) {
        job_load(job);
        job_call(job);
        job_verify(job);
    }
    return NULL;
}

static void test_threads(const struct route *route)
{
    const char *manner = "from several threads at once";
    const cudaStream_t streams[STREAMS] = {new_stream(), cudaStreamPerThread, NULL};
    struct job jobs[THREADS];
    pthread_t threads[THREADS];
    static const enum routine routines[THREADS] = {ROUTINE_GETRF_FULL, ROUTINE_GETC2,
                                                   ROUTINE_GETRS,      ROUTINE_GETRS_FULL,
                                                   ROUTINE_GETRI,      ROUTINE_GEINV};
    for (int i = 0; i < THREADS; i++)
        jobs[i] = job_open(route, manner, routines[i], orders[i % 2], streams[i % STREAMS]);
    int started = 0;
    while (started < THREADS &&
           pthread_create(&threads[started], NULL, repeat_job, &jobs[started]) == 0)
        started++;
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    expect(expect_route_taken(route) == (int64_t)THREADS * ROUNDS, "not every call was logged");
    for (int i = 0; i < THREADS; i++)
        job_close(&jobs[i]);
    require_cuda(cudaStreamDestroy(streams[0]));
    verdict("a resident batch %s", manner);
}

void test_streams(const struct route *route)
{
    require_cuda(cudaSetDevice(0));
    cudaStream_t stream = new_stream();
    test_each_routine(route, "keeps its place on a non-blocking stream", check_order, stream);
    test_each_routine(route, "keeps its place on the per-thread stream", check_order,
                      cudaStreamPerThread);
    test_each_routine(route, "keeps its place on the default stream", check_order, NULL);
    test_each_routine(route, "is captured in a graph and replayed", check_graph, stream);
    test_each_routine(route, "keeps the caller's last error", check_last_error, stream);
    test_each_routine(route, "leaves a new thread without a device", check_new_thread, stream);
    test_threads(route);
    require_cuda(cudaStreamDestroy(stream));

    require_cuda(cudaDeviceReset());
    stream = new_stream();
    test_each_routine(route, "works after cudaDeviceReset", check_plainly, stream);
    require_cuda(cudaStreamDestroy(stream));
}
