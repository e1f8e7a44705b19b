/* CPU quotas, from control groups that are made up, on a machine of 16 cores that is too. */
#include "engine/node.h"
#include "model/offload.h"
#include "testing/support/tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GROUPS "/proc/self/cgroup"
#define TREE "/sys/fs/cgroup"

enum { CORES = 16 };

static const struct example {
    const char *name;
    int cores;
    const char *files[4][2];
} examples[] = {
    {"no control groups", CORES, {{NULL}}},
    {"no quota", CORES, {{GROUPS, "0::/job\n"}, {TREE "/job/cpu.max", "max 100000\n"}}},
    {"an ample quota", CORES, {{GROUPS, "0::/job\n"}, {TREE "/job/cpu.max", "9900000 100000\n"}}},
    {"a container's", 3, {{GROUPS, "0::/\n"}, {TREE "/cpu.max", "250000 100000\n"}}},
    {"a parent's, which is less",
     2,
     {{GROUPS, "0::/a:b/c\n"},
      {TREE "/a:b/c/cpu.max", "400000 100000\n"},
      {TREE "/a:b/cpu.max", "100000 50000\n"}}},
    {"version 1",
     4,
     {{GROUPS, "3:cpuset:/other\n2:cpuacct,cpu:/job\n0::/\n"},
      {TREE "/cpu/job/cpu.cfs_quota_us", "400000\n"},
      {TREE "/cpu/job/cpu.cfs_period_us", "100000\n"},
      {TREE "/cpu/cpu.cfs_quota_us", "-1\n"}}},
    {"nonsense", CORES, {{GROUPS, "\n:\nwhat\n0::job"}, {TREE "job/cpu.max", "1 0"}}},
    {"a tenth of a core", 1, {{GROUPS, "0::/job\n"}, {TREE "/job/cpu.max", "10000 100000\n"}}},
};
static const struct example *example;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
FILE *__wrap_fopen(const char *path, const char *mode);
FILE *__wrap_fopen(const char *path, const char *mode)
{
    for (int f = 0; f < 4 && example->files[f][0]; f++)
        if (strcmp(path, example->files[f][0]) == 0)
            return fmemopen((char *)example->files[f][1], strlen(example->files[f][1]), mode);
    return NULL;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int main(void)
{
    setenv("HWLOC_SYNTHETIC", "core:16 pu:1", true);
    const struct node node = {.topology = topology_open()};
    for (example = examples; example < examples + sizeof examples / sizeof *examples; example++) {
        const int threads = node_threads(&node, &(struct settings){0}, 0);
        tap_check(threads == example->cores && offload_rates_assumed().cores <= example->cores,
                  "%s: %d threads", example->name, threads);
    }
    example--;
    tap_check(node_threads(&node, &(struct settings){.threads = 5}, 0) == 5,
              "LUGE_THREADS prevails");
    topology_close(node.topology);
    return tap_finish();
}
