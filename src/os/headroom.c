#include "os/quota.h"

#include <sys/mman.h>

/* OpenBLAS maps 128 MiB for each thread, and tries for ever if it cannot. */
static const int64_t BYTES_PER_THREAD = 256 << 20;

bool headroom_hold(struct headroom *headroom, bool is_starting, int threads)
{
    *headroom = (struct headroom){0};
    if (is_starting && quota_free_memory() < ENGINE_START_BYTES)
        return false;
    const int64_t addresses = quota_free_addresses();
    if (addresses == INT64_MAX)
        return true;
    if (is_starting && addresses / 2 < threads * BYTES_PER_THREAD)
        return false;
    /* Writable, or `ulimit -d` would not count it. No page of it is ever touched. */
    void *memory = mmap(NULL, (size_t)addresses / 2, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED)
        *headroom = (struct headroom){memory, (size_t)addresses / 2};
    return headroom->memory;
}

void headroom_give_back(const struct headroom *headroom)
{
    if (headroom->memory)
        munmap(headroom->memory, headroom->bytes);
}
