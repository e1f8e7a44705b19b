#include "cpu/ration.h"

#include "base/descriptors.h"
#include "base/rank.h"
#include "base/view.h"
#include "cpu/quota.h"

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

struct cores ration_launchers_cores(const struct cores *own)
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
int ration_sharers(int own, int launchers)
{
    return (int)max64(1, (2 * rank_of_process()->locals * own + launchers) / (2 * launchers));
}

int ration_threads(int cores)
{
    RESERVE_STANDARD_DESCRIPTORS();
    const int ranks = rank_of_process()->locals;
    return (int)max64(1, quota_limit(cores * ranks) / ranks);
}

struct ration ration_of_process(void)
{
    struct ration ration = {.cpus = 1, .sharers = 1};
    struct cores own;
    if (cores_of_program(&own)) {
        ration.cpus = count_of(&own);
        if (rank_of_process()->locals > 1) {
            const struct cores launchers = ration_launchers_cores(&own);
            ration.sharers = ration_sharers(ration.cpus, count_of(&launchers));
        }
    }
    ration.threads = ration_threads(ration.cpus / ration.sharers);
    return ration;
}
