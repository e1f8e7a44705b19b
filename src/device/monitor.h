/* What all queues of a machine share: whether anything has failed, and who is watching. */
#ifndef LUGE_DEVICE_MONITOR_H
#define LUGE_DEVICE_MONITOR_H
#include "base/status.h"

#include <stdatomic.h>
#include <stdbool.h>

struct monitor {
    _Atomic(enum status) status;     /* the first failure; after it, operations are dropped */
    char detail[STATUS_DETAIL_SIZE]; /* its cause; read it once the queues are idle */
    atomic_bool committed;           /* the caller's arrays on a device were written to */
    atomic_bool saves_energy;        /* threads sleep where they would spin */
    struct trace *trace;             /* null unless a timeline is wanted */

    /* A profiler's named ranges on the calling thread. Null if the back end has none. */
    void (*begin_range)(const char *name);
    void (*end_range)(void);
};

__attribute__((format(printf, 3, 4))) void monitor_fail(struct monitor *, enum status,
                                                        const char *format, ...);

/* Before a write to the caller's arrays on a device. After a failure that write is dropped. */
static inline void monitor_commit(struct monitor *monitor)
{
    if (monitor->status == STATUS_OK)
        monitor->committed = true;
}

static inline void monitor_lacks_memory(struct monitor *monitor)
{
    monitor_fail(monitor, STATUS_NO_MEMORY, "out of host memory");
}

static inline void monitor_lacks_undo(struct monitor *monitor)
{
    monitor_fail(monitor, STATUS_NO_MEMORY, "no host memory for a copy of the input");
}

static inline void monitor_begin_range(const struct monitor *monitor, const char *name)
{
    if (monitor->begin_range)
        monitor->begin_range(name);
}

static inline void monitor_end_range(const struct monitor *monitor)
{
    if (monitor->end_range)
        monitor->end_range();
}
#endif
