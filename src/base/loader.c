#include "base/loader.h"

#include "base/clock.h"
#include "base/signals.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Either side may hold a lock of libc's or the program's that the other needs, so neither waits
 * for ever. */
static const double PATIENCE_SECONDS = 10;

static atomic_int entered, forking;

/* A key, since no TLS model suits both libraries: the static one would keep the engine from
 * loading beside CUDA's runtime, and the others would make libluge.so need the dynamic linker. */
static pthread_key_t depth_key;
static bool has_depth_key;
static pthread_once_t depth_once = PTHREAD_ONCE_INIT;

static void make_depth_key(void)
{
    has_depth_key = pthread_key_create(&depth_key, NULL) == 0;
}

/* How many times this thread has entered. Always 0 without a key, so that each entry counts. */
static intptr_t depth(void)
{
    pthread_once(&depth_once, make_depth_key);
    return has_depth_key ? (intptr_t)pthread_getspecific(depth_key) : 0;
}

/* Returns the depth before. */
static intptr_t deepen(int change)
{
    const intptr_t before = depth();
    if (has_depth_key && before + change >= 0)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): a count, not an address */
        pthread_setspecific(depth_key, (void *)(before + change));
    return before;
}

/* Not a cancellation point. */
static void await_at_most(const atomic_int *count, int most, double deadline)
{
    static const struct timespec pause = {0, 100000};
    while (*count > most && clock_seconds() < deadline)
        syscall(SYS_nanosleep, &pause, NULL);
}

void loader_enter(void)
{
    if (deepen(1) > 0)
        return;
    entered++;
    if (forking == 0)
        return;
    const double deadline = clock_seconds() + PATIENCE_SECONDS;
    while (forking > 0 && clock_seconds() < deadline) {
        entered--;
        await_at_most(&forking, 0, deadline);
        entered++;
    }
}

void loader_leave(void)
{
    if (deepen(-1) <= 1)
        entered--;
}

static void before_fork(void)
{
    forking++;
    if (entered > 0)
        await_at_most(&entered, depth() > 0, clock_seconds() + PATIENCE_SECONDS);
}

static void after_fork_in_parent(void)
{
    forking--;
}

static void after_fork_in_child(void)
{
    forking = 0;
    entered = depth() > 0;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

void *loader_open(const char *path, int flags)
{
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const sigset_t before = signals_block_asynchronous();
    loader_enter();
    void *handle = dlopen(path, flags);
    loader_leave();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setcancelstate(cancellation, &cancellation);
    return handle;
}

/* The loader's own variables. Null unless the C library is glibc. */
static const char *loader_state(size_t *size)
{
    static const char *_Atomic state;
    static atomic_size_t state_size;
    if (!state) {
        Dl_info unused;
        const ElfW(Sym) *symbol = NULL;
        const char *found = dlsym(RTLD_DEFAULT, "_rtld_global");
        if (found && dladdr1(found, &unused, (void **)&symbol, RTLD_DL_SYMENT) && symbol) {
            state_size = symbol->st_size;
            state = found;
        }
    }
    const char *known = state;
    *size = known ? state_size : 0;
    return known;
}

/* No function tells. The loader's locks are recursive mutexes, which name their owner; where they
 * lie differs between versions. Only this thread can have written its own id there. */
bool loader_is_held_by_caller(void)
{
    size_t size = 0;
    const char *state = loader_state(&size);
    const long me = syscall(SYS_gettid);
    for (size_t at = 0; at + sizeof(pthread_mutex_t) <= size; at += _Alignof(pthread_mutex_t)) {
        const volatile pthread_mutex_t *lock = (const volatile pthread_mutex_t *)(state + at);
        if (lock->__data.__owner == me && lock->__data.__kind == PTHREAD_MUTEX_RECURSIVE &&
            lock->__data.__lock != 0 && lock->__data.__count > 0)
            return true;
    }
    return false;
}
