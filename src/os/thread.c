#include "os/thread.h"

#include "os/caller_state.h"
#include "os/clock.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STACK_BYTES = 8 << 20, TURNS_BEFORE_YIELDING = 256 };

/* What glibc takes from each stack for the program's thread-local data, and a few pages. It has no
 * public name for this, so Rust and OpenJDK ask in the same way. */
static size_t stack_overhead(void)
{
    static atomic_size_t known;
    if (known == 0) {
        size_t (*least_stack)(const pthread_attr_t *) =
            dlsym(RTLD_DEFAULT, "__pthread_get_minstack");
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        known = least_stack ? least_stack(&attributes) : (size_t)PTHREAD_STACK_MIN;
        pthread_attr_destroy(&attributes);
    }
    return known;
}

/* So that no call has to wait for the loader's lock. */
__attribute__((constructor)) static void learn_stack_overhead(void)
{
    stack_overhead();
}

void thread_widen_default_stack(void)
{
    pthread_attr_t attributes;
    size_t bytes = 0;
    if (pthread_getattr_default_np(&attributes) != 0)
        return;
    pthread_attr_getstacksize(&attributes, &bytes);
    if (stack_overhead() > bytes / 2 &&
        pthread_attr_setstacksize(&attributes, STACK_BYTES + stack_overhead()) == 0)
        pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

bool thread_start_on(const struct cores *cores, pthread_t *thread, void *(*body)(void *),
                     void *argument)
{
    /* A new thread inherits its signal mask and floating-point environment from this one. */
    const sigset_t signals = signals_block_asynchronous();
    struct caller_state caller;
    caller_state_save(&caller);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES + stack_overhead());
    if (cores)
        pthread_attr_setaffinity_np(&attributes, sizeof cores->mask, cores->mask);
    const bool started = pthread_create(thread, &attributes, body, argument) == 0;
    pthread_attr_destroy(&attributes);

    caller_state_restore(&caller);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return started;
}

bool thread_start(pthread_t *thread, void *(*body)(void *), void *argument)
{
    return thread_start_on(NULL, thread, body, argument);
}

/* Beside a busy thread a yield loses the core for a whole time slice, whereas a sleeper gets it
 * back at once. So after one such loss, that core's waiters take naps for a while. */
static void give_way(void)
{
    static const double LOST_SECONDS = 1e-3, CROWDED_SECONDS = 0.1;
    static const struct timespec nap = {0, 1000};
    static _Atomic double crowded_until[CPU_SETSIZE];
    _Atomic double *until = &crowded_until[(unsigned)sched_getcpu() % CPU_SETSIZE];
    const double before = clock_seconds();
    if (before < *until) {
        syscall(SYS_nanosleep, &nap, NULL); /* not a cancellation point */
        return;
    }
    sched_yield();
    const double after = clock_seconds();
    if (after - before > LOST_SECONDS)
        *until = after + CROWDED_SECONDS;
}

void thread_spin(unsigned *turns)
{
    if (*turns >= TURNS_BEFORE_YIELDING) {
        give_way();
        return;
    }
    ++*turns;
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("isb"); /* Arm's server cores take no time over `yield` */
#endif
}

void thread_pause(void)
{
    static const double PAUSE_SECONDS = 1e-5;
    const double end = clock_seconds() + PAUSE_SECONDS;
    for (unsigned turns = 0; clock_seconds() < end;)
        thread_spin(&turns);
}

void thread_doze(double since)
{
    static const double NAP_SHARE = 1.0 / 16, LONGEST_NAP = 2.5e-4, LEARNING = 1.2;
    /* Follows the median: 60 us on Linux, but a millisecond in some sandboxes. */
    static _Atomic double oversleep = 6e-5;
    const double before = clock_seconds(), usual = oversleep;
    if (before - since < usual) {
        thread_pause();
        return;
    }
    const double share = NAP_SHARE * (before - since),
                 nap = share < LONGEST_NAP ? share : LONGEST_NAP;
    syscall(SYS_nanosleep, &(struct timespec){0, (long)(1e9 * nap)}, NULL);
    oversleep = clock_seconds() - before - nap > usual ? usual * LEARNING : usual / LEARNING;
}

sigset_t signals_block_asynchronous(void)
{
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof synchronous / sizeof *synchronous; i++)
        sigdelset(&blocked, synchronous[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    return before;
}
