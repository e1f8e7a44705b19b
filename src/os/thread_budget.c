#include "os/thread_budget.h"

#include "base/view.h"
#include "os/descriptors.h"
#include "os/quota.h"
#include "os/rank.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int count_of(const struct cores *cores)
{
    return CPU_COUNT_S(sizeof cores->mask, cores->mask);
}

/* A launcher starts a process group for its ranks, which wrapper scripts stay in. 0 if unknown. */
static pid_t find_launcher(void)
{
    char text[128]; /* "pid (name) state parent ...", where the name may hold anything */
    snprintf(text, sizeof text, "/proc/%d/stat", (int)getpgrp());
    FILE *file = fopen(text, "rec");
    if (!file)
        return 0;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *rest = strrchr(text, ')');
    return rest && strlen(rest) > strlen(") S") ? (pid_t)strtol(rest + strlen(") S"), NULL, 10) : 0;
}

struct cores launchers_cores(const struct cores *own)
{
    RESERVE_STANDARD_DESCRIPTORS();
    const size_t size = sizeof own->mask;
    const pid_t launcher = find_launcher();
    struct cores cores = {0}, both = {0};
    if (launcher > 0 && sched_getaffinity(launcher, size, cores.mask) == 0) {
        CPU_AND_S(size, both.mask, cores.mask, own->mask);
        if (count_of(&both) == count_of(own))
            return cores;
    }
    cores = *own;
    for (long cpu = sysconf(_SC_NPROCESSORS_ONLN) - 1; cpu >= 0; cpu--)
        CPU_SET_S((size_t)cpu, size, cores.mask);
    return cores;
}

/* To the nearest, since a launcher that splits the cores unevenly gives some ranks one more. */
int ranks_sharing_cores(int own, int launchers)
{
    return (int)max64(1, (2 * rank_of_process()->locals * own + launchers) / (2 * launchers));
}

int threads_within_quota(int cores)
{
    RESERVE_STANDARD_DESCRIPTORS();
    const int ranks = rank_of_process()->locals;
    return (int)max64(1, quota_limit(cores * ranks) / ranks);
}

struct thread_budget thread_budget_of_process(void)
{
    struct thread_budget budget = {.cpus = 1, .ranks_on_cores = 1};
    struct cores own;
    if (cores_of_program(&own)) {
        budget.cpus = count_of(&own);
        if (rank_of_process()->locals > 1) {
            const struct cores launchers = launchers_cores(&own);
            budget.ranks_on_cores = ranks_sharing_cores(budget.cpus, count_of(&launchers));
        }
    }
    budget.threads = threads_within_quota(budget.cpus / budget.ranks_on_cores);
    return budget;
}
