#include "front/engine_loader.h"

#include "config.h"
#include "luge.h"
#include "os/loader.h"
#include "os/thread.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct engine *_Atomic loaded_engine;
static const char *_Atomic load_problem;
static bool is_inherited;

/* A library's name may be relative to a directory that the program has left since; its origin is
 * absolute. */
static char *path_of(const void *address)
{
    Dl_info library;
    void *handle = NULL;
    char path[PATH_MAX + NAME_MAX + 1];
    if (!dladdr1(address, &library, &handle, RTLD_DL_LINKMAP) ||
        dlinfo(handle, RTLD_DI_ORIGIN, path) != 0)
        return NULL;
    const size_t length = strlen(path);
    const char *slash = strrchr(library.dli_fname, '/');
    snprintf(path + length, sizeof path - length, "/%s", slash ? slash + 1 : library.dli_fname);
    return realpath(path, NULL);
}

/* LD_PRELOAD or LD_LIBRARY_PATH may have given luge's own programs another installation's library.
 * In the build tree, theirs lies beside them. */
static char *installed_with_program(void)
{
    static const char *const ways[] = {".", BIN_TO_LIB, LIBEXEC_TO_LIB};
    char *folder = realpath("/proc/self/exe", NULL), *found = NULL, path[PATH_MAX];
    if (folder)
        *strrchr(folder, '/') = '\0';
    for (size_t i = 0; folder && !found && i < sizeof ways / sizeof *ways; i++) {
        snprintf(path, sizeof path, "%s/%s/libluge.so.0", folder, ways[i]);
        found = realpath(path, NULL);
    }
    free(folder);
    return found;
}

char *library_path(void)
{
    const bool is_program = !loader_own_object()->l_name[0];
    char *path = is_program ? installed_with_program() : NULL;
    return path ? path : path_of(is_program ? (const void *)luge_version() : &is_inherited);
}

char *library_sibling(const char *name)
{
    char *library = library_path(), *path = NULL;
    if (!library)
        return NULL;
    *strrchr(library, '/') = '\0';
    const int length = asprintf(&path, "%s/%s", library, name);
    free(library);
    return length < 0 ? NULL : path;
}

/* The engine notes its cores as it loads, and OpenMP may have bound this thread since we did. */
static void *open_on_all_cores(const char *path)
{
    struct cores all, own;
    const bool moves = cores_of_program(&all) && all.is_bound &&
                       sched_getaffinity(0, sizeof own.mask, own.mask) == 0 &&
                       sched_setaffinity(0, sizeof all.mask, all.mask) == 0;
    void *handle = loader_open(path, RTLD_NOW | RTLD_LOCAL);
    if (moves)
        sched_setaffinity(0, sizeof own.mask, own.mask);
    return handle;
}

static void note_fork(void)
{
    is_inherited = !load_problem; /* loaded, or still loading on a thread now gone */
}

static void keep_problem(const char *problem)
{
    char *copy = strdup(problem);
    const char *none = NULL;
    if (!atomic_compare_exchange_strong(&load_problem, &none, copy ? copy : "memory has run out"))
        free(copy);
}

static void adopt(const struct engine *engine)
{
    if (engine->share_descriptors)
        engine->share_descriptors(descriptors_reservations());
    loaded_engine = engine;
}

static void open_engine(const char *path, struct text *problem)
{
    void *handle = open_on_all_cores(path);
    const struct engine *engine = handle ? dlsym(handle, ENGINE_SYMBOL) : NULL;
    if (!engine)
        text_append(problem, "%s", dlerror()); /* NOLINT(concurrency-mt-unsafe): per thread */
    else if (engine->abi != ENGINE_ABI || strcmp(engine->version, PACKAGE_VERSION) != 0)
        text_append(problem, "%s belongs to another version of luge", path);
    else
        adopt(engine);
}

static void load(void)
{
    RESERVE_STANDARD_DESCRIPTORS();
    char buffer[LINE_SIZE];
    struct text problem = text_in(buffer, sizeof buffer);
    char *path = library_sibling(ENGINE_FILE);
    if (!path || pthread_atfork(NULL, NULL, note_fork) != 0) {
        keep_problem("libluge.so has been removed, or memory has run out");
        free(path);
        return;
    }
    if (engine_is_safe_to_load(path, &problem))
        open_engine(path, &problem);
    if (problem.length > 0)
        keep_problem(buffer);
    free(path);
}

/* Threads that come at once each load it. Under a lock of ours, one that called from inside dlopen
 * would wait for another that waits for the loader. */
const struct engine *engine_load(const char **problem)
{
    if (!loaded_engine && !load_problem) {
        int cancellation = 0;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
        loader_enter();
        load();
        loader_leave();
        pthread_setcancelstate(cancellation, &cancellation);
    }
    const struct engine *engine = loaded_engine;
    if (!engine)
        *problem = load_problem;
    return engine;
}

bool engine_is_inherited(void)
{
    return is_inherited;
}
