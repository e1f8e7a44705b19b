/* For tests that use CUDA themselves, as a program would. */
#ifndef LUGE_TESTING_SUPPORT_CUDA_PROGRAM_H
#define LUGE_TESTING_SUPPORT_CUDA_PROGRAM_H
#include <cuda_runtime_api.h>
#include <stdbool.h>

/* Ends the test after a failure of its own use of CUDA. */
void require_cuda(cudaError_t error);

/* Delays whatever is queued on the stream next. */
void hold_up_stream(cudaStream_t stream);

/* Reports to expect() a change that `call` makes to its thread's CUDA state. A new thread is one
 * that has never used CUDA. */
void call_as_guest(void (*call)(void *), void *argument, bool from_new_thread);
#endif
