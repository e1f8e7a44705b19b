/* Ranks on machines that hwloc makes up: their cores, and what they learn of their binding. */
#include "engine/node.h"
#include "os/thread_limit.h"
#include "testing/support/tap.h"
#include "testing/unit/ranks/ranks_test.h"

#include <stdio.h>
#include <stdlib.h>

#define TWO_SOCKETS "pack:2 [numa] core:8 pu:2"
#define FOUR_NODES "pack:2 group:2 [numa] core:4 pu:2"
#define RANK(local, locals) "MPI_LOCALRANKID=" #local " MPI_LOCALNRANKS=" #locals

/* "first-last CPU, threads, domains x cores, first core + cores, where NUMA node 1 begins" */
static const char *const examples[][3] = {
    {TWO_SOCKETS, "", "0-31 16 0x0 0+0 0"},
    {TWO_SOCKETS, "OMP_NUM_THREADS=4,2", "0-31 4 0x0 0+0 0"},
    {TWO_SOCKETS, "OMP_NUM_THREADS=64 MOCK_CPUS=4-9", "4-9 3 0x0 0+0 0"},
    {TWO_SOCKETS, RANK(0, 4), "0-7 4 2x8 0+16 8"},
    {TWO_SOCKETS, RANK(3, 4), "24-31 4 2x8 0+16 8"},
    {TWO_SOCKETS, RANK(1, 3) " OMP_NUM_THREADS=2", "10-19 2 2x8 0+16 8"},
    {TWO_SOCKETS, RANK(39, 40), "30-31 1 2x8 0+16 8"},
    {TWO_SOCKETS, RANK(0, 4) " MOCK_CPUS=0-15", "0-7 4 2x8 0+8 8"},
    {TWO_SOCKETS, RANK(1, 4) " MOCK_CPUS=16-31", "16-23 4 2x8 8+8 8"},
    {TWO_SOCKETS, RANK(2, 4) " MOCK_CPUS=0-15", "8-15 4 2x8 0+8 8"},
    {TWO_SOCKETS, RANK(3, 4) " MOCK_CPUS=16-31", "24-31 4 2x8 8+8 8"},
    {TWO_SOCKETS, RANK(1, 3) " MOCK_CPUS=10-21", "10-21 6 2x8 5+6 8"},
    {TWO_SOCKETS, RANK(2, 4) " MOCK_CPUS=4-5", "4-5 1 2x8 2+1 8"},
    {TWO_SOCKETS, RANK(2, 4) " MOCK_CPUS=2", "2-2 1 0x0 0+0 8"},
    {TWO_SOCKETS, RANK(0, 2) " MOCK_CPUS=0-1,16-17", "0-17 2 0x0 0+0 8"},
    {TWO_SOCKETS, RANK(1, 2) " MOCK_QUOTA=6", "16-31 3 2x8 0+16 8"},
    {FOUR_NODES, RANK(1, 4) " MOCK_CPUS=16-23", "16-23 4 2x8 8+4 4"},
    {FOUR_NODES, RANK(5, 8) " MOCK_CPUS=8-15", "12-15 2 4x4 4+4 4"},
};

static void check_example(const void *argument)
{
    const char *const *example = argument;
    setenv("HWLOC_SYNTHETIC", example[0], true);
    set_variables(example[1]);
    const struct node node = {.topology = topology_open()};
    struct cores cores;
    topology_cpus(node.topology, &cores);
    int first = -1, last = -1;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, cores.mask)) {
            first = first < 0 ? cpu : first;
            last = cpu;
        }
    const struct binding binding = topology_binding(node.topology);
    char found[64];
    snprintf(found, sizeof found, "%d-%d %d %dx%d %d+%d %d", first, last,
             node_threads(&node, &(struct settings){0}, thread_limit().threads), binding.domains,
             binding.domain_cores, binding.first, binding.cores,
             topology_first_core(node.topology, 1));
    if (!tap_check(strcmp(found, example[2]) == 0, "with '%s': %s", example[1], example[2]))
        tap_note("found %s", found);
    topology_close(node.topology);
}

/* The second of two has the second socket, and goes beyond it only if it is told to. */
static void check_threads(const void *unused)
{
    (void)unused;
    setenv("HWLOC_SYNTHETIC", TWO_SOCKETS, true);
    set_variables(RANK(1, 2));
    struct topology *topology = topology_open();
    bool stays = true;
    for (int thread = 0; thread < 8; thread++)
        stays &= !topology_is_near(topology, thread, 8, 0);
    tap_check(stays, "an unbound rank's threads are bound to its part of the cores");
    tap_check(topology_is_near(topology, 0, 16, 0), "unless it has been given more threads");
    topology_close(topology);
}

/* The machine's own quota would lower the counts. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name */
int __wrap_quota_limit(int cores);
int __wrap_quota_limit(int cores)
{
    const char *quota = getenv("MOCK_QUOTA");
    return quota ? (int)min64(cores, strtol(quota, NULL, 10)) : cores;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void test_machines(void)
{
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++)
        tap_in_child("a made-up machine", check_example, examples[i]);
    tap_in_child("threads", check_threads, NULL);
}
