/* What every thread of luge has in common. */
#ifndef LUGE_OS_THREAD_H
#define LUGE_OS_THREAD_H
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

enum { CACHE_LINE = 128 }; /* two lines on x86, which fetches them in pairs */

struct cores {
    cpu_set_t mask[8]; /* the kernel refuses a mask that is smaller than its own */
    bool is_bound;     /* threads of the program may have fewer */
};

/* Those that the program may use, even if OpenMP has bound the calling thread to one. False if
 * unknown. */
bool cores_of_program(struct cores *);

/* Blocks every signal but those that an instruction raises. If one of those were blocked, the
 * kernel would kill the program instead of running its handler. Returns the mask before. */
sigset_t signals_block_asynchronous(void);

/* Starts a thread that takes no asynchronous signal, has 8 MiB of stack besides its thread-local
 * data, and computes in the default floating-point environment: no traps, no flush to zero. */
bool thread_start(pthread_t *thread, void *(*body)(void *), void *argument);

/* The same on these cores, unless null, instead of the calling thread's. */
bool thread_start_on(const struct cores *, pthread_t *thread, void *(*body)(void *),
                     void *argument);

/* For the threads that CUDA starts: raises the process's default stack size, if the program's
 * thread-local data would take most of it. */
void thread_widen_default_stack(void);

/* One turn of a spin loop. `turns` starts at zero; after a while the core is offered to others,
 * in case the thread that we wait for has none. */
void thread_spin(unsigned *turns);

/* Spins between two looks at something that is not to be asked often, such as a GPU's fence. */
void thread_pause(void);

/* The same for a wait that began at `since`, and should cost little CPU time. It sleeps, once the
 * wait has lasted as long as the system takes to end a sleep, and the longer the longer it lasts.
 */
void thread_doze(double since);
#endif
