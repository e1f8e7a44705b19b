/* Loads OpenBLAS, and sets its threads. */
#include "config.h"
#include "tools/measure/lapack.h"

#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

/* Or its getri would call luge's trtri. Sanitizers refuse the flag. */
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
#define OWN_NAMES_FIRST 0
#else
#define OWN_NAMES_FIRST RTLD_DEEPBIND
#endif

static void *library;
static int (*get_threads)(void);
static void (*set_threads)(int);

bool openblas_load(char *description, size_t size)
{
    library = dlopen(LUGE_OPENBLAS, RTLD_NOW | RTLD_LOCAL | OWN_NAMES_FIRST);
    if (!library) {
        snprintf(description, size, "none (%s)", dlerror());
        return false;
    }
    const char *(*get_config)(void) = symbol_in(library, "openblas_get_config");
    get_threads = symbol_in(library, "openblas_get_num_threads");
    set_threads = symbol_in(library, "openblas_set_num_threads");
    snprintf(description, size, "%s; threads: %d", get_config(), get_threads());
    return true;
}

bool openblas_is_loaded(void)
{
    return library != NULL;
}

void *openblas_library(void)
{
    if (!library)
        errx(EXIT_FAILURE, "this needs OpenBLAS, and %s did not load", LUGE_OPENBLAS);
    return library;
}

int openblas_share_cores(int64_t callers)
{
    const int threads = get_threads();
    if (callers > 1)
        set_threads(1);
    return threads;
}

void openblas_restore_threads(int threads)
{
    set_threads(threads);
}
