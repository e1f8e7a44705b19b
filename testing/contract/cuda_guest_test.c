/* luge inside a program that uses CUDA itself. */
#include "testing/contract/lodging.h"
#include "testing/harness/backend.h"
#include "testing/harness/expect.h"
#include "testing/numerics/accuracy.h"
#include "testing/tap.h"

#include <poll.h>

enum { ORDER = 45, OWN_BYTES = 1 << 20, PATTERN = 0x5a };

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
    verdict("a call after cudaDeviceReset is offloaded, and right");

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
    test_capture();
    test_reset();
}

int main(void)
{
    run_on_backends("a program that uses CUDA", test_guest);
    return tap_finish();
}
