#include "front/engine_loader.h"

#include "config.h"
#include "luge.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static const struct engine *loaded_engine;
static char load_problem[LINE_SIZE];
static bool is_inherited;

char *library_path(void)
{
    /* The version string lies in libluge.so, whichever object this code was linked into. Its name
     * may be relative to a directory that the program has left since; its origin is absolute. */
    Dl_info library;
    void *handle = NULL;
    char path[PATH_MAX + NAME_MAX + 1];
    if (!dladdr1(luge_version(), &library, &handle, RTLD_DL_LINKMAP) ||
        dlinfo(handle, RTLD_DI_ORIGIN, path) != 0)
        return NULL;
    const size_t length = strlen(path);
    const char *slash = strrchr(library.dli_fname, '/');
    snprintf(path + length, sizeof path - length, "/%s", slash ? slash + 1 : library.dli_fname);
    return realpath(path, NULL);
}

static char *engine_path(void)
{
    char *library = library_path(), *path = NULL;
    if (!library)
        return NULL;
    *strrchr(library, '/') = '\0';
    const int length = asprintf(&path, "%s/%s", library, ENGINE_FILE);
    free(library);
    return length < 0 ? NULL : path;
}

/* The engine's dependencies may start threads as they load, which must not take the program's
 * signals. */
static void *open_without_signals(const char *path)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return handle;
}

static void note_fork(void)
{
    is_inherited = load_problem[0] == '\0'; /* loaded, or still loading on a thread now gone */
}

static void load(void)
{
    struct text problem = text_in(load_problem, sizeof load_problem);
    char *path = engine_path();
    if (!path || pthread_atfork(NULL, NULL, note_fork) != 0) {
        text_append(&problem, "libluge.so has been removed, or memory has run out");
        free(path);
        return;
    }
    void *handle = open_without_signals(path);
    const struct engine *engine = handle ? dlsym(handle, ENGINE_SYMBOL) : NULL;
    if (!engine)
        text_append(&problem, "%s", dlerror()); /* NOLINT(concurrency-mt-unsafe): per thread */
    else if (engine->abi != ENGINE_ABI || strcmp(engine->version, PACKAGE_VERSION) != 0)
        text_append(&problem, "%s belongs to another version of luge", path);
    else
        loaded_engine = engine;
    free(path);
}

const struct engine *engine_load(const char **problem)
{
    pthread_once(&load_once, load);
    if (!loaded_engine)
        *problem = load_problem;
    return loaded_engine;
}

bool engine_is_inherited(void)
{
    return is_inherited;
}
