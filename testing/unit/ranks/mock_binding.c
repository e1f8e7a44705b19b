/* Binds the process to the CPUs in MOCK_CPUS, such as "0-3", of a machine that hwloc makes up. */
#include <hwloc.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
int __real_hwloc_get_cpubind(hwloc_topology_t, hwloc_cpuset_t, int flags);
int __wrap_hwloc_get_cpubind(hwloc_topology_t, hwloc_cpuset_t, int flags);

int __wrap_hwloc_get_cpubind(hwloc_topology_t machine, hwloc_cpuset_t set, int flags)
{
    const char *cpus = getenv("MOCK_CPUS");
    return cpus ? hwloc_bitmap_list_sscanf(set, cpus)
                : __real_hwloc_get_cpubind(machine, set, flags);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
