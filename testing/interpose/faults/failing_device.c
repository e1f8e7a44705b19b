/* Linked into an engine whose k-th call has its k-th operation fail. */
#include "backend/host/backend.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void __real_host_backend_seed(struct backend *, uint64_t);
void __wrap_host_backend_seed(struct backend *, uint64_t);

void __wrap_host_backend_seed(struct backend *backend, uint64_t seed)
{
    static int64_t calls;
    __real_host_backend_seed(backend, seed + (uint64_t)++calls);
    host_backend_fail_at(backend, calls);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
