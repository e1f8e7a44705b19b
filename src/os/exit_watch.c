#include "os/exit_watch.h"

#include "os/clock.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A start takes that long on a crowded GPU, or on many that are not kept awake. */
static const double START_SECONDS = 30, CALL_SECONDS = 1;

static atomic_bool has_started;
static atomic_int threads_inside;
static atomic_long exiting_thread;
static void (*_Atomic stop)(void);

/* A child of vfork shares these variables with its parent, which is not exiting. */
static _Atomic pid_t process;

bool exit_watch_enter(void)
{
    threads_inside++;
    if (!exiting_thread)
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

void exit_watch_stop_by(void (*stop_calls)(void))
{
    stop = stop_calls;
}

bool exit_watch_is_another_threads(void)
{
    return exiting_thread && exiting_thread != syscall(SYS_gettid) && process == getpid();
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
    exiting_thread = syscall(SYS_gettid);
    await_calls(true, START_SECONDS);
    await_calls(false, CALL_SECONDS);
    if (stop)
        stop();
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
typedef int registrar(void (*handler)(void *), void *object, void *library);
__attribute__((visibility("default"))) registrar __cxa_atexit;

static registrar *next_atexit;

/* What atexit() and C++ call. The handler registered last runs first. Sanitizers come here while
 * they start, and other libraries before our constructor has run. */
__attribute__((no_sanitize("address", "thread"))) int __cxa_atexit(void (*handler)(void *),
                                                                   void *object, void *library)
{
    registrar *next = next_atexit ? next_atexit : (registrar *)dlsym(RTLD_NEXT, "__cxa_atexit");
    const int result = next(handler, object, library);
    if (threads_inside > 0 && !exiting_thread)
        next(begin_exit, NULL, &__dso_handle);
    return result;
}

/* The C library's own calls of exit(), as after main, bypass ours. They run their thread's
 * destructors before any handler, and the main thread's run only then. */
__attribute__((constructor)) static void watch_exits(void)
{
    next_exit = dlsym(RTLD_NEXT, "exit");
    next_atexit = dlsym(RTLD_NEXT, "__cxa_atexit");
    process = getpid();
    pthread_atfork(NULL, NULL, begin_afresh);
    if (syscall(SYS_gettid) == process)
        __cxa_thread_atexit_impl(begin_exit, NULL, &__dso_handle);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-redundant-declaration):
 * what pthread_cleanup_push expands to, which pthread.h hides under -fexceptions */
void __pthread_register_cancel(__pthread_unwind_buf_t *);
void __pthread_unregister_cancel(__pthread_unwind_buf_t *);

/* No function tells. But glibc gives each thread a place for pthread_exit to return to just before
 * it calls main or the thread's routine, and a new cleanup buffer starts with a link to it. */
bool is_before_main(void)
{
    __pthread_unwind_buf_t buffer = {0};
    __pthread_register_cancel(&buffer);
    const bool has_link = buffer.__pad[0] != NULL;
    __pthread_unregister_cancel(&buffer);
    return !has_link;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-redundant-declaration)
 */
