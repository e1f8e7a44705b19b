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
    enum uplo uplo; /* blocks wholly outside this part of C do nothing */
};

#ifdef __CUDACC__
#define ON_HOST_AND_DEVICE __host__ __device__
#else
#define ON_HOST_AND_DEVICE
#endif

/* The blocks that are launched for the band that begins with row of blocks `top`. */
struct gemm_band {
    int height, left, blocks;
};

ON_HOST_AND_DEVICE static inline struct gemm_band
gemm_band_at(const struct gemm_arguments *p, int top, int block_rows, int block_cols)
{
    const int below = (p->rows - 1) / block_rows + 1 - top;
    const int height = below < p->band ? below : p->band, bottom = (top + height) * block_rows;
    const int cols = p->uplo == UPLO_LOWER && bottom < p->cols ? bottom : p->cols;
    const int left = p->uplo == UPLO_UPPER ? top * block_rows / block_cols : 0;
    const struct gemm_band band = {height, left, height * ((cols - 1) / block_cols + 1 - left)};
    return band;
}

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
