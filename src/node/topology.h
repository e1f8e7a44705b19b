/* The cores that this process may use, and where the engine's threads go on them. */
#ifndef LUGE_NODE_TOPOLOGY_H
#define LUGE_NODE_TOPOLOGY_H
#include "node/rank_placement.h"
#include "os/thread.h"

#include <stdint.h>

struct topology;

/* Null if hwloc cannot describe the machine. In a program that has another hwloc, neither is
 * called: each CPU then counts as a core, all are near, and every thread is bound to all. */
struct topology *topology_open(void);
void topology_close(struct topology *);

/* Ranks that have the same CPU set each get a part of its cores. */
int topology_cores(const struct topology *);

/* Lasts as long as the topology. */
const char *topology_cpu_model(const struct topology *);

/* Their CPUs. False if hwloc was told to describe another machine than this one. */
bool topology_cpus(const struct topology *, struct cores *);

/* Binds the calling thread to its part of the cores, as one of `threads` spread evenly. */
void topology_bind(const struct topology *, int thread, int threads);

/* Whether that part has a core beside the PCI device (see struct device_facts). Every thread is
 * near one whose place is unknown. */
bool topology_is_near(const struct topology *, int thread, int threads, int64_t address);

/* Where the launcher has bound this rank, and where a PCI device's cores begin among the
 * launcher's. Both are zero for a lone process. */
struct binding topology_binding(const struct topology *);
int topology_first_core(const struct topology *, int64_t address);
#endif
