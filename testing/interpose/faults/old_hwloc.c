/* Preloaded, it stands for the hwloc 1 of a program that never calls it. */
#include <stdio.h>
#include <stdlib.h>

#define TRAP(name)                                                                                 \
    __attribute__((visibility("default"))) void name(void);                                        \
    void name(void)                                                                                \
    {                                                                                              \
        fputs("the program's " #name " was called\n", stderr);                                     \
        abort();                                                                                   \
    }

TRAP(hwloc_topology_init)
TRAP(hwloc_topology_destroy)
TRAP(hwloc_topology_get_topology_cpuset)
TRAP(hwloc_topology_is_thissystem)
TRAP(hwloc_bitmap_alloc)
TRAP(hwloc_bitmap_free)
TRAP(hwloc_get_type_depth)
TRAP(hwloc_get_obj_by_depth)
TRAP(hwloc_set_cpubind)
