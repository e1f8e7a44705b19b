#include "backend/cuda/pinned.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* It lies just before the memory. */
struct mapping {
    char *begin;
    size_t bytes;
};

/* A forked child gets none of it, so the parent's pages are never copied from under a transfer. */
cudaError_t pinned_allocate(void **memory, size_t bytes)
{
    const size_t mapped = bytes + HUGE_PAGE_BYTES;
    char *begin = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (begin == MAP_FAILED)
        return cudaErrorMemoryAllocation;
    char *aligned = begin + HUGE_PAGE_BYTES - (uintptr_t)begin % HUGE_PAGE_BYTES;
    madvise(begin, mapped, MADV_DONTFORK);
    madvise(aligned, bytes, MADV_HUGEPAGE);
    ((struct mapping *)aligned)[-1] = (struct mapping){begin, mapped};
    const cudaError_t error =
        cudaHostRegister(memset(aligned, 0, bytes), bytes, cudaHostRegisterPortable);
    if (error == cudaSuccess)
        *memory = aligned;
    else
        pinned_unmap(aligned);
    return error;
}

void pinned_unmap(void *memory)
{
    const struct mapping mapping = ((struct mapping *)memory)[-1];
    munmap(mapping.begin, mapping.bytes);
}
