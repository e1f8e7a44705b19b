#include "os/loader.h"

#include "os/clock.h"
#include "os/descriptors.h"
#include "os/thread.h"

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
static const double FORK_SECONDS = 10;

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
static void nap(void)
{
    static const struct timespec pause = {0, 100000};
    syscall(SYS_nanosleep, &pause, NULL);
}

static void await_at_most(const atomic_int *count, int most, double deadline)
{
    while (*count > most && clock_seconds() < deadline)
        nap();
}

void loader_enter(void)
{
    if (deepen(1) > 0)
        return;
    entered++;
    if (forking == 0)
        return;
    const double deadline = clock_seconds() + FORK_SECONDS;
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
        await_at_most(&entered, depth() > 0, clock_seconds() + FORK_SECONDS);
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

/* No function tells who holds the loader's locks, and the one that counts its loads takes a lock.
 * So they are read from its own variables. All are null unless the C library is glibc. */
typedef const volatile pthread_mutex_t mutex;
static mutex *_Atomic locks;
static loader_counter *_Atomic loads;
static const struct link_map *_Atomic own_object;

static pid_t owner_of(mutex *lock)
{
    return lock->__data.__kind == PTHREAD_MUTEX_RECURSIVE ? lock->__data.__owner : 0;
}

struct span {
    const char *begin, *end;
};

/* Where they lie differs between versions, but not their order: the two locks, and soon after them
 * the count. The second lock is the one that this thread holds here. */
static int find_variables(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    const struct span *state = context;
    const long me = syscall(SYS_gettid);
    for (const char *at = state->begin; at + 2 * sizeof(mutex) + sizeof *loads <= state->end;
         at += _Alignof(mutex)) {
        mutex *pair = (mutex *)at;
        if (!locks && pair[LOADER_LOAD_LOCK].__data.__kind == PTHREAD_MUTEX_RECURSIVE &&
            owner_of(&pair[LOADER_LIST_LOCK]) == me)
            locks = pair;
        if (locks && pair >= locks && *(loader_counter *)(pair + 2) == object->dlpi_adds) {
            loads = (loader_counter *)(pair + 2);
            break;
        }
    }
    return 1;
}

/* As luge loads, since it takes both locks; or at a call from an earlier constructor. */
__attribute__((constructor)) static void meet_loader(void)
{
    if (own_object)
        return;
    Dl_info unused;
    const ElfW(Sym) *symbol = NULL;
    const char *state = dlsym(RTLD_DEFAULT, "_rtld_global");
    if (state && dladdr1(state, &unused, (void **)&symbol, RTLD_DL_SYMENT) && symbol)
        dl_iterate_phdr(find_variables, &(struct span){state, state + symbol->st_size});
    struct link_map *object = NULL;
    dladdr1(&own_object, &unused, (void **)&object, RTLD_DL_LINKMAP);
    own_object = object;
}

const struct link_map *loader_own_object(void)
{
    meet_loader();
    return own_object;
}

loader_counter *loader_loads(void)
{
    meet_loader();
    return loads;
}

static pid_t holder_of(enum loader_lock lock)
{
    meet_loader();
    return locks ? owner_of(&locks[lock]) : 0;
}

static bool is_callers(pid_t holder)
{
    return holder != 0 && holder == syscall(SYS_gettid);
}

bool loader_is_held_by_caller(void)
{
    return is_callers(holder_of(LOADER_LOAD_LOCK)) || is_callers(holder_of(LOADER_LIST_LOCK));
}

/* Names one thread's hold on a lock, or is 0 if no other thread has it. A dlopen that has loaded
 * one more library is not stuck, so that begins another hold. */
static uint64_t hold_on(enum loader_lock lock)
{
    const pid_t holder = holder_of(lock);
    if (holder == 0 || is_callers(holder))
        return 0;
    return (loads ? *loads << 32 : 0) | (uint32_t)holder;
}

/* A hold that outlasts a wait is remembered, so that later calls do not wait for it again. */
bool loader_await(enum loader_lock lock, double seconds)
{
    static _Atomic uint64_t long_hold[2];
    static _Atomic double long_hold_since[2];
    double since = 0;
    for (uint64_t hold, last = 0; (hold = hold_on(lock)) != 0; last = hold, nap()) {
        if (hold != last)
            since = hold == long_hold[lock] ? long_hold_since[lock] : clock_seconds();
        if (clock_seconds() - since > seconds) {
            long_hold_since[lock] = since;
            long_hold[lock] = hold;
            return false;
        }
    }
    if (long_hold[lock])
        long_hold[lock] = 0;
    return true;
}

bool loader_is_loading(void)
{
    return holder_of(LOADER_LIST_LOCK) != 0 &&
           holder_of(LOADER_LIST_LOCK) == holder_of(LOADER_LOAD_LOCK);
}

/* ThreadSanitizer does not see the loader's own use of its locks, and is not shown ours. */
#ifdef __SANITIZE_THREAD__
#define LOCKS ((pthread_mutex_t *)NULL)
#else
#define LOCKS ((pthread_mutex_t *)locks)
#endif

/* dlopen takes the two locks in one order, and such a callback in the other: so both or neither.
 * Code with locks of its own, such as hwloc's, must not run under them. */
static void loader_lock(void)
{
    meet_loader();
    loader_enter();
    for (pthread_mutex_t *lock = LOCKS; lock; nap()) {
        pthread_mutex_lock(&lock[LOADER_LOAD_LOCK]);
        if (pthread_mutex_trylock(&lock[LOADER_LIST_LOCK]) == 0)
            return;
        pthread_mutex_unlock(&lock[LOADER_LOAD_LOCK]);
    }
}

static void loader_unlock(void)
{
    for (int lock = LOADER_LIST_LOCK; LOCKS && lock >= LOADER_LOAD_LOCK; lock--)
        pthread_mutex_unlock(LOCKS + lock);
    loader_leave();
}

void *loader_open(const char *path, int flags)
{
    RESERVE_STANDARD_DESCRIPTORS();
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const sigset_t before = signals_block_asynchronous();
    loader_lock();
    void *handle = dlopen(path, flags);
    loader_unlock();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setcancelstate(cancellation, &cancellation);
    return handle;
}
