#include "cpu/thread.h"

#include "base/clock.h"

#include <fenv.h>
#include <sched.h>
#include <signal.h>

enum { STACK_BYTES = 8 << 20, TURNS_BEFORE_YIELDING = 256 };

bool thread_start(pthread_t *thread, void *(*body)(void *), void *argument)
{
    /* A new thread inherits its signal mask and floating-point environment from this one. */
    sigset_t all, signals;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &signals);
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool started = pthread_create(thread, &attributes, body, argument) == 0;
    pthread_attr_destroy(&attributes);

    fesetenv(&environment);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return started;
}

void thread_spin(unsigned *turns)
{
    if (*turns >= TURNS_BEFORE_YIELDING) {
        sched_yield();
        return;
    }
    ++*turns;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

void condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool condition_wait_for(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds)
{
    const double end = clock_seconds() + seconds;
    const time_t whole = (time_t)end;
    const struct timespec deadline = {whole, (long)((end - (double)whole) * 1e9)};
    /* NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions,cert-con36-c,cert-con54-cpp): callers
     * loop */
    return pthread_cond_timedwait(condition, lock, &deadline) == 0;
}
