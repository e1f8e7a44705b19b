/* Where threads go, on machines that hwloc makes up. */
#include "node/topology.h"
#include "testing/support/tap.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(concurrency-mt-unsafe): one thread */
static struct topology *open_synthetic(const char *description, bool binds)
{
    setenv("HWLOC_SYNTHETIC", description, true);
    setenv("HWLOC_THISSYSTEM", binds ? "1" : "0", true);
    struct topology *topology = topology_open();
    if (!topology)
        abort();
    return topology;
}
/* NOLINTEND(concurrency-mt-unsafe) */

static bool splits_in_halves(const struct topology *topology, int threads)
{
    bool splits = true;
    for (int thread = 0; thread < threads; thread++)
        for (int node = 0; node < 2; node++)
            splits = splits && topology_is_near(topology, thread, threads, node) ==
                                   (thread / (threads / 2) == node);
    return splits;
}

static void check_nearness(const void *unused)
{
    (void)unused;
    struct topology *topology = open_synthetic("pack:2 [numa] core:4 pu:2", false);
    tap_check(topology_cores(topology) == 8, "cores are counted, not their hardware threads");
    for (int threads = 2; threads <= 32; threads *= 2)
        tap_check(splits_in_halves(topology, threads), "%d threads: half are near each socket",
                  threads);
    tap_check(topology_is_near(topology, 0, 1, 0) && topology_is_near(topology, 0, 1, 1),
              "a lone thread is near both");
    tap_check(topology_is_near(topology, 7, 8, -1) && topology_is_near(topology, 0, 8, 5),
              "an unknown node is near every thread");
    topology_close(topology);
}

static bool runs_only_on(int cpu)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 && CPU_COUNT(&set) == 1 &&
           CPU_ISSET(cpu, &set);
}

/* Two of the real CPUs play a socket each. */
static void check_binding(const void *unused)
{
    (void)unused;
    cpu_set_t allowed;
    int cpu[2], found = 0;
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (int c = 0; c < CPU_SETSIZE && found < 2; c++)
        if (CPU_ISSET(c, &allowed))
            cpu[found++] = c;
    if (found < 2) {
        tap_skip("binding", "needs two CPUs");
        return;
    }
    char machine[64];
    snprintf(machine, sizeof machine, "pack:2 [numa] core:1 pu:1(indexes=%d,%d)", cpu[0], cpu[1]);
    struct topology *topology = open_synthetic(machine, true);
    for (int thread = 0; thread < 2; thread++) {
        topology_bind(topology, thread, 2);
        tap_check(runs_only_on(cpu[thread]), "thread %d is bound to its socket", thread);
    }
    topology_close(topology);

    /* Libraries may have started threads of their own, but a forked child has only this one. */
    topology = open_synthetic(machine, true);
    topology_bind(topology, 0, 2);
    tap_check(topology_cores(topology) == 1 && runs_only_on(cpu[1]),
              "a process that is confined to one socket stays there");
    topology_close(topology);
}

int main(void)
{
    tap_in_child("nearness", check_nearness, NULL);
    tap_in_child("binding", check_binding, NULL);
    return tap_finish();
}
