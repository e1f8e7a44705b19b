#include "testing/support/cuda_program.h"

#include "testing/support/expect.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A call that waits passes however long this is. One that does not would be over by then. */
enum { DELAY_MICROSECONDS = 20000 };

struct guest_call {
    void (*call)(void *);
    void *argument;
    bool kept_cuda_context;
};

void require_cuda(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s: CUDA: %s\n", expect_subject(), cudaGetErrorString(error));
        abort();
    }
}

static void pause_briefly(void *unused)
{
    (void)unused;
    usleep(DELAY_MICROSECONDS);
}

void hold_up_stream(cudaStream_t stream)
{
    require_cuda(cudaLaunchHostFunc(stream, pause_briefly, NULL));
}

/* The current device is that of this context. The runtime would hide that a thread has none. */
static void *current_cuda_context(void)
{
    static int (*get_current)(void **);
    if (!get_current)
        get_current = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent");
    void *context = NULL;
    expect(get_current(&context) == 0, "the driver does not name the current context");
    return context;
}

static void *watch_context(void *argument)
{
    struct guest_call *guest = argument;
    const void *before = current_cuda_context();
    guest->call(guest->argument);
    guest->kept_cuda_context = current_cuda_context() == before;
    return NULL;
}

void call_as_guest(void (*call)(void *), void *argument, bool from_new_thread)
{
    const cudaError_t pending = cudaPeekAtLastError();
    struct guest_call guest = {call, argument, false};
    pthread_t thread;
    if (!from_new_thread)
        watch_context(&guest);
    else if (expect(pthread_create(&thread, NULL, watch_context, &guest) == 0, "no thread"))
        pthread_join(thread, NULL);
    expect(guest.kept_cuda_context, "changed the caller's current device");
    expect(cudaPeekAtLastError() == pending, "changed the caller's last error");
}
