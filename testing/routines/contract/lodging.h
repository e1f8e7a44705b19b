/* A route on which each array of a call is first moved to malloc, pinned or device memory. There it
 * has an odd leading dimension, no more than its elements' alignment, and NaN all around. */
#ifndef LUGE_TESTING_ROUTINES_CONTRACT_LODGING_H
#define LUGE_TESTING_ROUTINES_CONTRACT_LODGING_H
#include "testing/support/trial.h"

#include <cuda_runtime_api.h>

enum { LODGING_LARGEST_ORDER = 720 };

struct places {
    enum memory_kind a, b, pivots;
};

struct lodged_route {
    struct route route; /* its detour is lodge_and_call */
    struct places places;
    bool is_late; /* device arrays are still to be written, on `stream`, when the call is made */
    cudaStream_t stream;
    bool from_new_thread; /* one that has never used CUDA */
};

/* Takes memory of each kind, on GPU 0, for the rest of the process. */
void lodging_open(void);

/* `route` is that of a lodged_route. Copies all arrays back, and reports to expect() a write
 * outside them, or a change to the calling thread's CUDA state. */
int lodge_and_call(const struct route *route, luge_context *context, const struct call *call);

/* Reports to expect() a change that `call` makes to its thread's CUDA state. */
void call_as_guest(void (*call)(void *), void *argument, bool from_new_thread);

/* Delays whatever is queued on the stream next. */
void hold_up_stream(cudaStream_t stream);

/* A phrase for the name of a test. The next call overwrites it. */
const char *places_name(struct places places);

/* Ends the test after a failure of its own use of CUDA. */
void require_cuda(cudaError_t error);
#endif
