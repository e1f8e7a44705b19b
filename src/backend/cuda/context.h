/* luge works in the GPUs' primary contexts, which the program shares and may reset. */
#ifndef LUGE_BACKEND_CUDA_CONTEXT_H
#define LUGE_BACKEND_CUDA_CONTEXT_H
#include "device/monitor.h"
#include "os/loader.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>

/* Makes the GPU this thread's current device. */
bool context_enter(struct monitor *, int gpu);

/* Fails if waiting for one of the program's streams would spoil a graph that it is capturing. */
bool context_may_await(struct monitor *, cudaStream_t);

/* A number that changes when the GPU is reset, or 0 if it has no context now. Starts none. */
unsigned long long context_identity(int gpu);

/* A thread of the program's works on a GPU between these two, and keeps its own context. */
struct context_visit {
    bool has_moved;
    void *own;
};
cudaError_t context_visit(int gpu, struct context_visit *);
void context_leave(struct context_visit);

static inline void let_forks_go(const bool *held)
{
    (void)held;
    loader_leave();
}

/* A child's exit() runs CUDA's exit handlers, which wait for ever if the child was forked while
 * another thread held one of CUDA's locks. So a fork waits until the enclosing block has ended. */
#define HOLD_FORKS()                                                                               \
    __attribute__((cleanup(let_forks_go), unused)) const bool forks_are_held =                     \
        (loader_enter(), true)
#endif
