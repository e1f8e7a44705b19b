#include "os/thread_limit.h"

#include "base/text.h"
#include "os/descriptors.h"
#include "os/loader.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum vendor { OPENBLAS, MKL, BLIS, VENDOR_COUNT };
static const char *const vendor_names[VENDOR_COUNT] = {"OpenBLAS", "oneMKL", "BLIS"};

static struct variable {
    const char *name;
    enum vendor vendor;
    int threads;
} variables[] = {{"OPENBLAS_NUM_THREADS", OPENBLAS, 0},
                 {"GOTO_NUM_THREADS", OPENBLAS, 0},
                 {"MKL_NUM_THREADS", MKL, 0},
                 {"BLIS_NUM_THREADS", BLIS, 0}};
enum { VARIABLE_COUNT = sizeof variables / sizeof *variables };
static int openmp_threads, openmp_most;

typedef int query(void);

/* A loaded file whose name is like a BLAS's. */
struct library {
    struct library *next;
    enum vendor vendor;
    query *threads, *openmp_threads; /* either may be null */
    char path[];
};

/* Only ever grows, and without a lock, which a fork could leave held. */
static struct library *_Atomic libraries;

int threads_in_variable(const char *name)
{
    const char *value = getenv(name); /* NOLINT(concurrency-mt-unsafe): only read */
    struct word rest = word_trimmed(value ? value : "");
    int64_t threads = 0;
    word_take(&rest, "+");
    word_take_integer(&rest, INT_MAX, &threads);
    word_skip_blanks(&rest);
    return word_is_empty(rest) || word_take(&rest, ",") ? (int)threads : 0;
}

static void read_variables(void)
{
    for (int v = 0; v < VARIABLE_COUNT; v++)
        variables[v].threads = threads_in_variable(variables[v].name);
    openmp_threads = threads_in_variable("OMP_NUM_THREADS");
    openmp_most = threads_in_variable("OMP_THREAD_LIMIT");
}

/* Wheels put a prefix on each name, and builds with 64-bit integers a suffix. */
static query *openblas_query(void *handle, const char *stem)
{
    static const char *const prefixes[] = {"", "scipy_"}, *const suffixes[] = {"", "64_", "_64"};
    query *found = NULL;
    for (int form = 0; form < 2 * 3 && !found; form++) {
        char name[48];
        snprintf(name, sizeof name, "%sopenblas_%s%s", prefixes[form % 2], stem,
                 suffixes[form / 2]);
        found = (query *)dlsym(handle, name);
    }
    return found;
}

static void find_queries(void *handle, struct library *library)
{
    enum { SERIAL, PTHREADS, OPENMP };
    query *threading = openblas_query(handle, "get_parallel");
    if (threading && threading() != SERIAL) { /* whose one thread nobody has asked for */
        library->vendor = OPENBLAS;
        library->threads = openblas_query(handle, "get_num_threads");
        if (threading() == OPENMP)
            library->openmp_threads = (query *)dlsym(handle, "omp_get_max_threads");
    } else if (strstr(library->path, "/libmkl_")) {
        library->vendor = MKL;
        library->threads = (query *)dlsym(handle, "MKL_Get_Max_Threads");
    } else {
        library->vendor = BLIS;
        library->threads = (query *)dlsym(handle, "bli_thread_get_num_threads");
    }
}

/* A library that answers stays loaded. */
static void add_library(const char *path)
{
    for (const struct library *known = libraries; known; known = known->next)
        if (strcmp(known->path, path) == 0)
            return;
    const size_t path_size = strlen(path) + 1;
    struct library *library = calloc(1, sizeof *library + path_size);
    if (!library)
        return;
    memcpy(library->path, path, path_size);
    loader_enter();
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (handle)
        find_queries(handle, library);
    if (handle && !library->threads)
        dlclose(handle);
    dlerror(); /* NOLINT(concurrency-mt-unsafe): per thread in glibc */
    loader_leave();
    while (!atomic_compare_exchange_weak(&libraries, &library->next, library))
        continue;
}

/* Wheels load their BLAS outside the global scope, and dl_iterate_phdr can deadlock. libmkl_rt is
 * left alone, since a question would fix layers that the program may still want to choose. */
static void find_libraries(void)
{
    RESERVE_STANDARD_DESCRIPTORS();
    FILE *maps = fopen("/proc/thread-self/maps", "rec");
    if (!maps)
        return;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, maps) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        const char *path = strstr(line, " r-xp ") ? strchr(line, '/') : NULL;
        if (path && fnmatch("/lib@(*blas*|blis*|mkl_@(intel|gf)_*lp64*)", strrchr(path, '/'),
                            FNM_EXTMATCH) == 0)
            add_library(path);
    }
    free(line);
    fclose(maps);
}

/* Only after a library has been loaded; and not under a constructor that may be waiting for us.
 * Once there is an answer, it serves while another thread loads. */
static void find_new_libraries(void)
{
    static atomic_ullong loads_searched;
    loader_counter *counter = loader_loads();
    const unsigned long long loads = counter ? *counter : 1;
    if (loads == loads_searched ||
        !loader_await(LOADER_LOAD_LOCK, loads_searched ? 0 : LOADER_PATIENCE_SECONDS))
        return;
    find_libraries();
    loads_searched = loads;
}

static void lower(struct thread_limit *limit, int threads, const char *source)
{
    if (threads > 0 && (limit->threads == 0 || threads < limit->threads))
        *limit = (struct thread_limit){threads, source};
}

struct thread_limit thread_limit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_variables);
    find_new_libraries();

    struct thread_limit limit = {0};
    bool is_loaded[VENDOR_COUNT] = {0};
    for (const struct library *library = libraries; library; library = library->next) {
        if (!library->threads)
            continue;
        is_loaded[library->vendor] = true;
        lower(&limit, library->threads(), vendor_names[library->vendor]);
        if (library->openmp_threads)
            lower(&limit, library->openmp_threads(), "OpenMP");
    }
    for (int v = 0; v < VARIABLE_COUNT; v++)
        if (!is_loaded[variables[v].vendor])
            lower(&limit, variables[v].threads, variables[v].name);
    if (limit.threads == 0)
        lower(&limit, openmp_threads, "OMP_NUM_THREADS");
    lower(&limit, openmp_most, "OMP_THREAD_LIMIT");
    return limit;
}
