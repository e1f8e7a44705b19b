/* Using the dynamic loader inside someone else's program. */
#ifndef LUGE_BASE_LOADER_H
#define LUGE_BASE_LOADER_H
#include <stdbool.h>

/* Other threads' forks wait between these two. A child would otherwise inherit half a library, or
 * a lock on libc's list of libraries or of exit handlers, held for ever. Between them, never wait
 * for another thread: it may be held up behind a fork. */
void loader_enter(void);
void loader_leave(void);

/* dlopen, safe from forks and cancellation. Its threads take no asynchronous signals. */
void *loader_open(const char *path, int flags);

/* True in a constructor under dlopen or a destructor under dlclose. Waiting there for a thread that
 * needs the loader would never end. */
bool loader_is_held_by_caller(void);
#endif
