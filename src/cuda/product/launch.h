/* The generated GEMMs, on the current device. */
#ifndef LUGE_CUDA_PRODUCT_LAUNCH_H
#define LUGE_CUDA_PRODUCT_LAUNCH_H
#include "cuda/product/variant.h"
#include "device/op.h"

#include <cuda_runtime_api.h>

struct product_launch {
    const struct product_variant *variant;
    struct product product;
    int shared_bytes;
};

/* False if the design cannot take this OP_SUBTRACT_PRODUCT here. */
bool product_prepare(struct product_launch *, const struct op *, struct gemm_design);
cudaError_t product_launch(cudaStream_t, struct product_launch *);

/* As list_gemms in device/backend.h. */
int product_list_designs(const struct scalar *, struct gemm_design designs[MAX_GEMM_DESIGNS],
                         int *pruned);
#endif
