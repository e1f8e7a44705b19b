/* The GEMM kernels that this build has generated. */
#ifndef LUGE_BACKEND_CUDA_GEMM_VARIANT_H
#define LUGE_BACKEND_CUDA_GEMM_VARIANT_H
#include "device/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { LEAST_STAGES = 2, MOST_STAGES = 5 };

/* C := C - A B^T. Every column starts at a multiple of 16 bytes. */
struct gemm_arguments {
    void *c;
    const void *a, *b;
    int64_t ldc, lda, ldb;
    int rows, cols, terms;
    int stages, band;
};

struct gemm_variant {
    struct gemm_design design; /* without the stages and the band, which a launch chooses */
    int threads, stage_bytes;
    int sum_bytes; /* of shared memory, however few the stages, from compute capability 9.0 */
    void (*kernel)(struct gemm_arguments);
};

/* Each list ends with a null kernel. */
extern const struct gemm_variant single_variants[], double_variants[], single_complex_variants[],
    double_complex_variants[];

#ifdef __cplusplus
}
#endif
#endif
