/* Binds the process to the CPUs in MOCK_CPUS, such as "0-3", of a machine that hwloc makes up.
 * There the PCI device at address n is beside NUMA node n, and a mock GPU beside its own. */
#include <hwloc.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
int __real_hwloc_get_cpubind(hwloc_topology_t, hwloc_cpuset_t, int flags);
int __wrap_hwloc_get_cpubind(hwloc_topology_t, hwloc_cpuset_t, int flags);

int __wrap_hwloc_get_cpubind(hwloc_topology_t machine, hwloc_cpuset_t set, int flags)
{
    const char *cpus = getenv("MOCK_CPUS");
    return cpus ? hwloc_bitmap_list_sscanf(set, cpus)
                : __real_hwloc_get_cpubind(machine, set, flags);
}

int __wrap_hwloc_linux_read_path_as_cpumask(const char *path, hwloc_bitmap_t set);
int __wrap_hwloc_linux_read_path_as_cpumask(const char *path, hwloc_bitmap_t set)
{
    char *end = NULL;
    const char *gpus = getenv("MOCK_GPUS");
    const long bus = strtol(path + strlen("/sys/bus/pci/devices/0000:"), &end, 16);
    const long number = gpus ? gpus[bus] - '0' : strtol(end + 1, NULL, 16);
    hwloc_topology_t machine = NULL;
    if (hwloc_topology_init(&machine) != 0 || hwloc_topology_load(machine) != 0)
        abort();
    hwloc_obj_t node = hwloc_get_numanode_obj_by_os_index(machine, (unsigned)number);
    const int result = node ? hwloc_bitmap_copy(set, node->cpuset) : -1;
    hwloc_topology_destroy(machine);
    return result;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
