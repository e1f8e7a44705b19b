/* luge inside a program that uses CUDA itself. */
#include "testing/interpose/hosts/job.h"
#include "testing/routines/numerics/accuracy.h"
#include "testing/support/backend.h"
#include "testing/support/cuda_program.h"
#include "testing/support/expect.h"
#include "testing/support/tap.h"

#include <poll.h>
#include <string.h>

enum { ORDER = 45, OWN_BYTES = 1 << 20, PATTERN = 0x5a, LARGE_ORDER = 3000, PAUSES = 12 };

static void call_luge(void)
{
    const struct route route = {.devices = "0", .block = 16, .threads = 3};
    check_accuracy(&route, FAMILY_RANDOM, &scalars[PRECISION_D], ORDER);
}

/* Longer than the 2 seconds after which luge frees its memory. */
static void let_luge_go_idle(void)
{
    poll(NULL, 0, 2400);
}

static void call_each_kind(void *unused)
{
    (void)unused;
    expect(jobs_are_right(ENTRY_LAPACK), "a wrong result");
    expect(call_log_count_offloaded() == JOB_KINDS, "a call was not offloaded");
}

static void test_own_state(void)
{
    cudaStream_t stream = NULL;
    void *own = NULL, *copy = NULL, *too_much = NULL;
    require_cuda(cudaSetDevice(0));
    require_cuda(cudaStreamCreate(&stream));
    require_cuda(cudaMalloc(&own, OWN_BYTES));
    require_cuda(cudaMallocHost(&copy, OWN_BYTES));
    for (int from_new_thread = 0; from_new_thread < 2; from_new_thread++) {
        memset(copy, 0, OWN_BYTES);
        require_cuda(cudaMemsetAsync(own, PATTERN, OWN_BYTES, stream));
        hold_up_stream(stream);
        require_cuda(cudaMemcpyAsync(copy, own, OWN_BYTES, cudaMemcpyDeviceToHost, stream));
        expect(cudaMalloc(&too_much, (size_t)1 << 50) != cudaSuccess, "no error to keep");
        call_as_guest(call_each_kind, NULL, from_new_thread);
        cudaGetLastError();
        require_cuda(cudaStreamSynchronize(stream));
        const char *bytes = copy;
        expect(bytes[0] == PATTERN && memcmp(bytes, bytes + 1, OWN_BYTES - 1) == 0,
               "the program's own work is spoilt");
    }
    verdict("calls on host arrays keep the context, the last error, and work under way");
}

static int64_t free_bytes(void)
{
    size_t unused = 0, total = 0;
    require_cuda(cudaMemGetInfo(&unused, &total));
    return (int64_t)unused;
}

static void test_idle_memory(void)
{
    struct job job = job_create(JOB_GETRF, ENTRY_LAPACK, LARGE_ORDER);
    job_call(&job);
    const int64_t at_first = free_bytes();
    int64_t gained = 0;
    for (int pause = 0; pause < PAUSES && gained < view_bytes(job.a); pause++) {
        let_luge_go_idle();
        gained = free_bytes() - at_first;
    }
    expect(job.info == 0 && call_log_count_offloaded() == 1, "the call was not offloaded");
    expect(gained >= view_bytes(job.a), "only %lld bytes came back", (long long)gained);
    job_destroy(&job);
    verdict("the GPU's memory is given back after a pause");
}

static void test_capture(void)
{
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    require_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    call_luge();
    require_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    let_luge_go_idle();
    const cudaError_t error = cudaStreamEndCapture(stream, &graph);
    expect(error == cudaSuccess, "%s", cudaGetErrorString(error));
    verdict("freeing idle memory does not spoil the program's graph capture");
}

static void test_reset(void)
{
    call_luge();
    require_cuda(cudaDeviceReset());
    call_luge();
    call_each_kind(NULL);
    require_cuda(cudaDeviceReset());
    call_each_kind(NULL);
    verdict("calls and batches after cudaDeviceReset are offloaded, and right");

    /* These may get the very addresses that luge had. */
    void *own[8];
    require_cuda(cudaDeviceReset());
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) {
        require_cuda(cudaMalloc(&own[i], OWN_BYTES));
        require_cuda(cudaMemset(own[i], PATTERN, OWN_BYTES));
    }
    let_luge_go_idle();
    call_luge();
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) {
        char first = 0;
        require_cuda(cudaMemcpy(&first, own[i], 1, cudaMemcpyDeviceToHost));
        expect(first == PATTERN && cudaFree(own[i]) == cudaSuccess, "lost allocation %zu", i);
    }
    verdict("what the program allocates after a reset stays its own");
}

static void test_guest(const struct backend *backend)
{
    if (!backend->is_gpu)
        return;
    test_own_state();
    test_idle_memory();
    test_capture();
    test_reset();
    require_cuda(cudaDeviceReset()); /* and the program exits with luge unaware */
}

int main(void)
{
    run_on_backends("a program that uses CUDA", test_guest);
    return tap_finish();
}
