/* Fork and join. There is no pool: threads that stayed would spin or wake during a timing. */
#ifndef LUGE_TOOLS_MEASURE_PARALLEL_H
#define LUGE_TOOLS_MEASURE_PARALLEL_H
#include <pthread.h>
#include <stdint.h>

/* The CPUs that this process may use. */
int usable_cpus(void);

struct threads {
    pthread_t *thread;
    int64_t count; /* that could be started */
};

struct threads threads_start(int64_t count, void *(*body)(void *), void *argument);
void threads_join(struct threads);

/* Calls work(job, begin, end) on ranges of at most `step` that together cover [0, count). */
void parallel_for(int64_t count, int64_t step, void (*work)(void *job, int64_t begin, int64_t end),
                  void *job);
#endif
