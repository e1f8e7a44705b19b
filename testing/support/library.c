#include "testing/support/library.h"

#include "testing/support/variables.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *library;

static void load(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.libs/libluge-blas.so", test_variable("top_builddir", "."));
    library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror()); /* NOLINT(concurrency-mt-unsafe): per thread */
        abort();
    }
}

void *library_find(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return dlsym(library, name);
}

void *library_symbol(const char *pattern, char letter)
{
    char name[64];
    snprintf(name, sizeof name, "%s", pattern);
    char *precision = strchr(name, '?');
    if (precision)
        *precision = letter;
    void *symbol = library_find(name);
    if (!symbol) {
        fprintf(stderr, "libluge.so does not export %s\n", name);
        abort();
    }
    return symbol;
}
