#include "os/thread.h"

#include "os/descriptors.h"
#include "os/loader.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static struct cores at_load;

/* Other OpenMP runtimes than GNU's bind no thread before the program runs. */
__attribute__((constructor)) static void note_cores(void)
{
    sched_getaffinity(0, sizeof at_load.mask, at_load.mask);
}

/* NOLINTBEGIN(concurrency-mt-unsafe): only read, like the settings */
static bool openmp_binds(void)
{
    const char *policy = getenv("OMP_PROC_BIND");
    if (policy)
        return strcasecmp(policy, "false") != 0;
    return getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY") || getenv("KMP_AFFINITY");
}
/* NOLINTEND(concurrency-mt-unsafe) */

static void add_places(void *openmp, struct cores *cores)
{
    int (*const count_places)(void) = dlsym(openmp, "omp_get_num_places");
    int (*const count_cpus)(int) = dlsym(openmp, "omp_get_place_num_procs");
    void (*const list_cpus)(int, int *) = dlsym(openmp, "omp_get_place_proc_ids");
    for (int place = 0; count_places && count_cpus && list_cpus && place < count_places();
         place++) {
        const int count = count_cpus(place);
        int *cpus = calloc((size_t)count, sizeof *cpus);
        if (cpus)
            list_cpus(place, cpus);
        for (int i = 0; cpus && i < count; i++)
            CPU_SET_S((size_t)cpus[i], sizeof cores->mask, cores->mask);
        free(cpus);
    }
}

/* GNU's runtime binds the main thread as it loads, which is before luge does. Its places are what
 * the thread had. LLVM's can go by the same name, and would bind whoever asks. */
static void add_gnu_places(struct cores *cores)
{
    RESERVE_STANDARD_DESCRIPTORS();
    loader_enter();
    void *openmp = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (openmp && !dlsym(openmp, "kmp_set_stacksize"))
        add_places(openmp, cores);
    if (openmp)
        dlclose(openmp);
    dlerror(); /* NOLINT(concurrency-mt-unsafe): per thread in glibc */
    loader_leave();
}

/* Found once, and without a lock, which a fork could leave held. Null if out of memory, or if
 * another thread has the loader. */
static const struct cores *cores_before_binding(void)
{
    static struct cores *_Atomic known;
    const bool looks = !known && loader_await(LOADER_LOAD_LOCK, LOADER_PATIENCE_SECONDS);
    struct cores *found = looks ? malloc(sizeof *found) : NULL, *none = NULL;
    if (found) {
        *found = at_load;
        add_gnu_places(found);
        if (!atomic_compare_exchange_strong(&known, &none, found))
            free(found);
    }
    return known;
}

bool cores_of_program(struct cores *cores)
{
    cores->is_bound = openmp_binds();
    if (sched_getaffinity(0, sizeof cores->mask, cores->mask) != 0)
        return false;
    const struct cores *before = cores->is_bound ? cores_before_binding() : NULL;
    if (before)
        CPU_OR_S(sizeof cores->mask, cores->mask, cores->mask, before->mask);
    return true;
}
