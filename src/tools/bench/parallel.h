/* Spreads the benchmark's untimed work over the cores. No thread outlives a call, so none can
 * disturb a timing. */
#ifndef LUGE_TOOLS_BENCH_PARALLEL_H
#define LUGE_TOOLS_BENCH_PARALLEL_H
#include <stdint.h>

/* The CPUs that this process may use. */
int usable_cpus(void);

/* Calls work(job, begin, end) on ranges of at most `step` that together cover [0, count). */
void parallel_for(int64_t count, int64_t step, void (*work)(void *job, int64_t begin, int64_t end),
                  void *job);
#endif
