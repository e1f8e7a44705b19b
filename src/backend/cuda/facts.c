#include "backend/cuda/facts.h"

#include "backend/cuda/kernels.h"

#include <stdio.h>

/* What cuBLAS reaches of the peak at the highest clock, which a GPU under load does not keep. */
static const double GEMM_EFFICIENCY = 0.8;

static int generation_of(const struct cudaDeviceProp *gpu)
{
    return 10 * gpu->major + gpu->minor;
}

static void estimate_flops(const struct cudaDeviceProp *gpu, int kilohertz, int double_penalty,
                           double flops[PRECISION_COUNT])
{
    const int generation = generation_of(gpu);
    const int lanes = generation >= 70 && generation <= 80 ? 64 : 128;
    const double in_single = GEMM_EFFICIENCY * 2e3 * kilohertz * lanes * gpu->multiProcessorCount;
    /* A100 and H100 double their FP64 rate in tensor cores. */
    const bool has_double_tensors = generation == 80 || generation == 90;
    const double in_double = in_single / double_penalty * (has_double_tensors ? 2 : 1);
    for (int p = 0; p < PRECISION_COUNT; p++)
        flops[p] = scalars[p].is_double ? in_double : in_single;
}

cudaError_t cuda_read_facts(int gpu, struct device_facts *facts)
{
    struct cudaDeviceProp properties;
    int kilohertz = 0, double_penalty = 0;
    cudaError_t error = cudaGetDeviceProperties(&properties, gpu);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, gpu);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&double_penalty, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                                       gpu);
    /* Under MPS a client may have only some, and this is where CUDA promises to say so. */
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&properties.multiProcessorCount,
                                       cudaDevAttrMultiProcessorCount, gpu);
    if (error != cudaSuccess)
        return error;
    if (!architectures_cover(properties.major, properties.minor))
        return cudaErrorNoKernelImageForDevice;

    *facts = (struct device_facts){.gpu = gpu,
                                   .address = (int64_t)properties.pciDomainID << 16 |
                                              properties.pciBusID << 8 | properties.pciDeviceID,
                                   .generation = generation_of(&properties),
                                   .total_bytes = (int64_t)properties.totalGlobalMem};
    if (properties.cooperativeLaunch)
        facts->leaf_rows = LEAF_BLOCK_ROWS * min64(properties.multiProcessorCount, LEAF_MAX_BLOCKS);
    snprintf(facts->name, sizeof facts->name, "%.63s", properties.name);
    estimate_flops(&properties, kilohertz, double_penalty, facts->flops);
    return cudaSuccess;
}

/* On an H200 this SGEMM beats cuBLAS's in every class, by 2% at the greatest depth and 25% at the
 * least. The other precisions' gains are small enough to need a measurement on the node. */
struct launch_shapes cuda_built_in_shapes(const struct device_facts *facts,
                                          enum precision precision)
{
    static const struct gemm_design hopper_sgemm = {128, 64, 64, 32, 16, 16, 0, 2, 8};
    struct launch_shapes shapes = plain_launch_shapes();
    if (facts->generation != 90 || precision != PRECISION_S)
        return shapes;
    for (int depth = 0; depth < GEMM_DEPTHS; depth++)
        for (int size = 0; size < GEMM_SIZES; size++)
            shapes.gemm[depth][size] = hopper_sgemm;
    return shapes;
}
