/* Finds the most memory in use over a stretch of time, by asking the driver and the kernel every
 * few milliseconds. It takes nothing on luge's word. */
#ifndef LUGE_TOOLS_BENCH_MEMORY_WATCH_H
#define LUGE_TOOLS_BENCH_MEMORY_WATCH_H
#include <pthread.h>
#include <stdatomic.h>

/* Bytes, or NaN where unknown. */
struct memory_use {
    double device, host;
};

struct memory_watch {
    pthread_t thread;
    atomic_bool is_over;
    struct memory_use peak; /* the thread's, until it is joined */
};

void memory_watch_start(struct memory_watch *watch);
struct memory_use memory_watch_stop(struct memory_watch *watch);
#endif
