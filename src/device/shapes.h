/* How a device's kernels are launched, in one precision. Only a GEMM's design can change a result,
 * and only in its last bits. */
#ifndef LUGE_DEVICE_SHAPES_H
#define LUGE_DEVICE_SHAPES_H
#include "base/view.h"

/* The parameters from which a GEMM kernel is generated. Rows run along C's contiguous dimension.
 * All zero stands for the vendor's GEMM. */
struct gemm_design {
    int block_rows, block_cols; /* of C, for a block of threads */
    int warp_rows, warp_cols;   /* for a warp; a thread has a 32nd of that in registers */
    int depth;                  /* terms in a stage of the pipeline, all unrolled */
    int vector_bytes;           /* in a copy from device memory to shared memory */
    int tensor_depth;           /* terms in a tensor core instruction; 0 for plain arithmetic */
    int stages;                 /* of the pipeline */
    int band;                   /* rows of blocks that go along C together, to share the cache */
};

static inline bool gemm_is_generated(struct gemm_design design)
{
    return design.block_rows > 0;
}

/* GEMMs are classed by their inner size, and by the elements of C. */
enum { GEMM_DEPTHS = 4, GEMM_SIZES = 3, MAX_GEMM_DESIGNS = 1024 };

/* Up to 128, 256 and 512, and beyond. */
static inline int gemm_depth_class(int64_t depth)
{
    return (depth > 128) + (depth > 256) + (depth > 512);
}

/* From 2^21, 2^24 and 2^27 elements. Anything smaller is -1, and always the vendor's. */
static inline int gemm_size_class(int64_t elements)
{
    return (elements >> 21 > 0) + (elements >> 24 > 0) + (elements >> 27 > 0) - 1;
}

/* Members that a warp holds are classed by order: up to 8, 16, 24 and 32. */
enum { BATCH_ORDERS = 4 };

/* The numbers are powers of two within the ranges below. */
struct launch_shapes {
    int copy_tile, copy_warps;     /* a block of so many warps copies or transposes a square tile */
    int swap_threads, swap_cols;   /* in a block that swaps rows, and the columns of each thread */
    int batch_warps[BATCH_ORDERS]; /* in a block, each with 1 to 32 members */
    struct gemm_design gemm[GEMM_DEPTHS][GEMM_SIZES];
    struct gemm_design gemmt; /* for updates of a triangle */

    /* A GEMM whose three sizes are at least this is emulated in fixed point. 0 if none is. */
    int emulation_size;
};

enum {
    LEAST_COPY_TILE = 32,
    MOST_COPY_TILE = 64,
    LEAST_COPY_WARPS = 2,
    MOST_COPY_WARPS = 16,
    LEAST_SWAP_THREADS = 32,
    MOST_SWAP_THREADS = 512,
    LEAST_SWAP_COLS = 1,
    MOST_SWAP_COLS = 8,
    LEAST_BATCH_WARPS = 1,
    MOST_BATCH_WARPS = 4,
};

/* Good on any GPU. */
static inline struct launch_shapes plain_launch_shapes(void)
{
    const struct gemm_design vendors = {0, 0, 0, 0, 0, 0, 0, 0, 0};
    struct launch_shapes shapes = {32, 4, 128, 4, {4, 4, 4, 4}, {{vendors}}, vendors, 0};
    return shapes;
}

enum { POTF2_MAX_COLS = 64, LASYF_MAX_COLS = 65 };
enum { LEAF_MAX_COLS = 64, LEAF_MAX_ROW_BYTES = 512 };

/* A leaf that is taller than the device's registers allow goes a column at a time. */
static inline int64_t leaf_cols(const struct scalar *type, int64_t rows, int64_t most_rows)
{
    return rows > most_rows ? 1 : min64(LEAF_MAX_COLS, LEAF_MAX_ROW_BYTES / (int64_t)type->size);
}

/* As a rule a leaf takes a multiprocessor for every half of the rows that one could hold. */
enum { LEAF_SPREAD = 2 };

/* The most that a device does per second, in loops that do nothing else. Zero if unknown. */
struct device_peaks {
    double flops[PRECISION_COUNT];
    double shared_bytes, cache_bytes, memory_bytes;
};
#endif
