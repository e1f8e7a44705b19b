/* A child's exit() runs CUDA's exit handlers, which wait for ever if the child was forked while
 * another thread held one of CUDA's locks. So a fork waits until no thread of ours is in CUDA. */
#ifndef LUGE_BACKEND_CUDA_FORKS_H
#define LUGE_BACKEND_CUDA_FORKS_H
#include "os/loader.h"

static inline void let_forks_go(const bool *held)
{
    (void)held;
    loader_leave();
}

/* Until the end of the enclosing block. */
#define HOLD_FORKS()                                                                               \
    __attribute__((cleanup(let_forks_go), unused)) const bool forks_are_held =                     \
        (loader_enter(), true)
#endif
