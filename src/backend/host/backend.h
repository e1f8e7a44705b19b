/* Devices made of host memory, so that the real algorithms run where there is no GPU.
 *
 * Operations are put off, then run one at a time in an order that the fences allow and a seed
 * chooses. A missing wait therefore shows as a wrong result under some seed. */
#ifndef LUGE_BACKEND_HOST_BACKEND_H
#define LUGE_BACKEND_HOST_BACKEND_H
#include "device/backend.h"

/* Null if out of memory. */
struct backend *host_backend_open(struct monitor *, int devices);

/* Each handle has a schedule of its own. */
void host_backend_seed(struct backend_handle *, uint64_t seed);

/* For tests: the count-th operation or allocation from now fails. Zero cancels that. */
void host_backend_fail_at(struct backend_handle *, int64_t count);

/* What each operation means, carried out on host memory. */
void host_execute(const struct op *, struct monitor *);
#endif
