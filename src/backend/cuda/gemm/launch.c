#include "backend/cuda/gemm/launch.h"

#include <string.h>

enum {
    MOST_BAND = 32,
    LEAST_ARCHITECTURE = 80, /* with background copies and FP64 tensor instructions */
    MOST_SPILLED_BYTES = 256,
    MOST_EXTENT = 1 << 30,
};

static const struct gemm_variant *variants_for(const struct scalar *type)
{
    if (type->components == 1)
        return type->is_double ? double_variants : single_variants;
    return type->is_double ? double_complex_variants : single_complex_variants;
}

static const struct gemm_variant *variant_of(const struct scalar *type, struct gemm_design design)
{
    design.stages = design.band = 0;
    for (const struct gemm_variant *variant = variants_for(type); variant->kernel; variant++)
        if (memcmp(&variant->design, &design, sizeof design) == 0)
            return variant;
    return NULL;
}

static int sum_bytes(const struct gemm_variant *variant, const struct cudaFuncAttributes *kernel)
{
    return kernel->ptxVersion >= 90 ? variant->sum_bytes : 0;
}

/* How many stages the device has room for. The kernel is always allowed them all, so that threads
 * launching it at once cannot take away what another needs. */
static int allow_stages(const struct gemm_variant *variant, struct cudaFuncAttributes *kernel)
{
    int device = 0, room = 0;
    const bool runs =
        cudaGetDevice(&device) == cudaSuccess &&
        cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, device) ==
            cudaSuccess &&
        cudaFuncGetAttributes(kernel, variant->kernel) == cudaSuccess &&
        kernel->ptxVersion >= LEAST_ARCHITECTURE && sum_bytes(variant, kernel) <= room &&
        (kernel->maxDynamicSharedSizeBytes == room ||
         cudaFuncSetAttribute(variant->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room) ==
             cudaSuccess);
    cudaGetLastError();
    return runs ? (int)min64(MOST_STAGES, room / variant->stage_bytes) : 0;
}

static bool suits(struct view a)
{
    const uintptr_t bits = (uintptr_t)a.data | (uintptr_t)a.ld * a.type->size;
    return !a.by_rows && bits % 16 == 0 && max64(a.rows, a.cols) <= MOST_EXTENT;
}

bool gemm_prepare(struct gemm_launch *launch, const struct op *op, struct gemm_design design)
{
    const struct view c = view_as_stored(op->c), left = op->a, right = view_transposed(op->b);
    const struct view a = op->c.by_rows ? right : left, b = op->c.by_rows ? left : right;
    if (!gemm_is_generated(design) || !gemm_is_update(op->alpha, op->a, op->b, op->beta) ||
        !suits(c) || !suits(a) || !suits(b))
        return false;
    const struct gemm_variant *variant = variant_of(c.type, design);
    struct cudaFuncAttributes kernel = {0};
    if (!variant || design.band < 1 || design.band > MOST_BAND || design.stages < LEAST_STAGES ||
        design.stages > allow_stages(variant, &kernel))
        return false;
    *launch = (struct gemm_launch){
        variant,
        {c.data, a.data, b.data, c.ld, a.ld, b.ld, (int)c.rows, (int)c.cols, (int)a.cols,
         design.stages, design.band,
         op->uplo == UPLO_LOWER && op->c.by_rows ? UPLO_UPPER : op->uplo},
        (int)max64((int64_t)design.stages * variant->stage_bytes, sum_bytes(variant, &kernel))};
    return true;
}

cudaError_t gemm_launch(cudaStream_t stream, struct gemm_launch *launch)
{
    const struct gemm_variant *variant = launch->variant;
    struct gemm_arguments *arguments = &launch->arguments;
    const struct gemm_design *design = &variant->design;
    int64_t blocks = 0;
    for (int top = 0; top * design->block_rows < arguments->rows; top += arguments->band)
        blocks += gemm_band_at(arguments, top, design->block_rows, design->block_cols).blocks;
    return cudaLaunchKernel(variant->kernel, (dim3){(unsigned)blocks, 1, 1},
                            (dim3){(unsigned)variant->threads, 1, 1}, (void *[]){arguments},
                            (size_t)launch->shared_bytes, stream);
}

int gemm_list_designs(const struct scalar *type, struct gemm_design designs[MAX_GEMM_DESIGNS],
                      int *pruned)
{
    int count = 0;
    for (const struct gemm_variant *variant = variants_for(type); variant->kernel; variant++) {
        struct cudaFuncAttributes kernel = {0};
        const int most_stages = allow_stages(variant, &kernel);
        struct gemm_design design = variant->design;
        for (design.stages = LEAST_STAGES; design.stages <= MOST_STAGES; design.stages++) {
            const bool fits =
                design.stages <= most_stages && kernel.localSizeBytes <= MOST_SPILLED_BYTES;
            for (design.band = 1; design.band <= MOST_BAND; design.band *= 2) {
                assert(count < MAX_GEMM_DESIGNS);
                if (fits)
                    designs[count++] = design;
                else
                    ++*pruned;
            }
        }
    }
    return count;
}
