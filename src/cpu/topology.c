#include "cpu/topology.h"

#include "base/settings.h"
#include "cpu/cores.h"

#include <hwloc.h>
#include <limits.h>
#include <stdlib.h>

struct topology {
    hwloc_topology_t machine;
};

/* OpenMP's team may not exist yet, and then no thread has the other cores. */
static void add_cores_of_openmp(hwloc_bitmap_t allowed)
{
    struct cores cores;
    if (!cores_of_program(&cores) || !cores.is_bound)
        return;
    for (unsigned cpu = 0; cpu < CHAR_BIT * sizeof cores.mask; cpu++)
        if (CPU_ISSET_S(cpu, sizeof cores.mask, cores.mask))
            hwloc_bitmap_set(allowed, cpu);
}

/* The binding of the whole process, not this thread's: OpenMP may have pinned the caller. */
static void keep_allowed_cores(hwloc_topology_t machine)
{
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    if (allowed && hwloc_get_cpubind(machine, allowed, HWLOC_CPUBIND_PROCESS) == 0) {
        add_cores_of_openmp(allowed);
        hwloc_topology_restrict(machine, allowed, 0);
    }
    hwloc_bitmap_free(allowed);
}

struct topology *topology_open(void)
{
    struct topology *topology = malloc(sizeof *topology);
    if (!topology || hwloc_topology_init(&topology->machine) != 0) {
        free(topology);
        return NULL;
    }
#if HWLOC_API_VERSION >= 0x20500
    /* Or discovery would run this thread on every core in turn, other jobs' cores included. */
    (void)hwloc_topology_set_flags(topology->machine, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
#endif
    if (hwloc_topology_load(topology->machine) != 0) {
        topology_close(topology);
        return NULL;
    }
    keep_allowed_cores(topology->machine);
    return topology;
}

void topology_close(struct topology *topology)
{
    if (topology)
        hwloc_topology_destroy(topology->machine);
    free(topology);
}

int topology_cores(const struct topology *topology)
{
    const int depth = hwloc_get_type_or_below_depth(topology->machine, HWLOC_OBJ_CORE);
    return (int)hwloc_get_nbobjs_by_depth(topology->machine, depth);
}

const char *topology_cpu_model(const struct topology *topology)
{
    /* hwloc hangs it on the package, or on the machine if it sees none. */
    hwloc_obj_t package = hwloc_get_obj_by_type(topology->machine, HWLOC_OBJ_PACKAGE, 0);
    const char *model = hwloc_obj_get_info_by_name(
        package ? package : hwloc_get_root_obj(topology->machine), "CPUModel");
    return model ? model : "unknown";
}

bool topology_cpus(const struct topology *topology, struct cores *cores)
{
    const hwloc_const_cpuset_t own = hwloc_topology_get_topology_cpuset(topology->machine);
    *cores = (struct cores){0};
    for (int cpu = hwloc_bitmap_first(own); cpu >= 0; cpu = hwloc_bitmap_next(own, cpu))
        CPU_SET_S((size_t)cpu, sizeof cores->mask, cores->mask);
    return hwloc_topology_is_thissystem(topology->machine);
}

/* The caller frees the set, which may be null. */
static hwloc_cpuset_t share_of(const struct topology *topology, int thread, int threads)
{
    hwloc_obj_t root = hwloc_get_root_obj(topology->machine);
    hwloc_cpuset_t shares[MAX_THREADS] = {0};
    const int depth = hwloc_get_type_or_below_depth(topology->machine, HWLOC_OBJ_CORE);
    hwloc_distrib(topology->machine, &root, 1, shares, (unsigned)threads, depth, 0);
    for (int other = 0; other < threads; other++)
        if (other != thread)
            hwloc_bitmap_free(shares[other]);
    return shares[thread];
}

void topology_bind(const struct topology *topology, int thread, int threads)
{
    hwloc_cpuset_t share = share_of(topology, thread, threads);
    if (share)
        hwloc_set_cpubind(topology->machine, share, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(share);
}

bool topology_is_near(const struct topology *topology, int thread, int threads, int numa_node)
{
    hwloc_obj_t node = hwloc_get_numanode_obj_by_os_index(topology->machine, (unsigned)numa_node);
    if (numa_node < 0 || !node)
        return true;
    hwloc_cpuset_t share = share_of(topology, thread, threads);
    const bool near = share && hwloc_bitmap_intersects(share, node->cpuset);
    hwloc_bitmap_free(share);
    return near;
}
