/* The CPU time and the memory that the process's limits and control groups allow. */
#ifndef LUGE_OS_QUOTA_H
#define LUGE_OS_QUOTA_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many of so many cores it keeps busy. More threads would only be stopped in turns, while the
 * others spin for them. */
int quota_limit(int cores);

/* The bytes that it can still fill before the machine swaps or a control group kills it. */
int64_t quota_free_memory(void);

/* The bytes that it can still map under `ulimit -v` and `ulimit -d`; INT64_MAX without those. */
int64_t quota_free_addresses(void);

/* What CUDA, cuBLAS and the staging buffers fill as they start. */
enum { ENGINE_START_BYTES = 512 << 20 };

/* Under `ulimit -v` or `ulimit -d`, the addresses that the engine takes are the program's loss, and
 * CUDA keeps them even if it fails to start. So half of the free ones are put out of its reach. */
struct headroom {
    void *memory;
    size_t bytes;
};

/* Before the engine is used. False if it has yet to start, and might leave too little for a LAPACK
 * with that many threads. Give it back either way. */
bool headroom_hold(struct headroom *, bool is_starting, int threads);
void headroom_give_back(const struct headroom *);
#endif
