/* The program and its libraries, read from their ELF tables. dlsym and dladdr would wait for ever
 * for a constructor that waits for the caller, and cannot tell what an object imports. */
#ifndef LUGE_OS_OBJECTS_H
#define LUGE_OS_OBJECTS_H
#include <link.h>
#include <stdbool.h>

/* Runs `visit` while no object can be unloaded. It must not call the loader or the program. */
void objects_visit(void (*visit)(void *context), void *context);

/* Keeps the object at an address loaded for good, once any dlopen that is loading it has ended.
 * `is_kept` is false if the loader is locked. The result is false if the object is gone. */
bool objects_keep(const void *address, bool *is_kept);

/* The rest is for such a visit. Objects are in the order of their loading, through l_next. */
const struct link_map *object_first(void);

/* Null if there is none. An object's l_ld is one of its addresses. */
const struct link_map *object_at(const void *address);
const struct link_map *object_named(const char *path_or_soname);

/* Whether the call that returns there names its target, as one through a pointer does not. */
bool object_calls_directly(const struct link_map *, const void *return_address);

/* Those that the program started with are in the global scope, and stay. */
bool object_is_initial(const struct link_map *);

/* The object and all that it depends on, in the order of look-up; or for null the initial ones. */
enum { SCOPE_SIZE = 1024 };
int object_scope(const struct link_map *, const struct link_map *scope[SCOPE_SIZE]);

/* Null unless this very object defines the function. */
void *object_function(const struct link_map *, const char *name);
bool object_imports(const struct link_map *, const char *name);
#endif
