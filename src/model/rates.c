#include "model/rates.h"

const struct rates reference_rates = {
    .device = "NVIDIA H200",
    .device_bytes = INT64_C(138) << 30,
    .trsm_rows = 128,
    .threads = MEASURED_THREADS,
    .price =
        {
            [OP_UPLOAD] = {2.6e-6, 53.0e9},
            [OP_DOWNLOAD] = {2.5e-6, 55.3e9},
            [OP_LACPY] = {5.1e-6, 2023e9},
            [OP_LASET] = {5.5e-6, 4998e9},
            [OP_FLIP_SIGNS] = {4.4e-6, 1994e9},
            [OP_LASWP] = {8.8e-6, 864e9},
            [OP_EXTRACT_ROWS] = {9.9e-6, 719e9},
            [OP_TRSM] = {8.4e-6, 8.39e12},
            [OP_GEMM] = {.latency = 16.2e-6},
            [OP_TRACK_NORM] = {4.5e-6, 4605e9},
        },
    .gemm = {{64, 128, 256, 512, 1024}, {19.5e12, 34.1e12, 44.6e12, 53.5e12, MEASURED_GPU_FLOPS}},
    .cpu_leaf = {{1032, 4104, 16392, 32776, 65528}, {286e-6, 315e-6, 657e-6, 1164e-6, 1987e-6}},
    .gpu_leaf = {{1032, 4104, 16392, 32776, 65528}, {68e-6, 82e-6, 128e-6, 140e-6, 160e-6}},
    .cpu_gemm = MEASURED_CPU_FLOPS,
    .leaf_rows_per_gpu = MEASURED_MULTIPROCESSORS * 1024,
    .retirement = 66.8e-6,
    .duplex = MEASURED_DUPLEX_BYTES,
    .stage_in = MEASURED_LINK_BYTES,
    .stage_out = 49.9e9,
    .thread_in = 3.98e9,
    .thread_out = 3.11e9,
    .host_swaps = 30.1e9,
    .launch = 5.6e-6,
    .held_launch = 9.7e-6,
    .wake = 1.0e-6,
};

struct batch_speeds batch_speeds_for(const struct call *batch)
{
    if (call_only_reads_a(batch))
        return (struct batch_speeds){batch->nrhs < 4 ? 3e9 : 10e9, 2e-4, 1e-6, 10e12};
    if (call_pivots_fully(batch))
        return (struct batch_speeds){2e9, 0, 10e-6, 280e9};
    const bool has_wide_panels = max64(batch->m, batch->n) <= 2048;
    return (struct batch_speeds){has_wide_panels ? 30e9 : 17e9, 2e-4, 2e-6,
                                 SCALED(MEASURED_GPU_FLOPS, 0.73, 1e12)};
}

double curve_at(const struct curve *curve, double x)
{
    if (x <= curve->x[0])
        return curve->y[0];
    int p = 1;
    while (p + 1 < CURVE_POINTS && curve->x[p] < x)
        p++;
    const double slope = (curve->y[p] - curve->y[p - 1]) / (curve->x[p] - curve->x[p - 1]);
    return curve->y[p] + (x - curve->x[p]) * (x > curve->x[p] && !(slope > 0) ? 0 : slope);
}
