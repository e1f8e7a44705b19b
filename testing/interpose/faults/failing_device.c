/* Linked into an engine whose k-th call has its k-th operation fail. */
#include "backend/host/backend.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void __real_host_backend_seed(struct backend_handle *, uint64_t);
void __wrap_host_backend_seed(struct backend_handle *, uint64_t);

void __wrap_host_backend_seed(struct backend_handle *handle, uint64_t seed)
{
    static int64_t calls;
    __real_host_backend_seed(handle, seed + (uint64_t)++calls);
    host_backend_fail_at(handle, calls);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
