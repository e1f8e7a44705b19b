/* How many threads the process may keep busy, beside the other ranks of its node. */
#ifndef LUGE_CPU_RATION_H
#define LUGE_CPU_RATION_H
#include "cpu/cores.h"

struct ration {
    int cpus;    /* in the process's set */
    int sharers; /* ranks that have that set, this one included */
    int threads;
};

/* Without hwloc, so a hardware thread counts as a core. */
struct ration ration_of_process(void);

/* The CPUs that the launcher had to give to the node's ranks, of which this one got `own`. */
struct cores ration_launchers_cores(const struct cores *own);

/* How many ranks have the same `own` of the launcher's cores, if all were bound alike. */
int ration_sharers(int own, int launchers);

/* The threads for so many cores, within the rank's part of any quota. */
int ration_threads(int cores);
#endif
