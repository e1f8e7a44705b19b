/* Limits that a program sets while it runs: on mock BLASes, and on OpenBLAS beside the engine. */
#include "engine/driver.h"
#include "os/thread_limit.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"
#include "testing/unit/engine/fixture.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CORES = 8, PATIENCE_SECONDS = 30, TASKS = 20 };

void openblas_set_num_threads(int threads);

/* The machine's own quota would lower the counts. */
int __wrap_quota_limit(int cores);
int __wrap_quota_limit(int cores)
{
    return cores;
}

static void *load(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/testing/interpose/faults/.libs/%s",
             test_variable("top_builddir", "."), name);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static int *in(void *library, const char *variable)
{
    return dlsym(library, variable);
}

static void check_library(const void *name)
{
    openblas_set_num_threads(CORES);
    bool follows = thread_limit().threads == CORES;
    void *library = load(name);
    for (int threads = 1; threads <= CORES + 1; threads += 2) {
        *in(library, "mock_threads") = threads;
        follows &= thread_limit().threads == min64(threads, CORES);
    }
    tap_check(follows, "%s is found after the first call, and followed at once",
              (const char *)name);
}

static void check_openblas_build(const void *is_serial)
{
    void *library = load("libscipy_openblas64_.so");
    openblas_set_num_threads(CORES);
    *in(library, "mock_threading") = is_serial ? 0 : 2;
    *in(library, "mock_threads") = is_serial ? 1 : CORES;
    *in(library, "mock_openmp_threads") = 2;
    tap_check(thread_limit().threads == (is_serial ? CORES : 2), "an OpenBLAS %s",
              is_serial ? "without threads sets no limit" : "over OpenMP has OpenMP's limit");
}

static void *ask(void *threads)
{
    *(int *)threads = thread_limit().threads;
    return NULL;
}

static int await_asker(struct dl_phdr_info *object, size_t size, void *threads)
{
    (void)object;
    (void)size;
    pthread_t asker;
    if (pthread_create(&asker, NULL, ask, threads) == 0)
        pthread_join(asker, NULL);
    return 1;
}

static void check_beside_callback(const void *unused)
{
    (void)unused;
#ifdef __SANITIZE_THREAD__
    tap_skip("a callback", "ThreadSanitizer's dlopen calls dl_iterate_phdr");
    return;
#endif
    alarm(PATIENCE_SECONDS);
    openblas_set_num_threads(CORES);
    *in(load("libblis.so"), "mock_threads") = 3;
    int threads = 0;
    dl_iterate_phdr(await_asker, &threads);
    tap_check(threads == 3, "libraries are found while a dl_iterate_phdr callback waits for that");
}

struct request {
    struct fixture fixture;
    struct settings settings;
    int team;
};

static void run_request(struct executor *executor, void *context)
{
    struct request *request = context;
    run_call(executor, &request->fixture.call, &request->settings, &request->fixture.outcome);
    request->team = executor->pool ? pool_team_limit(executor->pool) : 0;
}

static void check_engine(const void *unused)
{
    (void)unused;
    static const struct {
        int limit, setting, team;
    } steps[] = {{4, 0, 4}, {1, 0, 1}, {3, 0, 3}, {CORES + 1, 0, CORES}, {2, 0, 2}, {1, 3, 3}};
    setenv("OPENBLAS_NUM_THREADS", "1", true); /* which the later calls replace */
    setenv("HWLOC_SYNTHETIC", "core:8 pu:1", true);
    static struct request request = {
        .fixture.name = "host",
        .settings = {
            {DEVICES_HOST, .count = 2}, .block = 16, .panel = PANEL_CPU, .is_untuned = true}};
    fixture_load(&request.fixture,
                 (struct problem_spec){ROUTINE_GETRF, PRECISION_D, .m = 64, .n = 64});
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        char detail[STATUS_DETAIL_SIZE];
        openblas_set_num_threads(steps[i].limit);
        request.settings.threads = steps[i].setting;
        fixture_reset(&request.fixture);
        tap_check(driver_run(run_request, &request, detail) == STATUS_OK &&
                      fixture_is_solved(&request.fixture) && request.team == steps[i].team,
                  "a limit of %d and LUGE_THREADS=%d give a team of %d", steps[i].limit,
                  steps[i].setting, steps[i].team);
    }
    fixture_unload(&request.fixture);
}

static atomic_int tasks_by[CORES];

static enum task_result count_task(void *unused, int thread)
{
    (void)unused;
    tasks_by[thread]++;
    return TASK_NONE;
}

static void do_nothing(void *context, int member, int members)
{
    (void)context;
    (void)member;
    (void)members;
}

static void check_copies(const void *unused)
{
    (void)unused;
    struct topology *topology = topology_open();
    struct engine_pool *pool = pool_open(topology, CORES, CORES);
    const bool is_resized = pool_resize(pool, 2, 1);
    pool_set_task(pool, count_task, NULL);
    while (tasks_by[1] < TASKS)
        pool_run(pool, CORES, do_nothing, NULL);
    pool_close(pool);
    topology_close(topology);
    int by_others = 0;
    for (int thread = 2; thread < CORES; thread++)
        by_others += tasks_by[thread];
    tap_check(is_resized && by_others == 0, "workers beyond the limit copy nothing, even if awake");
}

int main(void)
{
    tap_in_child("a wheel's OpenBLAS", check_library, "libscipy_openblas64_.so");
    tap_in_child("oneMKL", check_library, "libmkl_intel_lp64.so");
    tap_in_child("BLIS", check_library, "libblis.so");
    tap_in_child("a serial OpenBLAS", check_openblas_build, "serial");
    tap_in_child("an OpenBLAS over OpenMP", check_openblas_build, NULL);
    tap_in_child("a callback", check_beside_callback, NULL);
    tap_in_child("the engine", check_engine, NULL);
    tap_in_child("copies", check_copies, NULL);
    return tap_finish();
}
