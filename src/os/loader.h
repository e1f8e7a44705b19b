/* Using the dynamic loader inside someone else's program. */
#ifndef LUGE_OS_LOADER_H
#define LUGE_OS_LOADER_H
#include <stdbool.h>

struct link_map;

/* Other threads' forks wait between these two. A child would otherwise inherit half a library, or
 * a lock on libc's list of libraries or of exit handlers, held for ever. Between them, never wait
 * for another thread: it may be held up behind a fork. */
void loader_enter(void);
void loader_leave(void);

/* dlopen, safe from forks and cancellation. Its threads take no asynchronous signals. It cannot
 * deadlock with a callback of dl_iterate_phdr that opens a library, as threadpoolctl's does. */
void *loader_open(const char *path, int flags);

/* The rest takes no lock, and is no cancellation point. */

/* The library or program that this code is linked into. */
const struct link_map *loader_own_object(void);

/* It changes whenever a library is loaded. Null if it could not be found. */
typedef const volatile unsigned long long loader_counter;
loader_counter *loader_loads(void);

/* The program's own code runs under both, and may there wait for a thread that is calling luge. */
enum loader_lock {
    LOADER_LOAD_LOCK, /* of dlopen, dlclose, dlsym and dladdr; constructors run under it */
    LOADER_LIST_LOCK, /* of dl_iterate_phdr and its callbacks, and to add or remove a library */
};

/* Waiting for a thread that needs the loader would then never end. */
bool loader_is_held_by_caller(void);

/* Waits until no other thread holds the lock. False once one has held it for `seconds`: it may be
 * waiting for the caller. */
enum { LOADER_PATIENCE_SECONDS = 1 };
bool loader_await(enum loader_lock, double seconds);

/* Whether one thread has both locks, as in loader_open. */
bool loader_is_loading(void);
#endif
