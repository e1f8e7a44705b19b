/* Preloaded, it makes luge's own requests fail, and nobody else's:
 *
 *   SHORTAGE_OF      memory or threads
 *   SHORTAGE_FIRST   the first request that fails, counting from 1
 *   SHORTAGE_COUNT   how many fail from there on
 *
 * At exit it prints "requests=N". */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
#define IS_REFUSED(kind) is_refused(kind, __builtin_return_address(0))

/* Returns what the definition after this one gives. */
#define PASS_ON(name, ...)                                                                         \
    static __typeof__(name) *_Atomic next;                                                         \
    if (!next)                                                                                     \
        next = dlsym(RTLD_NEXT, #name);                                                            \
    return next(__VA_ARGS__)

static const char *scarce;
static long first, count;
static atomic_long requests;

__attribute__((constructor)) static void read_variables(void)
{
    const char *first_given = getenv("SHORTAGE_FIRST"), *count_given = getenv("SHORTAGE_COUNT");
    first = first_given ? strtol(first_given, NULL, 10) : 0;
    count = count_given ? strtol(count_given, NULL, 10) : 0;
    scarce = getenv("SHORTAGE_OF");
}

__attribute__((destructor)) static void report(void)
{
    printf("requests=%ld\n", requests);
}

static bool is_refused(const char *kind, const void *caller)
{
    Dl_info object;
    if (!scarce || strcmp(kind, scarce) != 0 || !dladdr(caller, &object) ||
        !strstr(object.dli_fname, "/libluge"))
        return false;
    const long number = ++requests;
    if (number < first || number - first >= count)
        return false;
    errno = ENOMEM;
    return true;
}

EXPORTED void *malloc(size_t size)
{
    if (IS_REFUSED("memory"))
        return NULL;
    PASS_ON(malloc, size);
}

EXPORTED void *calloc(size_t elements, size_t size)
{
    if (IS_REFUSED("memory"))
        return NULL;
    PASS_ON(calloc, elements, size);
}

EXPORTED void *realloc(void *block, size_t size)
{
    if (IS_REFUSED("memory"))
        return NULL;
    PASS_ON(realloc, block, size);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    if (IS_REFUSED("memory"))
        return NULL;
    PASS_ON(aligned_alloc, alignment, size);
}

EXPORTED char *strdup(const char *text)
{
    if (IS_REFUSED("memory"))
        return NULL;
    PASS_ON(strdup, text);
}

EXPORTED char *realpath(const char *path, char *resolved)
{
    if (!resolved && IS_REFUSED("memory"))
        return NULL;
    PASS_ON(realpath, path, resolved);
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*start)(void *), void *argument)
{
    if (IS_REFUSED("threads"))
        return EAGAIN;
    PASS_ON(pthread_create, thread, attributes, start, argument);
}
