/* What the benchmark's files that need CUDA share. A function that takes a run returns false after
 * run_stop. */
#ifndef LUGE_TOOLS_BENCH_GPU_CUDA_H
#define LUGE_TOOLS_BENCH_GPU_CUDA_H
#include "tools/bench/implementation.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

/* An error fails the run, but running out of memory only skips it. */
bool cuda_worked(struct run *, cudaError_t, const char *step);
bool cublas_worked(struct run *, cublasStatus_t, const char *step);
bool solver_worked(struct run *, cusolverStatus_t, const char *step);

/* Pins the problem where it lies, which is far quicker than allocating a pinned copy. */
bool pin_problem(struct run *);
void unpin_problem(struct run *); /* if it is pinned */

/* What the implementations need of gpu_space. */
struct gpu_batch {
    cudaStream_t stream;

    /* These belong to the batch that was placed last, and are on the GPU. */
    char *spare;                           /* as large as all its matrices A */
    void *a_table, *b_table, *spare_table; /* pointers to each member's */
};

extern struct gpu_batch gpu_batch;

/* An implementation's `call`, given a function that queues its work on the stream. */
bool call_on_stream(struct run *, bool (*queue_work)(struct run *));
#endif
