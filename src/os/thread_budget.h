/* How many threads the process may keep busy, beside the other ranks of its node. */
#ifndef LUGE_OS_THREAD_BUDGET_H
#define LUGE_OS_THREAD_BUDGET_H
#include "os/thread.h"

struct thread_budget {
    int cpus;           /* in the process's set */
    int ranks_on_cores; /* ranks that have that set, this one included */
    int threads;
};

/* Without hwloc, so a hardware thread counts as a core. */
struct thread_budget thread_budget_of_process(void);

/* The CPUs that the launcher had to give to the node's ranks, of which this one got `own`. */
struct cores launchers_cores(const struct cores *own);

/* How many ranks have the same `own` of the launcher's cores, if all were bound alike. */
int ranks_sharing_cores(int own, int launchers);

/* The threads for so many cores, within the rank's part of any quota. */
int threads_within_quota(int cores);
#endif
