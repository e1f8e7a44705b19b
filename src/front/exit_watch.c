#include "front/exit_watch.h"

#include "base/clock.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static const double START_SECONDS = 10, CALL_SECONDS = 1;

static atomic_bool is_exiting, has_started;
static atomic_int threads_inside;

/* A child of vfork shares these variables with its parent, which is not exiting. */
static _Atomic pid_t process;

bool exit_watch_enter(void)
{
    threads_inside++;
    if (!is_exiting)
        return true;
    threads_inside--;
    return false;
}

void exit_watch_leave(void)
{
    threads_inside--;
}

void exit_watch_note_start(void)
{
    has_started = true;
}

/* Not a cancellation point, as exit() is none. */
static void await_calls(bool until_started, double seconds)
{
    static const struct timespec pause = {0, 1000000};
    const double deadline = clock_seconds() + seconds;
    while (threads_inside > 0 && !(until_started && has_started) && clock_seconds() < deadline)
        syscall(SYS_nanosleep, &pause, NULL);
}

static void begin_exit(void *unused)
{
    (void)unused;
    static atomic_bool has_waited;
    if (process != getpid() || has_waited)
        return;
    is_exiting = true;
    await_calls(true, START_SECONDS);
    await_calls(false, CALL_SECONDS);
    has_waited = true;
}

static __typeof__(&exit) next_exit;

__attribute__((visibility("default"))) void exit(int status)
{
    begin_exit(NULL);
    /* Another library's constructor may exit before ours has run. */
    (next_exit ? next_exit : (__typeof__(&exit))dlsym(RTLD_NEXT, "exit"))(status);
    __builtin_unreachable();
}

static void begin_afresh(void)
{
    process = getpid();
    threads_inside = 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library's names */
extern void *__dso_handle;
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);

/* The C library's own calls of exit(), as after main, bypass ours. They run their thread's
 * destructors before any handler, and the main thread's run only then. */
__attribute__((constructor)) static void watch_exits(void)
{
    next_exit = dlsym(RTLD_NEXT, "exit");
    process = getpid();
    pthread_atfork(NULL, NULL, begin_afresh);
    if (gettid() == process)
        __cxa_thread_atexit_impl(begin_exit, NULL, &__dso_handle);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
