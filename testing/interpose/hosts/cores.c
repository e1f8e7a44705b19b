/* Where luge's threads run. */
#include "testing/interpose/hosts/scenario.h"

#include <dirent.h>
#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define OPENMP "libgomp.so.1"

static cpu_set_t cpus_of(pid_t thread)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    sched_getaffinity(thread, sizeof cpus, &cpus);
    return cpus;
}

static void require_threads_cover(cpu_set_t expected)
{
    const cpu_set_t before = cpus_of(0);
    work();
    const cpu_set_t after = cpus_of(0);
    REQUIRE(CPU_EQUAL(&before, &after));

    cpu_set_t covered;
    CPU_ZERO(&covered);
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *thread; (thread = readdir(threads));) {
        const pid_t id = (pid_t)strtol(thread->d_name, NULL, 10);
        const cpu_set_t cpus = cpus_of(id);
        if (id > 0 && id != getpid())
            CPU_OR(&covered, &covered, &cpus);
    }
    closedir(threads);
    REQUIRE(CPU_EQUAL(&covered, &expected));
}

static void load_openmp(void)
{
    if (!dlopen(OPENMP, RTLD_NOW))
        skip_scenario("no " OPENMP);
}

static void stay_on_own_cpus(void)
{
    require_threads_cover(cpus_of(0));
}

static void spread_beside_openmp(void)
{
    load_openmp();
    const cpu_set_t own = cpus_of(0);
    REQUIRE(CPU_COUNT(&own) == 1);
    require_threads_cover(cpus_of(getppid()));
}

/* As a runtime does that luge cannot ask. */
static void spread_after_binding(void)
{
    bind_to_one_cpu();
    require_threads_cover(cpus_of(getppid()));
}

static void stay_beside_openmp(void)
{
    load_openmp();
    stay_on_own_cpus();
}

const struct scenario core_scenarios[] = {
    {"one_cpu", "a process that has one CPU stays on it", stay_on_own_cpus, JOB_KINDS,
     .has_one_cpu = true},
    {"openmp", "the engine has all cores although OpenMP has bound the only thread",
     spread_beside_openmp, JOB_KINDS, .environment = {"OMP_PROC_BIND=true", "OMP_PLACES=threads"},
     .preload = OPENMP},
    {"other_openmp", "likewise if the thread was bound after luge had loaded", spread_after_binding,
     JOB_KINDS, .environment = {"OMP_PROC_BIND=true"}},
    {"openmp_one_cpu", "OMP_PROC_BIND does not lead out of the process's CPU set",
     stay_beside_openmp, JOB_KINDS, .environment = {"OMP_PROC_BIND=true"}, .preload = OPENMP,
     .has_one_cpu = true},
    {0},
};
