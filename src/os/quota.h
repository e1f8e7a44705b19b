/* The CPU time and the memory that the process's limits and control groups allow. */
#ifndef LUGE_OS_QUOTA_H
#define LUGE_OS_QUOTA_H
#include <stdint.h>

/* How many of so many cores it keeps busy. More threads would only be stopped in turns, while the
 * others spin for them. */
int quota_limit(int cores);

/* The bytes that it can still fill before the machine swaps or a control group kills it. */
int64_t quota_free_memory(void);

/* The bytes that it can still map under `ulimit -v` and `ulimit -d`; INT64_MAX without those. */
int64_t quota_free_addresses(void);
#endif
