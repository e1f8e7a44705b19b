/* The generated GEMMs, on the current device. */
#ifndef LUGE_BACKEND_CUDA_GEMM_LAUNCH_H
#define LUGE_BACKEND_CUDA_GEMM_LAUNCH_H
#include "backend/cuda/gemm/variant.h"
#include "device/op.h"

#include <cuda_runtime_api.h>

struct gemm_launch {
    const struct gemm_variant *variant;
    struct gemm_arguments arguments;
    int shared_bytes;
};

/* False if the design cannot take this OP_GEMM here. */
bool gemm_prepare(struct gemm_launch *, const struct op *, struct gemm_design);
cudaError_t gemm_launch(cudaStream_t, struct gemm_launch *);

/* As list_gemms in device/backend.h. */
int gemm_list_designs(const struct scalar *, struct gemm_design designs[MAX_GEMM_DESIGNS],
                      int *pruned);
#endif
