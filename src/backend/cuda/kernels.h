/* Launchers of our own kernels, on the current device. Each takes the operations of its name. */
#ifndef LUGE_BACKEND_CUDA_KERNELS_H
#define LUGE_BACKEND_CUDA_KERNELS_H
#include "base/bounds.h"
#include "device/op.h"
#include "device/shapes.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { KERNEL_TRSM_ROWS = 128, KERNEL_SCRATCH_BYTES = 8 * MAX_BLOCK };

enum {
    LEAF_BLOCK_ROWS = 2048,   /* the most that one multiprocessor takes */
    LEAF_CLUSTER_KERNELS = 4, /* with so many rows for each thread, or fewer */
    LEAF_MAX_BLOCKS = 160,
    LEAF_MAILBOX_BYTES = 40 << 10,
};

/* What a stream's leaves keep between them. */
struct leaf_state {
    int max_blocks;     /* that are resident at once */
    void *mailboxes;    /* LEAF_MAILBOX_BYTES on the device */
    unsigned *arrivals; /* on the device; 0 between kernels */
    /* The most in a cluster; -1 if there are none, 0 if unknown. */
    int cluster_blocks[PRECISION_COUNT][LEAF_CLUSTER_KERNELS];
    unsigned stamps_used;  /* 0 at first */
    volatile int *gave_up; /* in pinned memory: set if a leaf's blocks lost touch with each other */
};

/* Fails if the build has no code for the device. */
cudaError_t kernels_can_run(void);

/* The same without starting a context, from the compute capability. */
bool architectures_cover(int major, int minor);

/* The most that the device can do. Overwrites the memory, which should be several times the cache.
 */
cudaError_t peaks_measure(void *memory, int64_t bytes, struct device_peaks *);

cudaError_t launch_lacpy(cudaStream_t, const struct op *, const struct launch_shapes *);
cudaError_t launch_elementwise(cudaStream_t, const struct op *);
cudaError_t launch_norm(cudaStream_t, const struct op *);
cudaError_t launch_laswp(cudaStream_t, const struct op *, const struct launch_shapes *,
                         void *scratch);
cudaError_t launch_trsm(cudaStream_t, const struct op *);
cudaError_t launch_getf2(cudaStream_t, const struct op *, struct leaf_state *, void *scratch);
cudaError_t launch_potf2(cudaStream_t, const struct op *, unsigned *arrivals);
cudaError_t launch_lasyf(cudaStream_t, const struct op *, int max_blocks, void *scratch);
cudaError_t launch_syconv(cudaStream_t, const struct op *);
cudaError_t launch_divide_by_d(cudaStream_t, const struct op *);

/* getf2's parts. Each precision has a file, since CUDA unpacks a whole file for one kernel. */
typedef cudaError_t leaf_launcher(cudaStream_t, const struct op *, struct leaf_state *);
leaf_launcher launch_sgetf2, launch_dgetf2, launch_cgetf2, launch_zgetf2;
cudaError_t launch_tall_column(cudaStream_t, const struct op *, void *scratch);

/* Any batch that queue_batch takes. One that suits the pipeline needs no scratch. */
cudaError_t launch_batch(cudaStream_t, const struct call *, const struct launch_shapes *,
                         void *scratch);

/* Its parts, each for members that are not empty, and few enough for one grid. */
cudaError_t launch_warp_factor(cudaStream_t, const struct call *, const struct launch_shapes *);
cudaError_t launch_warp_invert(cudaStream_t, const struct call *, const struct launch_shapes *);
cudaError_t launch_warp_solve(cudaStream_t, const struct call *, const struct launch_shapes *);
cudaError_t launch_warp_potrf(cudaStream_t, const struct call *, const struct launch_shapes *);
cudaError_t launch_block_potrf(cudaStream_t, const struct call *);
cudaError_t launch_block_factor(cudaStream_t, const struct call *);
cudaError_t launch_block_full(cudaStream_t, const struct call *);
cudaError_t launch_block_invert(cudaStream_t, const struct call *);
cudaError_t launch_block_solve(cudaStream_t, const struct call *);

/* The first member alone. */
cudaError_t launch_gpu_full(cudaStream_t, const struct call *, void *scratch);

#ifdef __cplusplus
}
#endif
#endif
